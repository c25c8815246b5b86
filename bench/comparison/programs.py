"""The programs to measure, from a manifest or from source files."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path


class UsageError(Exception):
    """A mistake in the arguments or in a file that they name."""


@dataclass
class Program:
    """One `[[program]]` of a manifest. Paths start from `folder`."""

    name: str
    sources: list[str]
    group: str = "all"
    held_out: bool = False
    folder: str = "."
    flags: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)
    # Files that the program reads when it runs.
    inputs: list[str] = field(default_factory=list)
    # A run passes if it exits 0, and its output matches `expect` and does not match `reject`.
    expect: str = ""
    reject: str = ""

    def __post_init__(self) -> None:
        check_name(self.name)
        for key in ("sources", "flags", "args", "inputs"):
            value = getattr(self, key)
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                raise UsageError(f"'{key}' of {self.name} must be a list of strings")
        re.compile(self.expect)
        re.compile(self.reject)

    def workload(self) -> list[list[str]]:
        """What two measurements must share to be compared. The folder differs between machines."""
        return [self.sources, self.flags, self.args, self.inputs]

    def accepts(self, output: str) -> bool:
        rejected = self.reject and re.search(self.reject, output, re.MULTILINE)
        return not rejected and re.search(self.expect, output, re.MULTILINE) is not None


def check_name(name: str) -> None:
    """Names become folders."""
    if not re.fullmatch(r"\w[\w.+-]*", name):
        raise UsageError(f"'{name}' is no name: use letters, digits, '.', '+', '-' and '_'")


def read_manifest(path: Path) -> list[Program]:
    try:
        manifest = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        programs = [
            Program(**manifest.get("defaults", {}) | entry) for entry in manifest.get("program", [])
        ]
    except (ValueError, TypeError, re.error, UsageError) as error:
        raise UsageError(f"{path}: {error}") from error
    for program in programs:
        program.folder = str((path.parent / program.folder).resolve())
    return programs


def read_source(path: Path) -> Program:
    """A file is a program of its own, grouped by the name of its folder."""
    folder = path.resolve(strict=True).parent
    name = re.sub(r"^\W|[^\w.+-]", "_", path.stem)
    return Program(name, [f"./{path.name}"], group=folder.name, folder=str(folder))


def read_programs(paths: list[Path]) -> list[Program]:
    programs: dict[str, Program] = {}
    for path in paths:
        for program in read_manifest(path) if path.suffix == ".toml" else [read_source(path)]:
            if programs.setdefault(program.name, program) is not program:
                raise UsageError(f"two programs are named '{program.name}'")
    return list(programs.values())
