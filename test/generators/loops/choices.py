"""The types, buffers, features and grid shapes that a generated kernel can have."""

MAX_ELEMENT_COUNT = 100_000
LAUNCH_COUNT = 5
UINT64 = "unsigned long long"
INTEGER_TYPES = [
    "int",
    "unsigned",
    "long long",
    UINT64,
    "short",
    "unsigned short",
    "signed char",
    "unsigned char",
]
INDEX_TYPES = ["int", "int", "int", "unsigned", "long long", "size_t"]
INPUTS = {
    "floats": "float",
    "weights": "float",
    "extremes": "float",
    "doubles": "double",
    "ints": "int",
    "bytes": "unsigned char",
    "shorts": "short",
    "longs": "long long",
    "records": "Record",
}
OUTPUTS = {
    "float_output": "float",
    "uint_output": "unsigned",
    "long_output": "long long",
    "short_output": "short",
}
VARIABLES = {
    "uint_sum": "unsigned",
    "long_sum": "long long",
    "short_sum": "short",
    "float_sum": "float",
    "float_term": "float",
    "double_sum": "double",
}
FEATURES = [
    "branch",
    "jump",
    "switch",
    "return",
    "atomic",
    "local_array",
    "bit_field",
    "union",
    "record",
    "alias",
    "double",
    "narrow",
    "wide",
    "indirect",
    "negative",
    "division",
    "nested",
    "update",
    "extremes",
    "search",
]
SHAPES = (
    ["linear"] * 4
    + ["plane"] * 3
    + [
        "transposed",
        "volume",
        "block_row",
        "grid_stride",
        "grid_stride",
        "count_down",
        "plane_stride",
        "partial",
        "duplicate",
        "row_walk",
        "triangle",
    ]
    + ["cooperative"] * 3
)
