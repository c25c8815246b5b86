"""Builds one program, or runs it, and times that."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path

from .compilers import Compiler, find_warpcc
from .programs import Program, UsageError
from .results import Measurement

EXECUTABLE = "program"
LOG_CHARACTERS = 2000


@dataclass
class Outcome:
    status: int
    output: str
    wall: float
    cpu: float
    timed_out: bool

    def log(self, command: list[str]) -> str:
        return f"$ {shlex.join(command)}\n{self.output[-LOG_CHARACTERS:]}exit status {self.status}"


def execute(command: list[str], folder: Path, timeout: float) -> Outcome:
    """Runs a command. Its CPU time, and the timeout, take in the processes that it starts."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,
        )
        timer = threading.Timer(timeout, os.killpg, (process.pid, signal.SIGKILL))
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    return Outcome(process.returncode, text, wall, usage.ru_utime + usage.ru_stime, wall >= timeout)


def build(program: Program, compiler: Compiler, arch: str, to: Path, timeout: float) -> Measurement:
    """Leaves in `to` all that a run needs."""
    for name in [EXECUTABLE, *program.inputs]:
        (to / name).parent.mkdir(parents=True, exist_ok=True)
    for name in program.inputs:
        shutil.copy(Path(program.folder, name), to / name)
    command = compiler.command(program, arch, to / EXECUTABLE)
    outcome = execute(command, Path(program.folder), timeout)
    if outcome.status != 0:
        failure = "build timed out" if outcome.timed_out else "build failed"
        return Measurement(failure=failure, log=outcome.log(command))
    return Measurement(built=True, compile_wall=outcome.wall, compile_cpu=outcome.cpu)


def first_gpu() -> str:
    """What `warpcc devices` calls the GPU that programs will run on."""
    listing = subprocess.check_output([find_warpcc(), "devices"], text=True).splitlines()[0]
    if not listing.startswith("GPU 0: "):
        raise UsageError(listing)
    return listing.removeprefix("GPU 0: ")


class RunError(Exception):
    """Its arguments are a measurement's failure and log."""


@dataclass
class Runner:
    device: str
    repeat: int
    timeout: float
    measure_wall: bool
    # Set when several programs run at once.
    lock: Path | None

    def run(self, program: Program, folder: Path, built: Measurement) -> Measurement:
        """Keeps the best of the repeats, since disturbances only ever add time."""
        result = replace(built, failure="", log="", device=self.device)
        result.kernel_time, result.wall_time, result.kernels = None, None, []
        try:
            for _ in range(self.repeat):
                self.time_kernels(program, folder, result)
                if self.measure_wall:
                    # A run of its own, because the profiler slows start-up and launches.
                    wall = self.checked([], program, folder).wall
                    result.wall_time = min(wall, result.wall_time or wall)
        except RunError as error:
            result.failure, result.log = error.args
            result.kernel_time = result.wall_time = None
        return result

    def time_kernels(self, program: Program, folder: Path, result: Measurement) -> None:
        report = folder / "profile.json"
        lock = ["--lock", str(self.lock)] if self.lock else []
        self.checked(
            [find_warpcc(), "profile", "--json", "-o", str(report), *lock], program, folder
        )
        profile = json.loads(report.read_bytes())
        if profile["problems"] or not profile["kernels"]:
            raise RunError("not timed", "\n".join(profile["problems"]) or "no kernel ran")
        seconds = profile["total_ns"] / 1e9
        if result.kernel_time is None or seconds < result.kernel_time:
            result.kernel_time, result.kernels = seconds, profile["kernels"]

    def checked(self, prefix: list[str], program: Program, folder: Path) -> Outcome:
        command = [*prefix, str(folder / EXECUTABLE), *program.args]
        outcome = execute(command, folder, self.timeout)
        if outcome.timed_out:
            raise RunError("timed out", outcome.log(command))
        if outcome.status != 0 or not program.accepts(outcome.output):
            raise RunError("check failed", outcome.log(command))
        return outcome
