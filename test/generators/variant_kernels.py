"""Prints a program of random kernels that get variants. It prints a hash for each launch.

Usage: variant_kernels.py SEED KERNEL_COUNT

The kernels are free of races: a thread writes only its own elements of `out`, reads `own` only
there, and adds to `bins` without looking. So `own` may be `out`, and any schedule gives the same
bits.
"""

import random
import sys

LAUNCH_COUNT = 6
INDICES = {
    "x": ["blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x + blockDim.x * (long)blockIdx.x"],
    "y": ["blockIdx.y * blockDim.y + threadIdx.y"],
}
# How a thread walks over several elements, where X is its index in the grid.
WALKS = {
    "stride": "int i = 0; for (int j = X; j < w; j += blockDim.x * gridDim.x)",
    "row": "int i = X; if (i < h) for (int j = 1; j < w; ++j)",
    "column": "int j = X; if (j < w) for (int i = 0; i < h; i += 1 + (depth & 1))",
    "block": "int i = blockIdx.x; for (int j = threadIdx.x; j < w; j += blockDim.x)",
    "triangle": "int i = X; if (i < h) for (int j = i + 1; j < w; ++j)",
}


class Kernel:
    def __init__(self, rng, name):
        self.rng, self.name = rng, name
        self.type = rng.choice(["unsigned", "unsigned", "float"])
        self.shape = rng.choice(["flat", "flat", "plane", "plane", "transposed", *WALKS])
        self.loops = rng.choice([0, 0, 1, 1, 2])
        self.extra = rng.choice([None] * 8 + ["barrier", "shuffle", "atomic", "atomic"])

    def load(self, counter):
        choices = ["a[at]", "b[at + 1]", "own[at]", "a[j]", "b[i]", "b[at / depth]", "a[at % w]"]
        choices += ["a[40 + (j - 30) % depth % 40]", "b[((unsigned)a[at] * 2654435761u) % w]"]
        choices += ["(a[at / 2 * 4] + a[at / 2 * 4 + 1])"] * (self.shape == "flat")
        choices += ["a[(unsigned)own[at] % 97]", "b[(unsigned)a[at] % 89]"]
        choices += ["out[at - 1]"] * (self.shape == "row")
        if counter:
            rows = [f"a[i * depth + {counter}]", f"b[{counter} * w + j]", f"b[{counter}]"]
            rows += [f"b[(unsigned)j + {counter}]"]
            choices = choices[:3] + 3 * rows + [f"a[j % 64 * depth + {counter}]"]
        return self.rng.choice(choices)

    def value(self, counter, depth=2):
        if depth == 0 or self.rng.random() < 0.25:
            others = ["x", "(T)(j & 7)", "(T)(i & 3)", "(T)(threadIdx.x & 1)", "(T)(gridDim.x & 3)"]
            return self.load(counter) if self.rng.random() < 0.8 else self.rng.choice(others)
        left, right = self.value(counter, depth - 1), self.value(counter, depth - 1)
        return f"({left} {self.rng.choice('+-*')} {right})"

    def statement(self, counter=None, depth=2):
        kind = self.rng.random()
        if depth and kind < (0.1 if counter else 0.3):
            tests = ["j > 2", "i + 1 < h", "at % 3 == 0", "depth > 20", "j < w - 40", "own[at] > 9"]
            tests += ["j == 5 || (i == 2 && a[at] > 3) || j == w - 3"]
            test = self.rng.choice([*tests, f"{self.load(counter)} > 5"])
            leave = self.rng.choice(["break;" if counter else "return;", "", "", ""])
            otherwise = self.statement(counter, depth - 1) if self.rng.random() < 0.4 else ""
            inner = self.statement(counter, depth - 1)
            return f"if ({test}) {{ {inner} {leave} }} else {{ {otherwise} }}"
        return f"{self.rng.choice(['x +=', 'x +=', 'out[at] +='])} {self.value(counter)};"

    def loop(self):
        start = self.rng.choice(["0", "0", "0", "1", "i % 3", "j % 5"])
        end = self.rng.choice(["depth", "depth", "depth", "depth - 1", "min(depth, i + 1)"])
        step = self.rng.choice(["++k", "++k", "++k", "k += 2", "k += 1 + (w & 1)"])
        body = " ".join(self.statement("k") for _ in range(self.rng.randint(1, 2)))
        return f"for (int k = {start}; k < {end}; {step}) {{ {body} }}"

    def source(self):
        rng = self.rng
        x, y = rng.choice(INDICES["x"]), rng.choice(INDICES["y"])
        body = [self.statement() for _ in range(rng.randint(1, 3))]
        body += [self.loop() for _ in range(self.loops)]
        rng.shuffle(body)
        if self.extra == "atomic":
            body.append("atomicAdd(&bins[(unsigned)a[at] * 311 % 5000], 1 + (j & 1));")
        body = f"int at = i * w + j; T x = 1; {' '.join(body)} out[at] {rng.choice('+ ')}= x;"
        first = {
            "barrier": "__shared__ int seen; if (!threadIdx.x && !threadIdx.y) seen = depth;"
            " __syncthreads(); depth = seen;",
            "shuffle": "depth = __shfl_sync(__activemask(), depth, (threadIdx.y * blockDim.x"
            " + threadIdx.x) % 32);",
        }.get(self.extra, "")
        inside = rng.choice(["j < w", "j > 0 && j < w - 1", "j >= 33 && j < w", "j + 2 < w"])
        if self.shape in WALKS:
            mirror = "out[j * w + i] = x;" * (self.shape == "triangle")
            code = f"{WALKS[self.shape].replace('X', x)} {{ {body} {mirror} }}"
        elif self.shape == "flat":
            code = f"int i = 0, j = {x}; if ({inside}) {{ {body} }}"
        else:
            i, j = (y, x) if self.shape == "plane" else (x, y)
            rows = rng.choice(["i < h", "i >= 1 && i < h - 1", "i < h && i <= j"])
            code = f"int i = {i}, j = {j}; if (!({rows} && {inside})) return; {body}"
        return (
            f"template <class T> __global__ void {self.name}(T *out, Inputs<T> in, const T *own,"
            " unsigned *bins, int w, int h, int depth) {\n"
            f"  const T *a = in.a, *b = in.b; {first}\n  {code}\n}}\n"
        )

    def launch(self):
        rng = self.rng
        depth = rng.choice([3, 17, 32, 36, 41, 72, 131, 136] if self.loops else [1, 3, 17, 64])
        if self.shape in ("flat", "stride"):
            w, h = rng.choice([rng.randint(1, 380), rng.randint(4096, 5000), 4096]), 1
            block = (rng.choice([32, 96, 256, 1024]), 1)
            grid = (-(-w // block[0]) + rng.choice([0, 0, 1, -1]), 1)
            if self.shape == "stride" and rng.random() < 0.4:
                grid = (rng.randint(1, 3), 1)
        elif self.shape in WALKS:
            w, block = rng.choice([3, 32, 64, rng.randint(1, 160)]), (rng.choice([32, 128]), 1)
            h = w if self.shape == "triangle" else rng.randint(1, 40)
            threads = {"column": w, "block": h * block[0]}.get(self.shape, h)
            grid = (-(-threads // block[0]), 1)
        else:
            w, h = (
                rng.choice([64, 128, rng.randint(1, 140)]),
                rng.choice([2, 64, rng.randint(1, 70)]),
            )
            block = rng.choice([(32, 8), (16, 16), (64, 1), (32, 3), (32, 32)])
            across, down = (w, h) if self.shape == "plane" else (h, w)
            grid = (-(-across // block[0]), -(-down // block[1]))
        skew, in_place = rng.choice([0, 0, 0, 1, 2]), int(rng.random() < 0.2)
        return (
            f'  run("{self.name}", {self.name}<{self.type}>, dim3{grid}, dim3{block}, {w}, {h},'
            f" {depth}, {skew}, {in_place}, {rng.randint(0, 1)});\n"
        )


def main(seed, kernel_count):
    rng = random.Random(int(seed))
    kernels = [Kernel(rng, f"kernel{number}") for number in range(int(kernel_count))]
    launches = [kernel.launch() for kernel in kernels for _ in range(LAUNCH_COUNT)]
    print('#include "variant_kernels.h"', *(kernel.source() for kernel in kernels), sep="\n")
    print(f"int main() {{\n{''.join(launches)}}}")


if __name__ == "__main__":
    main(*sys.argv[1:])
