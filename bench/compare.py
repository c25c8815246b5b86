#!/usr/bin/env python3
"""Compares CUDA compilers by compile time, kernel time and wall time. See docs/benchmarks.md."""

import argparse
import re
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from comparison import measure, report
from comparison.chart import draw_chart
from comparison.compilers import parse_compiler
from comparison.programs import Program, UsageError, read_programs
from comparison.results import FILE_NAME, Measurement, Results

# A compiler's name, a program's name, and the work that measures the pair.
Job = tuple[str, str, Callable[[], Measurement]]


def select(programs: Iterable[Program], options: argparse.Namespace) -> list[Program]:
    chosen = [
        program
        for program in programs
        if options.only.search(f"{program.group}/{program.name}")
        and not (options.skip_held_out and program.held_out)
    ]
    if not chosen:
        raise UsageError("no program is selected")
    return chosen


def perform(jobs: list[Job], results: Results, options: argparse.Namespace) -> int:
    """Saves what has been measured even if it is interrupted."""

    def perform_one(job: Job) -> bool:
        compiler, program, work = job
        start = time.monotonic()
        measurement = work()
        results.record(compiler, program, measurement)
        status = f"{measurement.failure or 'ok'} ({time.monotonic() - start:.1f} s)"
        sys.stderr.write(f"{program} under {compiler}: {status}\n")
        return not measurement.failure

    for compiler, _, _ in jobs:
        results.measurements.setdefault(compiler, {})
    pool = ThreadPoolExecutor(options.jobs)
    try:
        return 0 if sum(pool.map(perform_one, jobs)) == len(jobs) else 1
    finally:
        pool.shutdown(cancel_futures=True)
        results.save(options.folder)


def build(options: argparse.Namespace) -> int:
    programs = select(read_programs(options.programs), options)
    compilers = [parse_compiler(text) for text in options.compiler or ["nvcc", "clang", "warpcc"]]
    results = Results()
    if (options.folder / FILE_NAME).exists():
        results.load(options.folder)
    options.folder.mkdir(parents=True, exist_ok=True)
    jobs: list[Job] = []
    for program in programs:
        results.define(program)
        for compiler in compilers:
            to = options.folder.resolve() / compiler.name / program.name
            work = partial(measure.build, program, compiler, options.arch, to, options.timeout)
            jobs.append((compiler.name, program.name, work))
    return perform(jobs, results, options)


def run(options: argparse.Namespace) -> int:
    results = Results()
    results.load(options.folder)
    if unknown := set(options.compiler or []) - set(results.measurements):
        raise UsageError(f"nothing in {options.folder} was built with {', '.join(unknown)}")
    folder = options.folder.resolve()
    alone = options.jobs == 1
    runner = measure.Runner(
        measure.first_gpu(),
        options.repeat,
        options.timeout,
        measure_wall=alone and not options.no_wall,
        lock=None if alone else folder / "gpu.lock",
    )
    # A program's builds run one after another, so that a drift in the GPU's clock is shared.
    jobs: list[Job] = [
        (name, program.name, partial(runner.run, program, folder / name / program.name, built))
        for program in select(results.programs.values(), options)
        for name in options.compiler or results.measurements
        if (built := results.measurements[name].get(program.name)) and built.built
    ]
    return perform(jobs, results, options)


def show(options: argparse.Namespace) -> int:
    results = Results()
    for path in options.results:
        results.load(path)
    if options.baseline not in results.measurements:
        raise UsageError(f"nothing was built with {options.baseline}; choose a --baseline")
    programs = select(results.programs.values(), options)
    comparison = report.Comparison(results, programs, options.baseline)
    failures = report.failures(comparison)
    sections = [
        report.devices(comparison),
        *failures,
        report.kernel_table(comparison) if options.kernels else "",
        *(report.program_table(comparison, metric) for metric in options.detail or ["kernel_time"]),
        *(report.summary_table(comparison, metric) for metric in report.METRICS),
    ]
    print("\n".join(filter(None, sections)), end="")
    if options.chart:
        options.chart.write_text(draw_chart(comparison), encoding="utf-8")
    return 1 if failures else 0


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True, metavar="STEP")

    def step(
        name: str, action: Callable[[argparse.Namespace], int], summary: str
    ) -> Callable[..., object]:
        step_parser = steps.add_parser(name, help=summary, description=summary)
        step_parser.set_defaults(action=action)
        add = step_parser.add_argument
        add("--only", type=pattern, default="", help="the programs whose GROUP/NAME matches")
        add("--skip-held-out", action="store_true", help="leave out the held-out programs")
        if action is not show:
            add("folder", type=Path, help="where executables and results are kept")
            add("-j", "--jobs", type=positive, default=1, help="programs at a time (default 1)")
            add("--timeout", type=positive, default=300, help="seconds for one command")
        return add

    add = step("build", build, "compile the programs and time that; needs no GPU")
    add("programs", type=Path, nargs="+", help=".toml manifests and .cu files")
    add("--arch", default="sm_90", help="the GPU to build for (default sm_90)")
    add(
        "-c",
        "--compiler",
        action="append",
        help="nvcc, nvcc-restrict, clang, warpcc, or 'NAME=COMPILER FLAGS...'; "
        "may be repeated (default: nvcc, clang and warpcc)",
    )

    add = step("run", run, "check and time what was built; needs no compiler but warpcc")
    add("-c", "--compiler", action="append", help="only this compiler's builds; may be repeated")
    add("--repeat", type=positive, default=1, help="keep the best of this many runs")
    add("--no-wall", action="store_true", help="skip the run for wall time, as -j does")

    add = step("report", show, "print the comparison as Markdown")
    add("results", type=Path, nargs="+", help="folders or results files; later entries win")
    add("--baseline", default="nvcc", help="the compiler that counts as 1 (default nvcc)")
    add("--detail", action="append", choices=report.METRICS, help="list this for each program")
    add("--kernels", action="store_true", help="list each kernel with its variant and registers")
    add("--chart", type=Path, help="also draw kernel speeds into this SVG file")
    return parser


def main() -> int:
    options = make_parser().parse_args()
    try:
        return int(options.action(options))
    except (UsageError, OSError) as error:
        print(f"compare.py: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
