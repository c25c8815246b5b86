"""Prints a program of random kernels that mix uniform and divergent control flow.

Usage: flow_kernels.py SEED KERNELS

A thread writes only its own words, so every engine must print the same digests.
"""

import random
import sys

VARIABLES = ["a", "b", "c", "d"]
VOTE = "a ^= __ballot_sync(~0U, c & 2);"

MAIN = """
int main() {
  unsigned *in, *out, state = 1;
  cudaMallocManaged(&in, 4096 * 4);
  cudaMallocManaged(&out, 8192 * 4);
  for (int i = 0; i < 4096; ++i)
    in[i] = (state = state * 1664525 + 1013904223) >> 8;
  for (auto *kernel : kernels)
    for (unsigned block : {64, 45}) {
      cudaMemset(out, 0, 8192 * 4);
      kernel<<<6, block>>>(out, in, block % 7 + 2);
      if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
      unsigned long long digest = 0;
      for (int i = 0; i < 8192; ++i)
        digest = (digest + out[i]) * 1099511628211ULL;
      printf("%llx\\n", digest);
    }
}"""


def signed_index(rng, depth):
    """An int between -600 and 1,000 that follows from the thread's position."""
    if depth == 0:
        return rng.choice(["int(i)", "int(threadIdx.x % 32)", "int(n)", "int(in[n] % 70)", "3"])
    if depth == 2:
        total = f"{signed_index(rng, 1)} {rng.choice('+-')} {signed_index(rng, 0)}"
        return f"({total}) / {rng.choice([1, 1, 1, 40])}"
    small = rng.choice(["int(threadIdx.x % 32)", "int(n)"])
    product = f"{small} * {rng.choice(['2', '-3', 'int(n)', 'int(threadIdx.x % 16)'])}"
    return rng.choice([product, signed_index(rng, 0), f"({signed_index(rng, 0)} - 9)"])


def value(rng, names):
    x, y = rng.choice(names), rng.choice(names)
    counted = [f"(i + {x} % 99)", "i * 2", f"600 + {signed_index(rng, 2)}"]
    index = rng.choice([f"{x} % 4096", f"(unsigned char)(i + {x})", *counted])
    return rng.choice(
        [x, f"{x} + {y}", f"{x} * 5 + 1", f"{x} ^ {y} >> 3", f"in[{x} % 64]", f"in[{index}]"]
    )


def condition(rng, names):
    mixed = f"({value(rng, names)}) % {rng.randint(2, 5)} == 0"
    uniform = f"in[blockIdx.x + {rng.choice(names[4:])} % 50] % 2"
    test, cast = rng.choice(["<", "<=", ">", ">=", "==", "!="]), rng.choice(["", "", "(size_t)"])
    bound = f"{cast}({signed_index(rng, 2)}) {test} {signed_index(rng, 1)}"
    first = f"threadIdx.x < {rng.choice([7, 32])}"
    return rng.choice([mixed, mixed, uniform, uniform, first, bound, f"({bound} || {first})"])


def statement(rng, names, depth, in_loop, kind=None):
    kinds = ["set", "set", "store", "leave"] + ["if", "if", "loop", "loop"] * (depth > 0)
    kind = kind or rng.choice(kinds)
    if kind == "set":
        return f"{rng.choice(VARIABLES)} {rng.choice(['=', '+='])} {value(rng, names)};"
    if kind == "store":
        return f"out[{rng.randint(1, 9) * 512} + i] += {value(rng, names)};"
    if kind == "leave":
        jump = rng.choice(["return", "goto end"] + ["break", "continue"] * 3 * in_loop)
        return f"if ({condition(rng, names)}) {{ {statement(rng, names, 0, in_loop)} {jump}; }}"
    if kind == "if":
        first, second = (block(rng, names, depth - 1, in_loop) for _ in range(2))
        return f"if ({condition(rng, names)}) {first}" + rng.choice(["", f" else {second}"])
    turn, limit = f"k{depth}", rng.choice(["n", f"({value(rng, names)}) % 5"])
    body = block(rng, [*names, turn], depth - 1, True)
    return f"for (unsigned {turn} = 0; {turn} < {limit}; ++{turn}) {body}"


def block(rng, names, depth, in_loop):
    body = (statement(rng, names, depth, in_loop) for _ in range(rng.randint(1, 3)))
    return "{\n" + "\n".join(body) + "\n}"


def main(seed, count):
    rng, names = random.Random(seed), [*VARIABLES, "n"]
    print("#include <initializer_list>\n#include <stdio.h>")
    for number in range(count):
        print(f"__global__ void kernel{number}(unsigned *out, const unsigned *in, unsigned n) {{")
        print("unsigned i = blockIdx.x * blockDim.x + threadIdx.x, a = in[i], b = i, c = n, d = 1;")
        print(block(rng, names, 3, False), "\nend:")
        if rng.random() < 0.4:
            body = block(rng, [*names, "turn"], 2, False).replace("goto end", "return")
            print(f"for (unsigned turn = 0; turn < n; ++turn) {{ __syncthreads(); {body} }}")
        if rng.random() < 0.25:
            # Lanes come to these from different places, and at different times.
            meet = rng.choice(["__syncthreads();", "a += __syncthreads_count(b & 1);", VOTE])
            first, second = (f"{statement(rng, names, 0, False, 'set')} {meet}" for _ in range(2))
            print(f"if ({condition(rng, names)}) {{ {first} }} else {{ {second} }}")
        print("out[i] = ((a * 31 + b) * 31 + c) * 31 + d;\n}")
    print("auto kernels = {", ", ".join(f"kernel{number}" for number in range(count)), "};", MAIN)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
