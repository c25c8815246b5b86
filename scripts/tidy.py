"""Runs clang-tidy on the translation units of the unity build, and on each source outside it."""

import hashlib
import json
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

BUILD = Path("build")
WORK_DIRECTORY = BUILD / "lint"
# A test in nvcc's dialect, or of an error message, is not C++ that Clang alone can parse.
PARSE_ERROR = "[clang-diagnostic-error]"


def run_linter(*command: str | Path) -> str:
    """Returns a linter's diagnostics, or nothing if it passes."""
    process = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return process.stdout.decode(errors="replace") or "failed\n" if process.returncode else ""


@dataclass
class Unit:
    sources: list[Path]
    flags: list[str]
    is_built: bool


def convert_gcc_command(command: str) -> list[str]:
    """Keeps the flags that affect parsing, except for GCC's precompiled header."""
    words = shlex.split(command)
    return [
        word
        for previous, word in zip(["", *words], words, strict=False)
        if word.startswith(("-D", "-I", "-isystem", "-std=")) or previous == "-isystem"
    ]


class Tidy:
    def __init__(self, project_files: list[Path]) -> None:
        cache = (BUILD / "CMakeCache.txt").read_text()
        self.cuda = re.findall(r"^WARPCC_CUDA_PATH:\w+=(.*)", cache, re.MULTILINE)[0]
        libgcc = subprocess.check_output(["g++", "-print-libgcc-file-name"], text=True)
        self.gcc_flag = f"--gcc-install-dir={Path(libgcc.strip()).parent}"
        self.unparsed_sources: list[Path] = []
        self.shared_inputs = [
            file
            for file in project_files
            if file.suffix in (".h", ".cuh", ".inc") or file.name in (".clang-tidy", "tidy.py")
        ]

    def get_standalone_flags(self, source: Path) -> list[str]:
        if (listed := source.with_name("compile_flags.txt")).exists():
            return listed.read_text().split()
        flags = ["-std=c++23", "-w", "-I.", "-Itest/programs", "-isystem", f"{self.cuda}/include"]
        flags += ["-isystem", f"{self.cuda}/include/cccl"]
        flags += ["-isystem", f"{self.cuda}/extras/CUPTI/include"]
        flags += ["-isystem", "/usr/include/x86_64-linux-gnu/mpi"]
        if source.suffix == ".cu":
            flags[0] = "-std=c++17"
            flags += ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={self.cuda}"]
        return flags[1:] if source.suffix == ".c" else flags

    def plan_units(self, sources: list[Path]) -> list[Unit]:
        """Returns the units that hold any of `sources`, the largest first."""
        remaining = {source.resolve() for source in sources}
        units = []
        for entry in json.loads((BUILD / "compile_commands.json").read_bytes()):
            members = [Path(entry["file"])]
            if members[0].parent.name == "Unity":
                members = [*map(Path, re.findall(r'#include "(.*)"', members[0].read_text()))]
            if not remaining.isdisjoint(member.resolve() for member in members):
                units.append(Unit(members, convert_gcc_command(entry["command"]), is_built=True))
                remaining -= {member.resolve() for member in members}
        units += [
            Unit([source], self.get_standalone_flags(source), is_built=False)
            for source in sources
            if source.resolve() in remaining
        ]
        return sorted(units, key=lambda unit: -len(unit.sources))

    def compute_digest(self, unit: Unit) -> str:
        """Covers every header that the unit could include: only src/ and tests include src/."""
        uses_compiler = unit.is_built and not unit.sources[0].is_relative_to(
            Path("runtime").resolve()
        )
        inputs = [file for file in self.shared_inputs if uses_compiler or file.parts[0] != "src"]
        digest = hashlib.sha256(repr(unit).encode())
        for file in unit.sources + inputs:
            digest.update(file.read_bytes())
        return digest.hexdigest()

    def run_on_concatenation(self, unit: Unit, concatenation: Path) -> str:
        """Some checks ignore included files, so the sources become the text of one main file."""
        texts = [source.read_text() for source in unit.sources]
        concatenation.write_text("".join(texts))
        locations = [
            f"{source}:{line + 1}"
            for source, text in zip(unit.sources, texts, strict=True)
            for line in range(text.count("\n"))
        ]
        flags = [*unit.flags, f"-iquote{unit.sources[0].parent}", self.gcc_flag]
        diagnostics = run_linter(
            "clang-tidy-22", "--quiet", "--config-file=.clang-tidy", concatenation, "--", *flags
        )
        concatenation.unlink()
        pattern = rf"\S*{concatenation.name}:(\d+)"
        return re.sub(pattern, lambda match: locations[int(match[1]) - 1], diagnostics)

    def check_unit(self, unit: Unit) -> str:
        stamp = WORK_DIRECTORY / self.compute_digest(unit)
        if stamp.exists():
            return ""
        WORK_DIRECTORY.mkdir(exist_ok=True)
        source = unit.sources[0]
        if len(unit.sources) > 1:
            diagnostics = self.run_on_concatenation(unit, stamp.with_suffix(".cpp"))
        else:
            flags = [*unit.flags, self.gcc_flag, "-Qunused-arguments"]
            diagnostics = run_linter("clang-tidy-22", "--quiet", source, "--", *flags)
        if not unit.is_built and source.parts[0] == "test" and PARSE_ERROR in diagnostics:
            self.unparsed_sources.append(source)
            return ""
        if not diagnostics:
            stamp.touch()
        return diagnostics
