"""Random indices, values and conditions."""

from loops.choices import INTEGER_TYPES, UINT64


class ExpressionGenerator:
    def has_feature(self, feature, probability=1.0):
        return feature in self.features and self.rng.random() < probability

    def generate_input_index(self):
        choices = ["item", "row", "column", "item + 1"]
        if self.counters:
            counter = self.rng.choice(self.counters)
            choices = [
                "item",
                counter,
                f"row * depth + {counter}",
                f"{counter} * width + column",
                f"row * depth + {counter}",
                f"{counter} * width + column",
                f"item * depth + {counter}",
                f"{counter} * item_count + item",
                f"item + {counter}",
                f"column * depth + {counter}",
            ]
            if self.has_feature("negative", 0.5):
                choices = [
                    f"(int)item - (int){counter}",
                    f"(long long){counter} * stride + (int)column",
                    f"-(int)({counter} * width) - (int)column",
                    f"(int)item * stride + (int){counter}",
                ]
        elif self.has_feature("negative", 0.5):
            choices = ["(int)item * stride", "-(long long)item", "(int)column - (int)row"]
        index = self.rng.choice(choices)
        if self.has_feature("indirect", 0.25):
            return self.rng.choice(
                [f"bytes[{index}]", f"shorts[{index}]", f"ints[{index}] % 1000", "uint_sum % 509u"]
            )
        if self.has_feature("division", 0.08):
            return f"(int)({index}) {self.rng.choice('/%')} divisor"
        return index

    def generate_output_index(self):
        slot = self.rng.choice(self.counters * 3 + [str(self.rng.randrange(4))])
        if self.layout == "row":
            return f"item * (depth + 10) + {slot}"
        index = f"{slot} * item_count + item"
        return f"-(long long)({index})" if self.layout == "reversed" else index

    def generate_integer_leaf(self):
        rng = self.rng
        choices = [f"ints[{self.generate_input_index()}]"] * 4 + [
            "uint_sum",
            "item",
            "column",
            "row",
            *self.counters,
        ]
        choices += [
            str(rng.choice([1, 3, 255, 256, 65535, 2147483647, -1, -128, rng.randrange(1000)]))
        ]
        optional = {
            "narrow": [
                f"bytes[{self.generate_input_index()}]",
                f"shorts[{self.generate_input_index()}]",
                "short_sum",
            ],
            "wide": [f"longs[{self.generate_input_index()}]", "long_sum"],
            "record": [
                f"records[{self.generate_input_index()}].{field}"
                for field in ["offset", "tag", "low", "high"]
            ],
            "alias": [f"alias[{self.generate_output_index()}]"] * 4,
            "update": [f"uint_output[{self.generate_output_index()}]"] * 2,
            "local_array": [
                "local_array[uint_sum % 6u]",
                f"local_array[{rng.choice(self.counters or ['item'])} % 6]",
            ],
            "bit_field": ["fields.low", "fields.middle", f"({UINT64})fields.high"],
            "union": ["word.whole", "word.halves[item & 1]", f"word.octets[{rng.randrange(4)}]"],
        }
        for feature, leaves in optional.items():
            choices += leaves * (feature in self.features)
        if self.is_tile_readable:
            choices += [
                f"tile[(thread + {rng.choice(self.counters or ['1', '33'])}) % block_size]",
                "tile[block_size - 1 - thread]",
                "tile[uint_sum % block_size]",
            ] * 3
        if self.profile == "mixed":
            choices += [
                rng.choice(
                    ["threadIdx.x", "blockIdx.x", "blockDim.y", "gridDim.x", "stride", "depth"]
                )
            ]
        return rng.choice(choices)

    def generate_integer(self, result_type, level=2):
        rng = self.rng
        if level <= 0 or rng.random() < 0.25:
            return f"({result_type})({self.generate_integer_leaf()})"
        types = ["int", "unsigned"] + INTEGER_TYPES[2:4] * ("wide" in self.features)
        operand_type = rng.choice(types + INTEGER_TYPES[4:] * ("narrow" in self.features))
        is_wide = "long" in operand_type
        wrapping_type = UINT64 if is_wide else "unsigned"
        left, right = (self.generate_integer(operand_type, level - 1) for _ in range(2))
        kind = rng.choice(
            ["wrap"] * 4
            + ["bitwise", "shift", "extremum", "float"]
            + ["divide"] * self.has_feature("division")
            + ["select"] * self.has_feature("branch")
        )
        if kind == "wrap":
            text = f"({operand_type})(({wrapping_type}){left} {rng.choice('++-*')} ({wrapping_type}){right})"
        elif kind == "bitwise":
            text = f"{left} {rng.choice('^^&|')} {right}"
        elif kind == "shift":
            amount = rng.choice([str(rng.randrange(1, 32)), f"({right} & {63 if is_wide else 31})"])
            text = rng.choice([f"{left} >> {amount}", f"({wrapping_type}){left} << {amount}"])
        elif kind == "extremum":
            text = f"select_{rng.choice(['min', 'max'])}({left}, {right})"
        elif kind == "divide":
            text = f"{left} {rng.choice('/%')} {rng.choice(['divisor', 'width', '7', f'(({right} & 1023) + 1)'])}"
        elif kind == "select":
            text = f"{self.generate_condition(level - 1)} ? {left} : {right}"
        else:
            text = f"{rng.choice(['get_bits', 'convert_to_int'])}({self.generate_float(level - 1)})"
        return f"({result_type})({text})"

    def generate_float(self, level=2):
        rng = self.rng
        if level <= 0 or rng.random() < 0.2:
            choices = [
                f"{name}[{self.generate_input_index()}]" for name in ["floats", "weights"] * 3
            ]
            choices += ["float_sum", "float_term", "scale", rng.choice(["3.0f", "0.7f", "-1.25f"])]
            choices += [f"(float)({self.generate_integer_leaf()})"]
            choices += (
                [f"extremes[{self.generate_input_index()}]"] * 4 * self.has_feature("extremes")
            )
            choices += [f"records[{self.generate_input_index()}].value"] * self.has_feature(
                "record"
            )
            choices += (
                [f"float_output[{self.generate_output_index()}]"] * 2 * self.has_feature("update")
            )
            choices += ["(float)double_sum"] * self.has_feature("double")
            return rng.choice(choices)
        left, right = self.generate_float(level - 1), self.generate_float(level - 1)
        choices = [
            f"({left} + {right})",
            f"({left} - {right})",
            f"fmaf({left}, {right}, {self.generate_float(0)})",
            f"multiply_unfused({left}, {right})",
        ]
        if "division" in self.features:
            choices += [f"({left} / {right})"] * 3 + [
                f"({left} / scale)",
                f"({left} / (fabsf({right}) + 1.0f))",
            ]
        if self.profile == "mixed":
            choices += [
                f"sqrtf(fabsf({left}))",
                f"floorf({left})",
                f"({self.generate_condition(0)} ? {left} : {right})",
            ]
        return rng.choice(choices)

    def generate_condition(self, level=1):
        rng = self.rng
        counter = rng.choice(self.counters or ["row"])
        choices = [
            f"({self.generate_integer('unsigned', level)} & {rng.choice([1, 2, 3, 6, 16])}u) {rng.choice(['==', '!='])} 0",
            f"{self.generate_float(level)} {rng.choice(['<', '>', '<=', '>='])} {self.generate_float(0)}",
            f"{self.generate_float(level)} > {rng.choice(['0.0f', '-50.0f', '0.5f', '60.0f'])}",
            f"(item + {counter}) % {rng.choice([2, 3, 5])} {rng.choice(['==', '!='])} 0",
            f"{self.generate_integer('int', level)} < {self.generate_integer('int', 0)}",
        ]
        condition = rng.choice([*choices, f"column > {counter}"])
        if level and rng.random() < 0.2:
            condition += f" {rng.choice(['&&', '||'])} {self.generate_condition(0)}"
        return f"({condition})"

    def generate_value(self, value_type, level=2):
        if value_type == "float":
            return self.generate_float(level)
        if value_type == "double":
            operator = self.rng.choice("+-/" if "division" in self.features else "+-")
            return f"((double){self.generate_float(level - 1)} {operator} doubles[{self.generate_input_index()}])"
        return self.generate_integer(value_type, level)
