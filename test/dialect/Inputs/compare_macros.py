"""compare_macros.py [FLAGS...] checks the predefined macros of both sides against those of g++."""

import os
import re
import subprocess
import sys
from pathlib import Path

# Those that select declarations or layouts in real headers.
MACROS = """__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __GNUG__ __GXX_ABI_VERSION __OPTIMIZE__
    __OPTIMIZE_SIZE__ __NO_INLINE__ __FAST_MATH__ __FINITE_MATH_ONLY__ __PIC__ __PIE__ __SSP__
    __SANITIZE_ADDRESS__ __BIGGEST_ALIGNMENT__ __SIZEOF_LONG_DOUBLE__ __LDBL_MANT_DIG__ __AVX2__
    __FP_FAST_FMA __CHAR_UNSIGNED__ __EXCEPTIONS __GXX_RTTI __STRICT_ANSI__ _REENTRANT __NVPTX__
    _GLIBCXX_ASSERTIONS""".split()  # noqa: SIM905


def main(*flags):
    flags = ["-std=c++17", *flags]
    command = ["g++", *flags, "-include", "cstddef", "-dM", "-E", "-xc++", os.devnull]
    definitions = dict(
        re.findall(r"#define (\w+) (.*)", subprocess.check_output(command, text=True))
    )
    lines = []
    for name in MACROS:
        condition = (
            f"!defined({name}) || {name} != {definitions[name]}"
            if name in definitions
            else f"defined({name})"
        )
        lines += [
            f"#if {condition}",
            f"#error {name} is {definitions.get(name)} under g++",
            "#endif",
        ]
    Path("macros.cu").write_text("\n".join(lines))
    return subprocess.call(
        ["warpcc", "--no-cache", "-c", "macros.cu", "-Xcompiler", ",".join(flags)]
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
