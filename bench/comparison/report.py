"""Tables of speed against a baseline compiler. Above 1 is faster."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from .programs import Program
from .results import Measurement, Results

METRICS = {
    "kernel_time": "Kernel time",
    "wall_time": "Wall time",
    "compile_wall": "Compile time (wall)",
    "compile_cpu": "Compile time (CPU)",
}


@dataclass
class Comparison:
    results: Results
    programs: list[Program]
    baseline: str

    def others(self) -> list[str]:
        return [name for name in self.results.measurements if name != self.baseline]

    def measurement(self, compiler: str, program: Program) -> Measurement:
        return self.results.measurements[compiler].get(program.name, Measurement())

    def seconds(self, metric: str, compiler: str, program: Program) -> float | None:
        value: float | None = getattr(self.measurement(compiler, program), metric)
        return value

    def speed(self, metric: str, compiler: str, program: Program) -> float | None:
        base, own = (self.seconds(metric, name, program) for name in (self.baseline, compiler))
        return base / own if base and own else None

    def speeds(self, metric: str, compiler: str, programs: list[Program]) -> list[float]:
        return [speed for program in programs if (speed := self.speed(metric, compiler, program))]

    def groups(self) -> dict[str, list[Program]]:
        groups = defaultdict(list)
        for program in self.programs:
            groups[program.group].append(program)
        return groups

    def sets(self) -> Iterator[tuple[str, list[Program]]]:
        """Each group and the whole, each followed by its held-out part."""
        for name, programs in (self.groups() | {"all": self.programs}).items():
            yield name, programs
            if held_out := [program for program in programs if program.held_out]:
                yield f"{name}, held out", held_out


def markdown(title: str, rows: list[list[str]]) -> str:
    rows = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = [
        [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        for row in [rows[0], rule, *rows[1:]]
    ]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def milliseconds(seconds: float | None) -> str:
    return f"{seconds * 1e3:.3f}" if seconds else "-"


def program_table(comparison: Comparison, metric: str) -> str:
    rows = [["program", "group", f"{comparison.baseline} ms", *comparison.others()]]
    for program in comparison.programs:
        row = [program.name, program.group + ", held out" * program.held_out]
        base = comparison.seconds(metric, comparison.baseline, program)
        row.append(milliseconds(base))
        for compiler in comparison.others():
            speed = comparison.speed(metric, compiler, program)
            failure = comparison.measurement(compiler, program).failure
            row.append(f"{speed:.2f}" if speed else failure or "-")
        rows.append(row)
    return markdown(f"{METRICS[metric]} by program", rows)


def summary_table(comparison: Comparison, metric: str) -> str:
    """A mean over fewer programs than its set has says so."""
    rows = [["set", "compiler", "programs", "geometric mean", "median", "worst", "best"]]
    statistics_shown = (statistics.geometric_mean, statistics.median, min, max)
    for name, programs in comparison.sets():
        for compiler in comparison.others():
            if speeds := comparison.speeds(metric, compiler, programs):
                figures = [f"{statistic(speeds):.2f}" for statistic in statistics_shown]
                rows.append([name, compiler, f"{len(speeds)} of {len(programs)}", *figures])
    title = f"{METRICS[metric]}: speed against {comparison.baseline}"
    return markdown(title, rows) if len(rows) > 1 else ""


def kernel_table(comparison: Comparison) -> str:
    rows = [["kernel", "compiler", "variant", "ms", "launches", "regs", "local", "grid", "block"]]
    for program in comparison.programs:
        found = [
            [
                f"{program.name}: {kernel['name'].split('(')[0][:60] or kernel['name'][:60]}",
                compiler,
                kernel["variant"],
                milliseconds(kernel["total_ns"] / 1e9),
                *(str(kernel[key]) for key in ("launches", "registers", "local_bytes")),
                *("x".join(map(str, kernel[key])) for key in ("grid", "block")),
            ]
            for compiler in comparison.results.measurements
            for kernel in comparison.measurement(compiler, program).kernels
        ]
        rows += sorted(found, key=lambda row: row[0])
    return markdown("Kernels", rows)


def failures(comparison: Comparison) -> list[str]:
    return [
        f"## {program.name} under {compiler}: {measurement.failure}\n\n"
        + "".join(f"    {line}\n" for line in measurement.log.splitlines())
        for program in comparison.programs
        for compiler in comparison.results.measurements
        if (measurement := comparison.measurement(compiler, program)).failure
    ]


def devices(comparison: Comparison) -> str:
    used = {
        comparison.measurement(compiler, program).device
        for program in comparison.programs
        for compiler in comparison.results.measurements
    } - {""}
    caution = " (different GPUs: run times are not comparable)" if len(used) > 1 else ""
    return f"Run on {', '.join(sorted(used))}{caution}.\n" if used else ""
