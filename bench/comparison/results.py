"""What has been measured. One JSON file holds it, and each step adds to that file."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .programs import Program, UsageError

FILE_NAME = "results.json"


@dataclass
class Measurement:
    """One program under one compiler. Times are in seconds, and None until measured."""

    built: bool = False
    # Empty, or a word or two such as "check failed". `log` then has the details.
    failure: str = ""
    log: str = ""
    compile_wall: float | None = None
    compile_cpu: float | None = None
    kernel_time: float | None = None
    wall_time: float | None = None
    # The GPU, and the kernels as `warpcc profile --json` lists them.
    device: str = ""
    kernels: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Results:
    programs: dict[str, Program] = field(default_factory=dict)
    # By compiler, then by program.
    measurements: dict[str, dict[str, Measurement]] = field(default_factory=dict)

    def load(self, path: Path) -> None:
        """Adds a results file, or that of a folder. Its entries replace those of the same name."""
        path = path / FILE_NAME if path.is_dir() else path
        try:
            data = json.loads(path.read_bytes())
            for entry in data["programs"].values():
                self.define(Program(**entry))
            for compiler, entries in data["measurements"].items():
                for name, entry in entries.items():
                    self.record(compiler, name, Measurement(**entry))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UsageError(f"{path} is not a results file: {error}") from error

    def define(self, program: Program) -> None:
        """Forgets what was measured of an earlier program of this name that did other work."""
        if self.programs.get(program.name, program).workload() != program.workload():
            for entries in self.measurements.values():
                entries.pop(program.name, None)
        self.programs[program.name] = program

    def record(self, compiler: str, program: str, measurement: Measurement) -> None:
        self.measurements.setdefault(compiler, {})[program] = measurement

    def save(self, folder: Path) -> None:
        draft = folder / f"{FILE_NAME}.draft"
        draft.write_text(json.dumps(asdict(self), indent=1))
        draft.replace(folder / FILE_NAME)
