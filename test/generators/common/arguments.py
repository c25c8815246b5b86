"""The command line of the generators that can print one kernel alone."""

import sys
from pathlib import Path


def parse_arguments():
    """Returns the seed and the indices of the kernels to generate."""
    if len(sys.argv) not in (3, 4):
        sys.exit(f"usage: {Path(sys.argv[0]).name} SEED KERNEL_COUNT [ONLY_KERNEL]")
    seed, kernel_count = int(sys.argv[1]), int(sys.argv[2])
    if len(sys.argv) == 4:
        return seed, [int(sys.argv[3].removeprefix("kernel_"))]
    return seed, range(kernel_count)
