"""Checks that each kernel in the HTML report on stdin has the PTX that a real build wrote."""

import json
import re
import sys
from pathlib import Path

built = " ".join(re.sub("//.*", "", Path(sys.argv[1]).read_text()).split())
kernels = json.loads(re.search('type="application/json">(.*)</script>', sys.stdin.read())[1])[
    "kernels"
]
assert kernels
for kernel in kernels:
    shown = " ".join(word for _, _, text in kernel["ptx"] for word in text.split())
    assert shown.endswith("}") and shown in built, kernel["name"]
