"""Checks a JSON report against what `-Xptxas -v` printed in a real build."""

import json
import re
import sys
from pathlib import Path

report, log = json.loads(Path(sys.argv[1]).read_text()), Path(sys.argv[2]).read_text()
assert report["kernels"]
variants = [
    {**variant, "symbol": f"{kernel['symbol']}${variant['name']}"}
    for kernel in report["kernels"]
    for variant in kernel["variants"]
]
assert variants
for kernel in report["kernels"] + variants:
    printed = log.split(f"entry function '{kernel['symbol']}'")[1].split("Compiling entry")[0]
    for field, unit in [
        ("registers", "registers"),
        ("shared_bytes", "bytes smem"),
        ("spill_store_bytes", "bytes spill stores"),
        ("spill_load_bytes", "bytes spill loads"),
    ]:
        figure = sum(map(int, re.findall(rf"(\d+) {unit}", printed)))
        assert kernel[field] == figure, (kernel["name"], field, kernel[field], figure)
