"""score.py SOURCE PROGRAM: each bug is reported at its line, and each mended twin is clean.

A comment `// CASE: KIND` marks the line. A race marks both of its lines, and either may come first.
"""

import re
import subprocess
import sys
from pathlib import Path

source, program = Path(sys.argv[1]), sys.argv[2]
text = source.read_text()
expected = {name: [] for name in re.findall(r"^(?:KERNEL_)?CASE\((\w+)", text, re.MULTILINE)}
for number, line in enumerate(text.splitlines(), 1):
    if mark := re.search(r"// (\w+): ([a-z-]+)$", line):
        expected[mark[1]].append((mark[2], f"{source.name}:{number}"))

failures = 0
for name, marks in expected.items():
    buggy = subprocess.run([program, name], capture_output=True, text=True, timeout=120)
    found = re.findall(r"^  ([a-z-]+) at (?:.*/)?(\S+), \d+ times?$", buggy.stderr, re.MULTILINE)
    all_named = all(f"{place} in " in buggy.stderr for _, place in marks)
    if buggy.returncode != 1 or not all_named or not found or not set(found) <= set(marks):
        failures += 1
        print(f"{name}: expected {marks}, got status {buggy.returncode}\n{buggy.stderr}")
    mended = subprocess.run([program, name, "mended"], capture_output=True, text=True, timeout=120)
    if mended.returncode != 0 or mended.stderr:
        failures += 1
        print(f"{name}, mended: got status {mended.returncode}\n{mended.stderr}")
print(f"{len(expected)} cases, {failures} failures")
sys.exit(failures > 0 or not expected)
