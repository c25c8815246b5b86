"""Compares a JSON report on stdin with the `// kind: words|more words` comments of its source."""

import json
import re
import sys
from pathlib import Path

expected = {}
for number, line in enumerate(Path(sys.argv[1]).read_text().splitlines(), 1):
    if match := re.search(r"\S +// ([a-z-]+): (.*)", line):
        expected[number, match[1]] = match[2].split("|")

found = {
    (finding["line"], finding["kind"]): f"{finding['message']} {finding['advice']}"
    for kernel in json.load(sys.stdin)["kernels"]
    for finding in kernel["findings"]
}
problems = [f"unexpected: {key} {text}" for key, text in found.items() if key not in expected]
problems += [
    f"{key} lacks '{words}': {found.get(key)}"
    for key, phrases in expected.items()
    for words in phrases
    if words not in found.get(key, "")
]
sys.exit("\n".join(problems) or None)
