"""Random assignments, branches and loops."""

from loops.choices import OUTPUTS, UINT64
from loops.expressions import ExpressionGenerator


def indent_lines(lines):
    return ["  " + line for line in lines]


def make_block(header, lines, footer="}"):
    return [f"{header} {{".lstrip(), *indent_lines(lines), footer]


class StatementGenerator(ExpressionGenerator):
    def generate_atomic(self):
        value = self.generate_integer("unsigned", 1)
        index = self.generate_integer("unsigned", 1)
        return [
            self.rng.choice(
                [
                    f"atomicAdd(&counters[{index} % {self.rng.choice([1, 16, 256, 5000])}u], {value});"
                ]
                * 3
                + [
                    f"atomicAdd(&counters[{index} & 63], 1u);",
                    f"atomicMax(&counters[5000 + ({index} & 63)], {value});",
                    f"atomicXor(&counters[5100 + ({index} & 63)], {value});",
                ]
            )
        ]

    def generate_store(self):
        if self.shape == "duplicate":
            return self.generate_atomic()
        output = self.rng.choice([*self.outputs, "float_output"])
        is_update = output in ("float_output", "uint_output") and self.has_feature("update", 0.6)
        return [
            f"{output}[{self.generate_output_index()}] {'+=' if is_update else '='} {self.generate_value(OUTPUTS[output])};"
        ]

    def generate_assignment(self):
        rng = self.rng
        if self.has_feature("local_array", 0.2):
            return [
                f"local_array[{self.generate_integer('unsigned', 1)} % 6u] += {self.generate_integer('unsigned')};"
            ]
        if self.has_feature("bit_field", 0.2):
            return [
                f"fields.{rng.choice(['low', 'middle', 'high'])} = {self.generate_integer('long long')};"
            ]
        if self.has_feature("union", 0.2):
            return [
                f"word.{rng.choice(['whole', 'halves[row & 1]', 'octets[uint_sum & 3]'])} = {self.generate_integer('int')};"
            ]
        name, value_type = rng.choice(list(self.variables.items()))
        value = self.generate_value(value_type)
        if value_type in ("float", "double"):
            return [f"{name} {rng.choice(['+=', '+=', '-=', '='])} {value};"]
        if value_type == "unsigned":
            return [
                rng.choice(
                    [
                        f"{name} += {value};",
                        f"{name} = {name} * 31u + {value};",
                        f"{name} ^= {value};",
                    ]
                )
            ]
        return [f"{name} = ({value_type})(({UINT64}){name} + ({UINT64}){value});"]

    def generate_branch(self, level):
        def generate_arm():
            if level > 1 and self.rng.random() < 0.6:
                return (
                    self.generate_statements(0, 0, 1)
                    + self.generate_branch(level - 1)
                    + self.generate_statements(0, 0, 1)
                )
            return self.generate_statements(0, 0, 1) + self.generate_store()

        lines = make_block(f"if {self.generate_condition()}", generate_arm())
        if self.rng.random() < 0.5:
            lines = lines[:-1] + make_block("} else", generate_arm())
        return lines

    def generate_loop(self, level):
        rng = self.rng
        counter = f"k{len(self.counters)}"
        counter_type = rng.choice(
            ["int", "int", "unsigned", "long long", "long long", "size_t"]
            + ["short", "unsigned char"] * self.has_feature("narrow")
        )
        if self.counters or (self.shape == "cooperative" and rng.random() < 0.6):
            bound = rng.choice(["inner_count", "3", f"{rng.choice(self.counters or ['item'])} % 5"])
        else:
            bound = rng.choice(
                ["depth"] * 7 + ["depth + (ints[item] & 7)", "column % (depth + 1)", "8"]
            )
        bound = f"({counter_type})({bound})"
        start = f"for ({counter_type} {counter} ="
        headers = [f"{start} 0; {counter} < {bound}; ++{counter})"] * 7 + [
            f"{start} 0; {counter} != {bound}; ++{counter})",
            f"{start} 1; {counter} <= {bound}; {counter} += {rng.choice('123')})",
            f"{start} {bound}; {counter}-- > 0;)",
            f"{start} row % 7; {counter} < {bound}; ++{counter})",
            f"{start} 0; {counter} < {bound}; {counter} += 1 + (inner_count & 1))",
            "do",
        ]
        if counter_type in ("int", "long long", "short"):
            headers += [
                f"{start} {bound} - 1; {counter} >= 0; {counter} -= {rng.choice('112')})"
            ] * 2
        if counter_type in ("unsigned", "size_t"):
            headers += [f"{start} {bound} - 1; {counter} < {bound}; --{counter})"] * 2
        if counter_type in ("int", "long long"):
            headers += [
                f"{start} 0; {counter} != stride - 4 && {counter} < (ints[item] & 7); ++{counter})"
            ]
        header = rng.choice(headers)
        self.counters.append(counter)
        if self.profile == "division":
            body = self.generate_statements(0, 0, 2) + self.generate_branch(
                rng.choice([1, 2, 2, 3])
            )
            body += self.generate_statements(level - 1, 0, 1)
        else:
            body = self.generate_statements(level - 1, 1, 3)
        self.counters.pop()
        if header == "do":
            return make_block(
                "",
                [
                    f"{counter_type} {counter} = 0;",
                    *make_block("do", body, f"}} while (++{counter} < {bound});"),
                ],
            )
        pragma = rng.choice(
            [[]] * 12 + [["#pragma unroll 4"], ["#pragma unroll 1"], ["#pragma unroll 3"]]
        )
        if level > 1 and self.has_feature("search", 0.7):
            return self.generate_search_loop(pragma + make_block(header, body), counter)
        return pragma + make_block(header, body)

    def generate_search_loop(self, loop, counter):
        """Gives `loop` a second exit, and puts another loop between its two exits."""
        label = f"found_{self.rng.getrandbits(32)}"
        condition = self.rng.choice([f"{counter} == inner_count + 3", self.generate_condition()])
        loop.insert(-1, f"  if ({condition}) goto {label};")
        return [*make_block("", loop + self.generate_loop(1)), f"{label}:;"]

    def generate_statement(self, level):
        rng = self.rng
        if self.counters and self.has_feature("jump", 0.2):
            return [
                f"if ({self.generate_condition()} && {self.generate_condition(0)}) {rng.choice(['break', 'continue'])};"
            ]
        if self.has_feature("return", 0.08):
            return [f"if ({self.generate_integer('unsigned', 1)} % 29u == 3) return;"]
        if self.has_feature("atomic", 0.2):
            return self.generate_atomic()
        if level > 0 and len(self.counters) < 2 and self.has_feature("nested", 0.35):
            return self.generate_loop(level)
        if level > 0 and self.has_feature("branch", 0.3):
            return self.generate_branch(min(level, 2))
        if level > 0 and self.has_feature("switch", 0.25):
            body = []
            for label in [f"case {value}:" for value in rng.sample(range(7), rng.randint(2, 4))] + [
                "default:"
            ]:
                body += [
                    label,
                    *indent_lines(
                        self.generate_statements(0, 1, 1) + ["break;"] * (rng.random() < 0.7)
                    ),
                ]
            return make_block(f"switch ({self.generate_integer('unsigned', 1)} % 7u)", body)
        return self.generate_store() if rng.random() < 0.25 else self.generate_assignment()

    def generate_statements(self, level, min_count, max_count):
        return [
            line
            for _ in range(self.rng.randint(min_count, max_count))
            for line in self.generate_statement(level)
        ]
