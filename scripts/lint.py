#!/usr/bin/env python3
"""Runs clang-format, clang-tidy, ruff, mypy and the layer check on the tree or named paths."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from layers import check_layers
from tidy import BUILD, Tidy, run_linter


def list_project_files(roots: list[str]) -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *roots]
    names = subprocess.check_output(listing, text=True).split("\0")
    return [Path(name) for name in names if Path(name).is_file()]


def main() -> int:
    roots = [os.path.abspath(name) for name in sys.argv[1:]]
    os.chdir(Path(__file__).resolve().parents[1])
    files = list_project_files(roots)
    sources = [file for file in files if file.suffix in (".cpp", ".cu", ".c")]
    headers = [file for file in files if file.suffix in (".h", ".cuh")]
    python = [file for file in files if file.suffix == ".py" or file.name == "lit.local.cfg"]
    typed = [file for file in python if file.parts[0] != "test"]
    ruff, mypy = BUILD / "venv/bin/ruff", BUILD / "venv/bin/mypy"
    linters: list[tuple[list[str | Path], list[Path]]] = [
        (["clang-format-22", "--dry-run", "--Werror"], sources + headers),
        ([ruff, "check"], python),
        ([ruff, "format", "--diff"], python),
        ([mypy], typed),
    ]

    tidy = Tidy(list_project_files([]))
    failure_count = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(run_linter, *command, *inputs) for command, inputs in linters if inputs]
        jobs.append(pool.submit(check_layers, sources + headers))
        jobs += [pool.submit(tidy.check_unit, unit) for unit in tidy.plan_units(sources)]
        for job in jobs:
            print(job.result(), end="", flush=True)
            failure_count += bool(job.result())
    print(
        f"lint: {failure_count} of {len(jobs)} checks failed; "
        f"clang-tidy could not parse {len(tidy.unparsed_sources)} test inputs"
    )
    return 1 if failure_count else 0


if __name__ == "__main__":
    sys.exit(main())
