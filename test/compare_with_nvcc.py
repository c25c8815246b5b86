#!/usr/bin/env python3
"""Builds and runs programs with nvcc and with warpcc on a GPU, and reports each difference.

The programs are those of test/programs, and fresh ones from every generator in test/generators. A
difference is a failed build, another exit status, other output, or machine code with an unbalanced
convergence barrier. The exit status is 1 if there is any.
"""

import argparse
import difflib
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness.directives import directive

TESTS = Path(__file__).resolve().parent
GENERATORS = TESTS / "generators"
BARRIER_SCANNER = TESTS.parent / "scripts/find_unbalanced_barriers.py"
# The compilers may fuse different multiplies and adds, which this generator's hashes would show.
GENERATOR_FLAGS = {"variant_kernels": ["-fmad=false"]}
# The second makes the guard choose variants for small launches too.
WARPCC_ENVIRONMENTS = [{}, {"WARPCC_MULTIPROCESSORS": "1"}]


@dataclass
class Program:
    name: str
    source: Path
    flags: list[str]
    # A generated program's output is its result. A test program reports by its exit status alone.
    kernel_count: int = 0


@dataclass
class Outcome:
    status: int | str
    output: str


def execute(command, directory, timeout, environment=None):
    try:
        process = subprocess.run(
            command,
            cwd=directory,
            env=os.environ | (environment or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        return Outcome(f"timeout after {timeout} s", "")
    return Outcome(process.returncode, process.stdout.decode(errors="replace"))


def find_test_programs():
    for source in sorted((TESTS / "programs").rglob("*.cu")):
        if "Inputs" not in source.parts and "gpu" in (directive(source, "targets") or ["gpu"]):
            flags = [f"-I{TESTS}/programs", *directive(source, "flags")]
            yield Program(str(source.relative_to(TESTS)), source, flags)


def generate_program(generator, seed, options):
    arguments = [str(seed), str(options.kernels)]
    source = options.output_directory / f"{generator.stem}-{seed}.cu"
    source.write_bytes(subprocess.check_output([sys.executable, generator, *arguments]))
    flags = ["-w", "-O1", "-std=c++17", "--extended-lambda", f"-I{GENERATORS}"]
    flags += GENERATOR_FLAGS.get(generator.stem, [])
    return Program(shlex.join([generator.name, *arguments]), source, flags, options.kernels)


def build_program(program, compiler, directory, options):
    directory.mkdir(parents=True, exist_ok=True)
    command = [*shlex.split(compiler), *program.flags, program.source.name]
    if not any(flag.startswith(("-arch", "-gencode")) for flag in program.flags):
        command.append(f"-arch={options.arch}")
    return execute([*command, "-o", directory / "program"], program.source.parent, options.timeout)


def describe_difference(program, expected, actual):
    """Returns how warpcc's outcome differs from nvcc's, or None."""
    if expected.status == actual.status and (
        not program.kernel_count or expected.output == actual.output
    ):
        return None
    lines = difflib.unified_diff(
        expected.output.splitlines(), actual.output.splitlines(), "nvcc", "warpcc", lineterm="", n=0
    )
    summary = f"exit status {expected.status} under nvcc and {actual.status} under warpcc"
    return "\n".join([summary, *list(lines)[:20]])


def compare_program(program, options):
    """Returns a verdict, and its details."""
    directory = options.output_directory / re.sub(r"\W", "_", program.name)
    reference, candidate = directory / "nvcc", directory / "warpcc"
    if (outcome := build_program(program, options.nvcc, reference, options)).status:
        return "nvcc fails", outcome.output[-1000:]
    warpcc = f"{options.warpcc} --keep --keep-dir {shlex.quote(str(candidate))}"
    if (outcome := build_program(program, warpcc, candidate, options)).status:
        return "differs", f"warpcc cannot build it: {outcome.status}\n{outcome.output[-1000:]}"
    if shutil.which("nvdisasm") and (cubins := sorted(candidate.glob("*.cubin"))):
        outcome = execute([sys.executable, BARRIER_SCANNER, *cubins], candidate, options.timeout)
        if outcome.status:
            return "differs", outcome.output

    expected = execute(["./program"], reference, options.timeout)
    for environment in WARPCC_ENVIRONMENTS:
        actual = execute(["./program"], candidate, options.timeout, environment)
        if expected.status and not actual.status:
            return "nvcc fails", f"exit status {expected.status}\n{expected.output[-1000:]}"
        if difference := describe_difference(program, expected, actual):
            return "differs", f"with {environment or 'the default environment'}: {difference}"
    shutil.rmtree(directory)
    return ("both fail", expected.output[-1000:]) if expected.status else ("equal", "")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=random.randrange(10**6), help="the first seed (default: fresh)")
    add("--seeds", type=int, default=4, help="programs from each generator (default 4)")
    add("--kernels", type=int, default=40, help="kernels in each of them (default 40)")
    add(
        "--only", type=re.compile, default="", help="the programs and generators whose path matches"
    )
    add("--arch", default="native", help="the GPU to build for (default native)")
    add("--nvcc", default="nvcc", help="the reference compiler, with any flags")
    add("--warpcc", default=str(TESTS.parent / "build/bin/warpcc"), help="warpcc, with any flags")
    add("--timeout", type=int, default=300, help="seconds for one command (default 300)")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)), help="programs at a time")
    add("--output-directory", type=Path, help="keeps the programs that differ (default: a new one)")
    return parser.parse_args()


def main():
    options = parse_options()
    for compiler in (options.nvcc, options.warpcc):
        if not shutil.which(shlex.split(compiler)[0]):
            sys.exit(f"compare_with_nvcc.py: error: cannot find '{compiler}'")
    options.output_directory = Path(
        options.output_directory or tempfile.mkdtemp(prefix="compare-with-nvcc-")
    ).resolve()
    options.output_directory.mkdir(parents=True, exist_ok=True)
    if not shutil.which("nvdisasm"):
        print("nvdisasm is not on PATH, so machine code is not scanned")

    def compare_and_report(program):
        verdict, details = compare_program(program, options)
        if verdict != "equal":
            print(f"{verdict}: {program.name}\n{details.rstrip()}\n", flush=True)
        return program, verdict

    with ThreadPoolExecutor(options.jobs) as pool:
        programs = list(
            pool.map(
                lambda job: generate_program(*job, options),
                [
                    (generator, seed)
                    for seed in range(options.seed, options.seed + options.seeds)
                    for generator in sorted(GENERATORS.glob("*.py"))
                    if options.only.search(str(generator.relative_to(TESTS)))
                ],
            )
        )
        programs += [each for each in find_test_programs() if options.only.search(each.name)]
        results = list(pool.map(compare_and_report, programs))

    verdicts = [verdict for _, verdict in results]
    for verdict in ("equal", "differs", "nvcc fails", "both fail"):
        kernel_count = sum(program.kernel_count for program, own in results if own == verdict)
        print(f"{verdict}: {verdicts.count(verdict)} programs, with {kernel_count} random kernels")
    print(f"The first seed was {options.seed}. The files are in {options.output_directory}.")
    # Where there is no GPU, every program fails under both compilers.
    return "differs" in verdicts or "both fail" in verdicts or "equal" not in verdicts


if __name__ == "__main__":
    sys.exit(main())
