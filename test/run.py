#!/usr/bin/env python3
"""Runs the tests and ends with one line of counts. Arguments go to lit.

test/run.py                              everything
test/run.py test/driver test/unit        some directories or files
test/run.py test/programs --filter=/cpu  one target
"""

import collections
import json
import subprocess
import sys
import tempfile
from pathlib import Path

LIT = "/usr/lib/llvm-22/bin/lit"
OUTCOMES = {"PASS": "passed", "XFAIL": "skipped", "UNSUPPORTED": "skipped", "SKIPPED": "skipped"}


def main():
    arguments = sys.argv[1:]
    if not any(Path(argument).exists() for argument in arguments):
        arguments.append(str(Path(__file__).parent))
    with tempfile.TemporaryDirectory() as directory:
        report = Path(directory, "report.json")
        status = subprocess.call([LIT, "-sv", "-o", report, *arguments])
        tests = json.loads(report.read_text())["tests"] if report.exists() else []
    counts = collections.Counter(
        OUTCOMES.get(test["code"], "failed") for test in tests if test["code"] != "EXCLUDED"
    )
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return status


if __name__ == "__main__":
    sys.exit(main())
