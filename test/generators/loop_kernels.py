#!/usr/bin/env python3
"""Prints a self-checking CUDA program of seeded random kernels with loops and branches.

Usage: loop_kernels.py SEED KERNEL_COUNT [ONLY_KERNEL]

ONLY_KERNEL is an index or a name (7 or kernel_7). A kernel depends only on SEED and its index.
The program compares each launch with the same body run on the host, prints the name of each
kernel with a mismatch, and exits with status 0 if there is none.

Invariants:
- No data races: a work item accesses only its own output slots, and atomic operations commute.
- No undefined behaviour: integers wrap in unsigned types, and divisors are neither 0 nor -1.
- No inexact product can be contracted into an addition. Any two NaNs compare equal.
- Each loop counter is in [0, depth + 8), and item_count * (depth + 10) <= MAX_ELEMENT_COUNT.
"""

import random

from common.arguments import parse_arguments
from loops.choices import (
    FEATURES,
    INDEX_TYPES,
    INPUTS,
    LAUNCH_COUNT,
    MAX_ELEMENT_COUNT,
    OUTPUTS,
    SHAPES,
    VARIABLES,
)
from loops.statements import StatementGenerator, make_block


def divide_up(dividend, divisor):
    return -(-dividend // divisor)


class KernelGenerator(StatementGenerator):
    """Generates one kernel, its host reference and its launches."""

    def __init__(self, seed, index):
        self.rng = rng = random.Random(f"{seed}/{index}")
        self.name = f"kernel_{index}"
        self.shape = rng.choice(SHAPES)
        # The "division" profile is a run-time loop of restrict loads, float division and stores in nested branches.
        self.profile = rng.choice(["division"] * 4 + ["simple"] * 3 + ["mixed"] * 3)
        probability = {"division": 0.12, "simple": 0.12, "mixed": 0.5}[self.profile]
        self.features = {feature for feature in FEATURES if rng.random() < probability}
        if self.profile == "division":
            self.features |= {"branch", "division"}
            self.features |= {"search"} if rng.random() < 0.3 else set()
        if self.shape == "cooperative":
            self.features.discard("return")
        if self.shape == "duplicate":
            self.features -= {"alias", "update"}
        self.index_type, self.depth_type = rng.choice(INDEX_TYPES), rng.choice(INDEX_TYPES)
        self.layout = rng.choice(["row", "column", "column", "reversed"])
        self.has_restrict_inputs = self.profile == "division" or rng.random() < 0.5
        self.has_restrict_outputs = "alias" not in self.features and rng.random() < 0.5
        self.variables = {"uint_sum": "unsigned", "float_sum": "float", "float_term": "float"}
        self.outputs = ["float_output", "uint_output"]
        for feature, variable, output in [
            ("wide", "long_sum", "long_output"),
            ("narrow", "short_sum", "short_output"),
            ("double", "double_sum", None),
        ]:
            if feature in self.features:
                self.variables[variable] = VARIABLES[variable]
                self.outputs += [output] if output else []
        self.counters = []
        self.is_tile_readable = False

    def get_declarations(self):
        """Returns (type, name, array suffix, initializer) for each variable of a work item."""
        declarations = [
            (value_type, name, "", "item" if name == "uint_sum" else "1")
            for name, value_type in self.variables.items()
        ]
        optional = {
            "local_array": ("unsigned", "local_array", "[6]", "{1, 2, 3, 4, 5, 6}"),
            "bit_field": ("BitFields", "fields", "", "{1, -2, 3}"),
            "union": ("Word", "word", "", "{0x80ff017fu}"),
        }
        return declarations + [
            value for feature, value in optional.items() if feature in self.features
        ]

    def generate_epilogue(self):
        checksum = ["uint_sum"] + [
            text
            for feature, text in [
                ("local_array", "local_array[item % 6]"),
                ("union", "word.whole"),
                ("wide", "(unsigned)(long_sum >> 19)"),
                (
                    "bit_field",
                    "(unsigned)fields.low + (unsigned)fields.middle + (unsigned)fields.high",
                ),
                ("narrow", "(unsigned)short_sum"),
                ("double", "get_bits((float)double_sum)"),
            ]
            if feature in self.features
        ]
        if self.shape == "duplicate":
            return [
                f"atomicAdd(&counters[item % 300], {' + '.join(checksum)} + get_bits(float_sum));"
            ]
        if self.profile != "mixed" and self.rng.random() < 0.15:
            return self.generate_store()
        return [
            f"uint_output[{self.generate_output_index()}] = {' + '.join(checksum)};",
            f"float_output[{self.generate_output_index()}] = float_sum + float_term;",
        ]

    def generate_item_body(self):
        rng = self.rng
        lines = [
            f"{value_type} {name}{suffix} = {value};"
            for value_type, name, suffix, value in self.get_declarations()
        ]
        lines += self.generate_statements(1, 0, 1)
        for _ in range(rng.choice([1, 1, 1, 2] if self.profile == "division" else [0, 1, 1, 1, 2])):
            loop = self.generate_loop(2)
            lines += (
                make_block(f"if {self.generate_condition()}", loop)
                if self.has_feature("branch", 0.15)
                else loop
            )
        return lines + self.generate_statements(2, 0, 2) + self.generate_epilogue()

    def generate_independent_body(self):
        """Returns the body of a kernel whose threads do not communicate."""
        rng, index_type, shape = self.rng, self.index_type, self.shape
        x, y = (
            f"({index_type})blockIdx.{axis} * blockDim.{axis} + threadIdx.{axis}" for axis in "xy"
        )
        body = self.generate_item_body()
        from_item = [f"const {index_type} row = item / width, column = item % width;", *body]
        from_row = [f"const {index_type} item = row * width + column;", *body]

        def add_guard(condition, lines):
            return (
                [f"if (!({condition})) return;", *lines]
                if rng.random() < 0.5
                else make_block(f"if ({condition})", lines)
            )

        if shape in ("linear", "duplicate", "partial"):
            condition = "item < item_count"
            if shape == "partial":
                condition += " && threadIdx.y == blockDim.y - 1 && threadIdx.z == 0 && blockIdx.y == 0 && blockIdx.z == gridDim.z - 1"
            return [f"const {index_type} item = {x};", *add_guard(condition, from_item)]
        if shape == "grid_stride":
            return make_block(
                f"for ({index_type} item = {x}; item < item_count; item += blockDim.x * gridDim.x)",
                from_item,
            )
        if shape == "count_down":
            signed_type = "long long" if index_type in ("long long", "size_t") else "int"
            return make_block(
                f"for ({signed_type} item = item_count - 1 - ({signed_type})({x}); item >= 0; "
                f"item -= ({signed_type})(blockDim.x * gridDim.x))",
                from_item,
            )
        if shape == "plane_stride":
            inner = make_block(
                f"for ({index_type} column = {x}; column < width; column += blockDim.x * gridDim.x)",
                from_row,
            )
            return make_block(
                f"for ({index_type} row = {y}; row < height; row += blockDim.y * gridDim.y)", inner
            )
        if shape in ("row_walk", "triangle"):
            header = f"for ({index_type} column = {'row' if shape == 'triangle' else 0}; column < width; ++column)"
            return [
                f"const {index_type} row = {x};",
                *add_guard("row < height", make_block(header, from_row)),
            ]
        column, row = {
            "plane": (x, y),
            "transposed": (y, x),
            "block_row": (x, "blockIdx.y"),
            "volume": (
                x,
                f"(blockIdx.z * blockDim.z + threadIdx.z) * (gridDim.y * blockDim.y) + {y}",
            ),
        }[shape]
        return [
            f"const {index_type} column = {column}, row = {row};",
            *add_guard("row < height && column < width", from_row),
        ]

    def generate_phases(self, level):
        """Returns device and host lines. The host runs each phase for all threads of a block in turn."""
        rng = self.rng
        device, host = [], []

        def add_phase(lines, has_barrier=False):
            device.extend(lines + ["__syncthreads();"] * has_barrier)
            host.extend(make_block("FOR_EACH_THREAD(", lines, "})"))

        for _ in range(rng.randint(1, 3)):
            kind = rng.choice(
                ["tile", "tile", "warp", "warp", "histogram", "loop"] + ["uniform"] * 2 * level
            )
            if kind == "loop":
                add_phase(self.generate_loop(1))
            elif kind == "uniform":
                header = rng.choice(
                    [
                        "for (int pass = 0; pass < inner_count; ++pass)",
                        "if (blockIdx.x % 3 != 1)",
                        "for (long long pass = blockIdx.x % 3; pass >= 0; --pass)",
                    ]
                )
                inner_device, inner_host = self.generate_phases(level - 1)
                device += make_block(header, inner_device)
                host += make_block(header, inner_host)
            elif kind in ("tile", "histogram"):
                index = rng.choice(["thread", "block_size - 1 - thread", "thread ^ 5"])
                add_phase([f"tile[{index}] = {self.generate_integer('unsigned')};"], True)
                if kind == "histogram":
                    add_phase(
                        [
                            f"atomicAdd(&tile[{self.generate_integer('unsigned')} % block_size], uint_sum);"
                        ],
                        True,
                    )
                self.is_tile_readable = True
                lines = (
                    self.generate_loop(1)
                    if rng.random() < 0.5
                    else self.generate_statements(1, 1, 2)
                )
                add_phase([*lines, "uint_sum += tile[(thread + 7) % block_size];"], True)
                self.is_tile_readable = False
            else:
                value, delta, lanes = (
                    self.generate_integer("unsigned"),
                    rng.randrange(1, 32),
                    rng.choice([32, 32, 16, 4]),
                )
                reduction = "unsigned result = 0; for (int lane = 0; lane < 32; ++lane) {{ unsigned other = exchange[thread / 32 * 32 + lane]; {} }}"
                call, emulation = rng.choice(
                    [
                        (
                            f"__shfl_xor_sync(~0u, {value}, {delta})",
                            f"unsigned result = exchange[thread ^ {delta}];",
                        ),
                        (
                            f"__shfl_down_sync(~0u, {value}, {delta % lanes}, {lanes})",
                            f"unsigned result = exchange[thread % {lanes} + {delta % lanes} < {lanes} ? thread + {delta % lanes} : thread];",
                        ),
                        (
                            f"__shfl_up_sync(~0u, {value}, {delta % lanes}, {lanes})",
                            f"unsigned result = exchange[thread % {lanes} >= {delta % lanes} ? thread - {delta % lanes} : thread];",
                        ),
                        (
                            f"__shfl_sync(~0u, {value}, uint_sum & 31, {lanes})",
                            f"unsigned result = exchange[thread / {lanes} * {lanes} + uint_sum % {lanes}];",
                        ),
                        (
                            f"__ballot_sync(~0u, {value} & 1)",
                            reduction.format("result |= (other & 1) << lane;"),
                        ),
                        (
                            f"(__any_sync(~0u, {value} % 37u == 0) != 0)",
                            reduction.format("result |= other % 37u == 0;"),
                        ),
                        (
                            f"__match_any_sync(~0u, {value} & 3)",
                            reduction.format(
                                "result |= (unsigned)((other & 3) == (exchange[thread] & 3)) << lane;"
                            ),
                        ),
                        (f"__reduce_add_sync(~0u, {value})", reduction.format("result += other;")),
                        (
                            f"__reduce_max_sync(~0u, {value})",
                            reduction.format("result = select_max(result, other);"),
                        ),
                    ]
                )
                device += [f"uint_sum = uint_sum * 5u + {call};"]
                host += make_block("FOR_EACH_THREAD(", [f"exchange[thread] = {value};"], "})")
                host += make_block(
                    "FOR_EACH_THREAD(", [emulation, "uint_sum = uint_sum * 5u + result;"], "})"
                )
        return device, host

    def generate_cooperative_bodies(self):
        declarations = self.get_declarations()
        indices = [
            "const int thread = threadIdx.y * blockDim.x + threadIdx.x;",
            f"const {self.index_type} item = blockIdx.x * block_size + thread, row = item / width, column = item % width;",
        ]
        definitions = [
            f"{value_type} {name}{suffix} = {value};"
            for value_type, name, suffix, value in declarations
        ]
        device_phases, host_phases = self.generate_phases(1)
        epilogue = self.generate_epilogue()
        block_size = "const int block_size = blockDim.x * blockDim.y;"
        device = [
            "__shared__ unsigned tile[1024];",
            block_size,
            *indices,
            *definitions,
            *device_phases,
            *epilogue,
        ]
        members = " ".join(
            f"{value_type} {name}{suffix};" for value_type, name, suffix, _ in declarations
        )
        aliases = " ".join(
            f"auto &{name} = states[thread].{name};" for _, name, _, _ in declarations
        )
        host = [
            "unsigned tile[1024], exchange[1024];",
            block_size,
            f"struct State {{ {members} }} states[1024];",
            f"#define FOR_EACH_THREAD(...) visit_indices(blockDim, [&](uint3 threadIdx) {{ {' '.join(indices)} {aliases} __VA_ARGS__ }});",
            f"FOR_EACH_THREAD(states[thread] = State{{{', '.join('(unsigned)item' if value == 'item' else value for *_, value in declarations)}}};)",
            *host_phases,
            *make_block("FOR_EACH_THREAD(", epilogue, "})"),
            "#undef FOR_EACH_THREAD",
        ]
        return device, host

    def generate_launch(self):
        rng, shape = self.rng, self.shape
        depth = rng.choice(
            [0, 1, 2, 3, 5, 7, 8, 9, 13, 16, 17, 31, 32, 33, 37, 64, 67, 128, 131, 200]
        )
        max_item_count = min(8000, MAX_ELEMENT_COUNT // (depth + 10))
        width = rng.choice([1, 7, 16, 31, 32, 33, 64, 100, 128, 130, 256])
        max_height = max_item_count // width
        height = rng.choice([max_height, rng.randint(1, max_height), max(1, max_height // 16 * 16)])
        item_count = width * height
        line = (rng.choice([32, 64, 128, 256, 256, 96, 50, 1024]), 1, 1)
        plane = rng.choice(
            [(16, 16, 1), (32, 8, 1), (8, 8, 1), (32, 4, 1), (4, 32, 1), (7, 9, 1), (32, 32, 1)]
        )
        extra = rng.choice([0, 0, 0, 1])
        if shape == "cooperative":
            block = rng.choice(
                [(32, 1, 1), (64, 1, 1), (256, 1, 1), (96, 1, 1), (16, 8, 1), (8, 4, 1)]
                + [(1024, 1, 1)] * (max_item_count >= 1024)
            )
            grid = (
                max(divide_up(width, block[0] * block[1]), item_count // (block[0] * block[1])),
                1,
                1,
            )
            item_count = grid[0] * block[0] * block[1]
        elif shape == "linear":
            block, grid = line, (divide_up(item_count, line[0]) + extra, 1, 1)
        elif shape in ("partial", "duplicate"):
            block = rng.choice([line, (32, 2, 1), (16, 2, 2)])
            grid = (divide_up(item_count, block[0]), rng.choice([1, 2]), rng.choice([1, 1, 2]))
        elif shape in ("grid_stride", "count_down"):
            block, grid = (
                line,
                (
                    rng.choice(
                        [1, 3, 8, divide_up(item_count, line[0]), divide_up(item_count, line[0])]
                    ),
                    1,
                    1,
                ),
            )
        elif shape in ("row_walk", "triangle"):
            block, grid = line, (divide_up(height, line[0]), 1, 1)
        elif shape == "block_row":
            block, grid = line, (divide_up(width, line[0]), height + extra, 1)
        elif shape == "volume":
            block = rng.choice([(8, 4, 2), (32, 2, 2), (4, 4, 4), (16, 8, 1)])
            grid = (divide_up(width, block[0]), 2, divide_up(height, 2 * block[1] * block[2]))
        else:
            x_size, y_size = (height, width) if shape == "transposed" else (width, height)
            block, grid = (
                plane,
                (divide_up(x_size, plane[0]) + extra, divide_up(y_size, plane[1]), 1),
            )
            if shape == "plane_stride" and rng.random() < 0.5:
                grid = (rng.randint(1, 3), rng.randint(1, 3), 1)
        assert item_count * (depth + 10) <= MAX_ELEMENT_COUNT
        slot_stride = {"row": 1, "column": item_count, "reversed": -item_count}[self.layout]
        is_aliased = rng.random() < 0.6
        fields = [
            f"dim3{grid}",
            f"dim3{block}",
            width,
            height,
            item_count,
            depth,
            rng.randrange(6),
            rng.randint(-3, 3),
            rng.choice([1, 2, 3, 7, 10, 64, 1000, -3]),
            rng.choice(["3.0f", "0.1f", "-7.3f", "1.0f", "977.5f"]),
            rng.choice([0, 0, 0, 1, 2, 4]),
            rng.choice([0, 0, 0, 1, 3]),
            rng.choice([0, slot_stride]) * is_aliased,
            str(is_aliased).lower(),
            str(self.layout == "reversed").lower(),
        ]
        return "{" + ", ".join(map(str, fields)) + "},"

    def generate_source(self):
        is_cooperative = self.shape == "cooperative"
        device, host = (
            self.generate_cooperative_bodies()
            if is_cooperative
            else [self.generate_independent_body()] * 2
        )
        host = [line for line in host if "#pragma" not in line]
        text = "\n".join(device)
        input_qualifier, output_qualifier = (
            "__restrict__ " * flag for flag in (self.has_restrict_inputs, self.has_restrict_outputs)
        )
        parameters = [
            (
                f"const {element_type} *{input_qualifier}{name}",
                f"get_input(buffers::{name}, launch, is_device)",
            )
            for name, element_type in INPUTS.items()
            if f"{name}[" in text
        ]
        parameters += [
            (
                f"{element_type} *{output_qualifier}{name}",
                f"get_output(buffers::{name}, launch, is_device)",
            )
            for name, element_type in OUTPUTS.items()
            if f"{name}[" in text
        ]
        parameters += [("const unsigned *alias", "get_alias(launch, is_device)")] * (
            "alias[" in text
        )
        parameters += [("unsigned *counters", "buffers::counters.get_pointer(is_device)")] * (
            "counters[" in text
        )
        scalars = dict.fromkeys(
            ["width", "height", "item_count", "inner_count", "stride", "divisor"], "int"
        )
        scalars.update(depth=self.depth_type, scale="float")
        parameters += [
            (f"{scalar_type} {name}", f"launch.{name}") for name, scalar_type in scalars.items()
        ]
        signature, arguments = (", ".join(column) for column in zip(*parameters, strict=True))
        host_signature = "dim3 gridDim, dim3 blockDim, uint3 blockIdx, " + "uint3 threadIdx, " * (
            not is_cooperative
        )
        host_call = f"reference::{self.name}(launch.grid, launch.block, block_index, {'thread_index, ' * (not is_cooperative)}{arguments});"
        if not is_cooperative:
            host_call = f"visit_indices(launch.block, [&](uint3 thread_index) {{ {host_call} }});"
        return "\n".join(
            [
                f"// shape: {self.shape}; profile: {self.profile}; features: {' '.join(sorted(self.features))}",
                *make_block(f"__global__ void {self.name}({signature})", device),
                "namespace reference {",
                *make_block(
                    f"static void {self.name}({host_signature}{signature.replace('__restrict__ ', '')})",
                    host,
                ),
                "}",
                *make_block(
                    f"static void run_{self.name}(const Launch &launch, bool is_device)",
                    [
                        f"if (is_device) {self.name}<<<launch.grid, launch.block>>>({arguments});",
                        f"else visit_indices(launch.grid, [&](uint3 block_index) {{ {host_call} }});",
                    ],
                ),
                *make_block(
                    f"static const std::vector<Launch> {self.name}_launches =",
                    [self.generate_launch() for _ in range(LAUNCH_COUNT)],
                    "};",
                ),
                "",
            ]
        )


def main():
    seed, indices = parse_arguments()
    kernels = [KernelGenerator(seed, index) for index in indices]
    print('#include "loop_kernels.h"\n')
    for kernel in kernels:
        print(kernel.generate_source())
    print(
        "\n".join(
            make_block(
                "int main()",
                [
                    "allocate_buffers();",
                    "int failure_count = 0;",
                    *(
                        f'failure_count += !test_kernel("{kernel.name}", run_{kernel.name}, {kernel.name}_launches);'
                        for kernel in kernels
                    ),
                    "free_buffers();",
                    f'printf("%d of {len(kernels)} kernels have mismatches\\n", failure_count);',
                    "return failure_count != 0;",
                ],
            )
        )
    )


if __name__ == "__main__":
    main()
