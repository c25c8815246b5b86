"""Runs each ```sh block of the Markdown files named, in the current directory.

A block is passed over if the line above it is `<!-- not run: REASON -->`.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(?P<excuse><!-- not run: \w.* -->\n)?^```sh\n(?P<script>(?s:.*?))^```", re.M)

failures = 0
for page in sys.argv[1:]:
    text = Path(page).read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        if block["excuse"]:
            continue
        done = subprocess.run(
            ["bash", "-exo", "pipefail", "-c", block["script"]],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        if done.returncode:
            line = text.count("\n", 0, block.start()) + 1
            print(f"{page}:{line}: this block failed\n{done.stdout.decode(errors='replace')}")
            failures += 1
sys.exit(1 if failures else 0)
