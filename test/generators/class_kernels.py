#!/usr/bin/env python3
"""Prints a self-checking CUDA program of seeded random kernels in C++.

Usage: class_kernels.py SEED KERNEL_COUNT [ONLY_KERNEL]

The kernels use classes with constructors and destructors, references, lambdas, virtual calls, and
pointers that are null or lead into any memory space. Each is a lambda that also runs on the host.
No expression has two operands with side effects, so the order of evaluation does not matter.
"""

import random

from common.arguments import parse_arguments

CLASSES = ["Handle", "Handle", "SmallBuffer", "Plain"]
SPACES = ["environment.tile", "locals", "environment.input + environment.thread"]


class KernelGenerator:
    def __init__(self, seed, index):
        self.rng = random.Random(f"{seed}/{index}")
        self.objects, self.pointers = [], []
        self.name_count = 0

    def create_name(self, prefix):
        self.name_count += 1
        return f"{prefix}_{self.name_count}"

    def generate_value(self, level=1):
        rng = self.rng
        if level and rng.random() < 0.6:
            left, right = self.generate_value(level - 1), self.generate_value(level - 1)
            return f"({left} {rng.choice('+-*^')} {right})"
        choices = ["sum", "unsigned(environment.thread)", f"{rng.randrange(100)}u"]
        choices += ["environment.input[sum % input_count]", f"locals[{rng.randrange(4)}]"]
        choices += ["environment.tile[sum % tile_words]"]
        choices += [f"{name}.get()" for name in self.objects]
        for name in self.pointers:
            choices += [f"({name} ? {name}[sum % 4] : 3u)", f"read_in_call({name}, 1)"]
            choices += [f"unsigned({name} == nullptr)"]
        return rng.choice(choices)

    def generate_condition(self):
        value = self.generate_value()
        flag = f"read_flag(environment.flags + {value} % input_count)"
        return self.rng.choice([f"({value} & 2) != 0", f"{value} % 3 == 0", flag, f"!{flag}"])

    def generate_object(self):
        name, kind, value = (
            self.create_name("object"),
            self.rng.choice(CLASSES),
            self.generate_value(),
        )
        choices = [f"{kind} {name}(trace, {value});"]
        choices += [f"auto {name} = create_in_call<{kind}>(trace, {value});"]
        choices += [f"auto {name} = {other};" for other in self.objects]
        choices += [f"auto &{name} = {other};" for other in self.objects]
        self.objects.append(name)
        return [self.rng.choice(choices)]

    def generate_call(self):
        rng = self.rng
        arguments = [f"{rng.choice(CLASSES)}(trace, {self.generate_value()})"]
        arguments += self.objects + [f"as_rvalue({name})" for name in self.objects]
        function = rng.choice(["consume", "consume_in_call"])
        return [f"sum += {function}({rng.choice(arguments)}, sum);"]

    def generate_pointer(self):
        rng, name = self.rng, self.create_name("pointer")
        first, second = rng.sample([*SPACES, "nullptr", "nullptr", *self.pointers], 2)
        lines = [f"const unsigned *{name} = {first};"]
        update = f"if ({self.generate_condition()}) {name} = {second};"
        if rng.random() < 0.5:
            update = f"for (unsigned step = 0; step < sum % 4; ++step) {{ sum += step; {update} }}"
        self.pointers.append(name)
        return [*lines, update]

    def generate_biased_pointer(self):
        """The pointer leaves its array, and the index brings it back."""
        rng, bias, name = self.rng, self.create_name("bias"), self.create_name("biased")
        first, second = rng.sample(SPACES, 2)
        index = f"{bias} + {rng.randrange(4)}"
        return [
            f"const int {bias} = {rng.choice(['1', '70000', 'environment.thread * 50'])};",
            f"const unsigned *{name} = {self.generate_condition()} ? {first} - {bias} : {second} - {bias};",
            rng.choice([f"sum += {name}[{index}];", f"sum += read_in_call({name}, {index});"]),
        ]

    def generate_optional_reference(self):
        name = self.create_name("optional")
        return [
            f"const bool has_{name} = {self.generate_condition()};",
            f"const unsigned *{name} = has_{name} ? {self.rng.choice(SPACES)} : nullptr;",
            f"sum += select_present(has_{name}, *{name});",
        ]

    def generate_lambda(self):
        rng, name = self.rng, self.create_name("function")
        captured = rng.choice([*self.objects, f"{rng.choice(CLASSES)}(trace, sum)"])
        definition = rng.choice(
            [
                f"[&](unsigned value) {{ return sum = value + {self.generate_value()}; }}",
                f"[copy = {captured}](unsigned value) mutable {{ return copy.get() += value; }}",
                "[sum, &locals](auto value) { return locals[value % 4] ^= sum; }",
            ]
        )
        function = rng.choice(["invoke_twice", "invoke_in_call"])
        argument = rng.choice([name, f"as_rvalue({name})"])
        return [f"auto {name} = {definition};", f"sum = {function}({argument}, sum) * 3;"]

    def generate_virtual_call(self):
        return [
            "{",
            f"  Scale scale(trace, {self.generate_value()});",
            "  Operation base;",
            f"  const Scale *derived = {self.generate_condition()} ? &scale : nullptr;",
            "  const Operation *operation = derived;",
            "  sum += (operation ? *operation : base).apply(sum);",
            "}",
        ]

    def generate_live_values(self):
        """Takes about as many registers as a block of 1,024 threads can have."""
        count = self.rng.randint(24, 52)
        loop = f"for (int index = 0; index < {count}; ++index)"
        return [
            "{",
            f"  unsigned values[{count}];",
            "  #pragma unroll",
            f"  {loop} values[index] = environment.input[(sum + index * 7) % input_count];",
            "  for (unsigned step = 0; step < 1 + sum % 3; ++step)",
            "    #pragma unroll",
            f"    {loop} values[index] += values[(index + 5) % {count}] >> 1;",
            "  #pragma unroll",
            f"  {loop} sum = sum * 3 + values[index];",
            "}",
        ]

    def generate_assignment(self):
        targets = ["sum", "locals[sum % 4]", "environment.tile[sum % tile_words]"]
        targets += [f"{name}.get()" for name in self.objects]
        return [f"{self.rng.choice(targets)} += {self.generate_value(2)};"]

    def generate_block(self, header, level):
        outer_names = self.objects[:], self.pointers[:]
        body = [
            line
            for _ in range(self.rng.randint(2, 4 + 2 * level))
            for line in self.generate_statement(level)
        ]
        body += [f"sum = sum * 5 + {self.generate_value(2)};"]
        self.objects, self.pointers = outer_names
        return [f"{header} {{".lstrip(), *(f"  {line}" for line in body), "}"]

    def generate_statement(self, level):
        rng = self.rng
        if level and rng.random() < 0.25:
            counter = self.create_name("step")
            loop = f"for (int {counter} = 0; {counter} < environment.thread % 4; ++{counter})"
            return self.generate_block(
                rng.choice([loop, f"if ({self.generate_condition()})"]), level - 1
            )
        weights = {
            self.generate_object: 12,
            self.generate_call: 12,
            self.generate_pointer: 12,
            self.generate_assignment: 8,
            self.generate_lambda: 8,
            self.generate_biased_pointer: 4,
            self.generate_optional_reference: 4,
            self.generate_virtual_call: 3,
            self.generate_live_values: 1,
        }
        return rng.choices(list(weights), list(weights.values()))[0]()

    def generate_test(self, name):
        # A lambda on one side only must not change which kernel the next one launches.
        side = self.rng.choice(["ifdef", "ifndef", None, None])
        one_sided = [f"#{side} __CUDA_ARCH__", "[](Environment) {}({});", "#endif"] if side else []
        return [
            *one_sided,
            f'failure_count += !test_kernel("{name}", [] __host__ __device__(Environment environment) {{',
            "  Trace trace;",
            "  unsigned sum = environment.input[environment.thread], locals[4] = {sum, 2, 3, 4};",
            "  for (int index = 0; index < tile_words; ++index) environment.tile[index] = sum >> index;",
            *(f"  {line}" for line in self.generate_block("", 2)),
            "  return sum ^ trace.hash ^ locals[sum % 4] ^ environment.tile[sum % tile_words];",
            "});",
        ]


def main():
    seed, indices = parse_arguments()
    print('#include "class_kernels.h"\n\nint main() {\n  int failure_count = 0;')
    for index in indices:
        print(
            *(
                f"  {line}"
                for line in KernelGenerator(seed, index).generate_test(f"kernel_{index}")
            ),
            sep="\n",
        )
    print(f'  printf("%d of {len(indices)} kernels have mismatches\\n", failure_count);')
    print("  return failure_count != 0;\n}")


if __name__ == "__main__":
    main()
