"""Prints each spelling in a file of nvcc's help headings that warpcc does not know."""

import re
import subprocess
import sys
from pathlib import Path

headings = Path(sys.argv[1]).read_text()
spellings = re.findall(r"^--[\w-]+", headings, re.MULTILINE) + re.findall(
    r"\((-[\w-]+)\)", headings
)
assert len(spellings) > 200
for spelling in spellings:
    answer = subprocess.run(["warpcc", spelling, "--help"], capture_output=True, text=True)
    if "unknown option" in answer.stderr:
        print(spelling)
