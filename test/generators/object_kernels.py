"""object_kernels.py SEED KERNELS prints a self-checking program of random kernels.

They copy, index and point at arrays and structs in every memory space. Each body is written twice,
as a kernel and as a host function, and the two must give the same digest.
"""

import random
import sys
from dataclasses import dataclass

# Each type, with the expression and the count of each of its fields.
TYPES = {
    "Bytes": [("b[{}]", 12)],
    "Words": [("w[{}]", 8)],
    "Mixed": [("c", 1), ("h[{}]", 3), ("q", 1), ("w[{}]", 2)],
    "Bits": [("low", 1), ("high", 1), ("w[{}]", 2)],
    "Large": [("w[{}]", 70)],
}
INTEGERS = ["int", "U", "long", "unsigned long", "short", "unsigned char"]

PRELUDE = """#include <cstdio>
#include <cstring>
#define BOTH __host__ __device__
typedef unsigned U;
struct Bytes { signed char b[12]; };
struct alignas(16) Words { U w[8]; };
struct Mixed { unsigned char c; short h[3]; unsigned long q; U w[2]; };
struct Bits { U low : 5; int high : 11; U w[2]; };
struct Large { U w[70]; };
template <class T> BOTH T same(T value) { return value; }
template <class T> __noinline__ BOTH T sameApart(T value) { return value; }
template <class T> BOTH void assign(T &to, const T &from) { to = from; }
template <class T> __noinline__ BOTH void assignApart(T *to, const T *from) { *to = *from; }
template <class T> struct View { T *p; BOTH T &operator*() const { return *p; } };
"""


@dataclass
class Place:
    text: str
    type: str
    writable: bool


def literal(rng, type):
    count = sum(length for _, length in TYPES[type])
    return "{" + ", ".join(str(rng.randrange(30)) for _ in range(count)) + "}"


class Kernel:
    def __init__(self, rng, number):
        self.rng, self.number, self.names, self.counters = rng, number, 0, []
        self.types = rng.choices([*TYPES, "Large"], k=2)
        self.variables = ""
        self.places = [Place("(*memory)", self.types[0], True)]
        self.places.append(Place("passed", self.types[1], rng.random() < 0.3))
        lines = [self.declare() for _ in range(rng.randint(2, 6))] + self.block(0, 8)
        lines += [f"h = h * 31 + {self.field(place)};" for place in self.places]
        self.body = "\n  ".join(["U h = seed;", *lines, "*out = h;"])

    def name(self):
        self.names += 1
        return f"v{self.number}_{self.names}"

    def place(self, type=None, writable=False):
        fits = [p for p in self.places if type in (None, p.type) and p.writable >= writable]
        return self.rng.choice(fits) if fits else None

    def sum(self, type, depth):
        """An expression of an integer type, and its bounds. An unsigned one may wrap on the way."""
        rng = self.rng
        if depth == 0:
            text = rng.choice(["seed", "h % 8", *self.counters * 2])
            return f"({type})({text})", 0, 7
        kind, constant = rng.randrange(5), rng.randint(1, 4)
        if kind == 0:
            text, low, high = self.offset(rng.choice(INTEGERS), depth - 1)
            return f"({type})({text})", low, high
        text, low, high = self.sum(type, depth - 1)
        if kind == 1:
            return f"({text} * {constant})", low * constant, high * constant
        if kind == 2:
            return f"({text} - {constant})", low - constant, high - constant
        other, other_low, other_high = self.sum(type, depth - 1)
        if kind == 3:
            return f"({text} + {other})", low + other_low, high + other_high
        return f"({text} - {other})", low - other_high, high - other_low

    def offset(self, type, depth):
        """A sum that ends up at zero or above."""
        text, low, high = self.sum(type, depth)
        bias = max(-low, 0) + self.rng.randrange(3)
        return f"({type})({text} + {bias})", low + bias, high + bias

    def index(self, length):
        text, _, high = self.offset(self.rng.choice(INTEGERS), self.rng.randint(1, 3))
        if high < length:
            return text
        dynamic = [f"h % {length}", f"seed % {length}", *(f"{i} % {length}" for i in self.counters)]
        return self.rng.choice([self.rng.randrange(length), *dynamic])

    def field(self, place):
        form, length = self.rng.choice(TYPES[place.type])
        return f"{place.text}.{form.format(self.index(length))}"

    def condition(self):
        return self.rng.choice(["h & 4", "seed & 1", "seed > 2", f"{self.field(self.place())} & 1"])

    def declare(self):
        rng, name, type = self.rng, self.name(), self.rng.choice(self.types)
        value, first, second = literal(rng, type), self.place(type), self.place(type)
        writable = first.writable and second.writable
        target = type if writable else f"const {type}"
        either = f"{self.condition()} ? &{first.text} : &{second.text}"
        pair = f"{name}[seed % 2]"
        line, text, writable = rng.choice(
            [
                (f"{type} {name} = {value};", name, rng.random() < 0.6),
                (f"const {type} {name} = {value};", name, False),
                (f"static const {type} {name} = {value};", name, False),
                (f"{type} {name} = {{}};", name, True),
                (f"{type} {name} = {first.text};", name, rng.random() < 0.6),
                (f"{type} {name}[] = {{{first.text}, {value}}};", pair, True),
                (f"SHARED {type} {name}; {name} = {first.text};", name, True),
                (f"{target} *{name} = {either};", f"(*{name})", writable),
                (f"View<{target}> {name} = {{&{first.text}}};", f"(*{name})", writable),
                (
                    f"{target} *{name}[] = {{&{first.text}, &{second.text}}};",
                    f"(*{pair})",
                    writable,
                ),
                ("__constant__", name, False),
                ("__device__", name, True),
            ]
        )
        if line.startswith("__"):
            self.variables += f"SPACE({line}) {type} {name} = {value};\n"
            line = ""
        self.places.append(Place(text, type, writable))
        return line

    def block(self, depth, most):
        visible = len(self.places)
        lines = [self.statement(depth) for _ in range(self.rng.randint(1 + most // 2, most))]
        del self.places[visible:]
        return lines

    def nested(self, depth):
        return "{ " + " ".join(self.block(depth + 1, 3)) + " }"

    def statement(self, depth):
        kind = self.rng.randrange(10 if depth < 2 else 6)
        if kind == 0:
            wide, operator = self.rng.choice(["long", "unsigned long"]), self.rng.choice("/%")
            divisor = f"({wide})(int)({self.field(self.place())} | 3) * (h & 8 ? 1 << 24 : 1)"
            return f"h += ({wide})(int)h * (1 << seed * 5) {operator} ({divisor});"
        if kind == 1:
            return f"h = h * 31 + {self.field(self.place())};"
        if kind < 4:
            to = self.field(self.place(writable=True))
            return f"{to} {self.rng.choice(['=', '^=', '+='])} h + {self.field(self.place())};"
        if kind == 4:
            return self.copy()
        if kind == 5:
            return self.declare()
        if kind == 6:
            return f"if ({self.condition()}) {self.nested(depth)} else {self.nested(depth)}"
        if kind == 7:
            cases = [
                f"case {i}: {self.nested(depth)} {self.rng.choice(['break;', ''])}"
                for i in range(3)
            ]
            return f"switch (h % 4) {{ {' '.join(cases)} }}"
        counter, length = self.name(), self.rng.choice(["3", "8", "seed + 2"])
        self.counters.append(counter)
        body = self.nested(depth)
        leave = self.rng.choice(["", "", f"if ({self.condition()}) break;"])
        self.counters.pop()
        return f"for (U {counter} = 0; {counter} < {length}; ++{counter}) {{ {body} {leave} }}"

    def copy(self):
        place = self.place(writable=True)
        to, source = place.text, self.place(place.type).text
        forms = [
            f"{to} = {source};",
            f"{to} = same({source});",
            f"{to} = sameApart({source});",
            f"assign({to}, {source});",
            f"assignApart(&{to}, &{source});",
            f"memset(&{to}, seed, sizeof {to});",
            f"if (&{to} != &{source}) memcpy(&{to}, &{source}, sizeof {to});",
        ]
        if place.type == "Words":
            forms += [
                f"*(uint4 *)&{to}.w[4 * (h % 2)] = *(const uint4 *)&{source}.w[4];",
                f"(uint2 &){to}.w[2 * (h % 4)] = uint2{{h, seed}};",
            ]
        return self.rng.choice(forms)

    def source(self, prefix):
        first, second = self.types
        return (
            f"{self.variables}{prefix} void run{self.number}"
            f"(U *out, {first} *memory, {second} passed, U seed) {{\n  {self.body}\n}}\n"
        )


CHECK = """
template <class First, class Second>
int differs(const char *name, void (*kernel)(U *, First *, Second, U),
            void (*twin)(U *, First *, Second, U), First first, Second second) {
  U *out, expected;
  First *memory;
  cudaMallocManaged(&out, sizeof *out);
  cudaMallocManaged(&memory, sizeof *memory);
  *memory = first;
  for (U seed = 0; seed < 6; ++seed) {
    kernel<<<1, 1>>>(out, memory, second, seed);
    twin(&expected, &first, second, seed);
    if (cudaDeviceSynchronize() || *out != expected)
      return printf("%s differs with seed %u\\n", name, seed), 1;
  }
  return 0;
}
"""


def program(seed, count):
    rng = random.Random(seed)
    kernels = [Kernel(rng, number) for number in range(count)]
    text = PRELUDE + "#define SHARED __shared__\n#define SPACE(space) space\nnamespace device {\n"
    text += "".join(kernel.source("__global__") for kernel in kernels)
    text += (
        "}\n#undef SHARED\n#undef SPACE\n#define SHARED\n#define SPACE(space)\nnamespace host {\n"
    )
    text += "".join(kernel.source("") for kernel in kernels)
    text += "}\n" + CHECK + "int main() {\n  int wrong = 0;\n"
    for kernel in kernels:
        name, values = f"run{kernel.number}", ", ".join(literal(rng, t) for t in kernel.types)
        text += f'  wrong += differs("{name}", device::{name}, host::{name}, {values});\n'
    return text + f'  printf("%d of {count} kernels differ\\n", wrong);\n  return wrong;\n}}\n'


if __name__ == "__main__":
    print(program(int(sys.argv[1]), int(sys.argv[2])), end="")
