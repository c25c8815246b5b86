"""Compiles with the cache and without it, and fails unless all that comes out is the same.

Usage: same.py [--as-is] ARGS...

The cache is first warmed for this compile, unless --as-is is given. Prints the compiler's messages,
then what the cache logged for the cached compile.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def compile_to(directory, args):
    output, rule = directory / "output", directory / "rule"
    command = ["warpcc", *args, "-o", output, "-MD", "-MF", rule]
    done = subprocess.run(command, capture_output=True)
    result = {"exit status": done.returncode, "messages": done.stderr}
    for name, path in (("output", output), ("dependencies", rule)):
        result[name] = path.read_bytes() if path.exists() else None
        path.unlink(missing_ok=True)
    return result


def compare(args, warm=True):
    """Returns the names of the parts that differ, the messages, and the cache's new log lines."""
    if warm:
        subprocess.run(["warpcc", "cache", "warm", *args], capture_output=True)
    log = Path(os.environ["WARPCC_CACHE_DIR"], "header-cache", "log")
    earlier = len(log.read_bytes()) if log.exists() else 0
    with tempfile.TemporaryDirectory() as directory:
        cached = compile_to(Path(directory), args)
        plain = compile_to(Path(directory), [*args, "--no-cache"])
    logged = log.read_bytes()[earlier:].decode() if log.exists() else ""
    differing = [part for part in plain if plain[part] != cached[part]]
    return differing, cached["messages"].decode(), logged.replace("\t", ": ")


if __name__ == "__main__":
    as_is = sys.argv[1] == "--as-is"
    differing, messages, logged = compare(sys.argv[1 + as_is :], warm=not as_is)
    print(messages + logged, end="")
    if differing:
        sys.exit("the cache changed the " + " and the ".join(differing))
