"""An SVG chart of kernel speed: a row for each program, a mark for each compiler, a log scale."""

import itertools
import math
import statistics
from xml.etree import ElementTree

from .programs import UsageError
from .report import Comparison

WIDTH, LEFT, RIGHT, TOP, ROW = 860, 270, 30, 74, 15
# Told apart by people with any common colour blindness. warpcc takes the first.
COLOURS = ["#0072b2", "#e69f00", "#999999", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"]

# A label, whether it is a group's mean, and each compiler's speed.
Row = tuple[str, bool, dict[str, float]]


def chart_rows(comparison: Comparison, compilers: list[str]) -> list[Row]:
    rows: list[Row] = []
    for group, programs in comparison.groups().items():
        own: list[Row] = []
        for label, members in [
            (f"{group}: geometric mean", programs),
            *((program.name + " *" * program.held_out, [program]) for program in programs),
        ]:
            means = {
                compiler: statistics.geometric_mean(speeds)
                for compiler in compilers
                if (speeds := comparison.speeds("kernel_time", compiler, members))
            }
            own.append((label, members is programs, means))
        rows += sorted(own, key=lambda row: (not row[1], -row[2].get(compilers[0], 0)))
    return rows


def draw_chart(comparison: Comparison) -> str:
    compilers = sorted(comparison.others(), key=lambda name: name != "warpcc")
    rows = chart_rows(comparison, compilers) if compilers else []
    logs = [math.log2(speed) for *_, speeds in rows for speed in speeds.values()]
    if not logs:
        raise UsageError("there are no kernel times to chart")
    low, high = min(-1, math.floor(min(logs))), max(1, math.ceil(max(logs)))
    height = TOP + ROW * (len(rows) + 1)
    colours = dict(zip(compilers, itertools.cycle(COLOURS)))
    svg = ElementTree.Element(
        "svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {WIDTH} {height}"
    )
    svg.set("style", "font: 11px sans-serif")

    def add(tag: str, text: str = "", **attributes: object) -> None:
        named = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
        ElementTree.SubElement(svg, tag, named).text = text

    def x_of(speed: float) -> float:
        return round(LEFT + (math.log2(speed) - low) / (high - low) * (WIDTH - LEFT - RIGHT), 1)

    add("rect", width=WIDTH, height=height, fill="white")
    title = f"Kernel speed against {comparison.baseline} (right is faster; * held out)"
    add("text", title, x=LEFT, y=18, font_size=14, font_weight="bold")
    for index, compiler in enumerate(compilers):
        add("circle", cx=LEFT + 130 * index + 4, cy=34, r=4, fill=colours[compiler])
        add("text", compiler, x=LEFT + 130 * index + 13, y=38)
    for speed in (2.0**power for power in range(low, high + 1)):
        x = x_of(speed)
        add("line", x1=x, x2=x, y1=TOP - 10, y2=height, stroke="#333" if speed == 1 else "#ddd")
        add("text", f"{speed:g}\N{MULTIPLICATION SIGN}", x=x, y=TOP - 15, text_anchor="middle")
    for index, (label, is_mean, speeds) in enumerate(rows):
        y = TOP + ROW * index
        weight = "bold" if is_mean else "normal"
        add("text", label, x=LEFT - 10, y=y + 4, text_anchor="end", font_weight=weight)
        if first := speeds.get(compilers[0]):
            add("line", x1=x_of(1), x2=x_of(first), y1=y, y2=y, stroke=COLOURS[0])
        for compiler, speed in reversed(speeds.items()):
            add("circle", cx=x_of(speed), cy=y, r=5 if is_mean else 3.5, fill=colours[compiler])
    ElementTree.indent(svg, "")
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
