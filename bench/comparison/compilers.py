"""The compilers, and the command line that each gets for a program written for nvcc."""

import os
import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from .programs import Program, UsageError, check_name

# What Clang calls the nvcc flags that it spells differently.
CLANG_FLAGS = {
    "--use_fast_math": ["-fgpu-flush-denormals-to-zero", "-fgpu-approx-transcendentals"],
    "--expt-relaxed-constexpr": [],
    "--extended-lambda": [],
}
CLANG_FLAGS["-use_fast_math"] = CLANG_FLAGS["--use_fast_math"]


def find_warpcc() -> str:
    """This checkout's build if there is one, else the one on PATH."""
    built = Path(__file__).resolve().parents[2] / "build" / "bin" / "warpcc"
    return os.environ.get("WARPCC") or (str(built) if built.exists() else "warpcc")


@dataclass(frozen=True)
class Compiler:
    name: str
    executable: str
    flags: tuple[str, ...] = ()
    takes_nvcc_flags: bool = True

    def command(self, program: Program, arch: str, output: Path) -> list[str]:
        start = [self.executable, "-O3", *program.sources, "-o", str(output)]
        if self.takes_nvcc_flags:
            return [*start, f"-arch={arch}", *program.flags, *self.flags]
        toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
        return [
            *start,
            f"--cuda-gpu-arch={arch}",
            f"--cuda-path={toolkit}",
            f"-I{toolkit}/include",
            f"-I{toolkit}/include/cccl",
            *(flag for given in program.flags for flag in CLANG_FLAGS.get(given, [given])),
            *self.flags,
            f"-L{toolkit}/lib64",
            f"-Wl,--enable-new-dtags,-rpath,{toolkit}/lib64",
            "-lcudart",
        ]


def parse_compiler(text: str) -> Compiler:
    """Reads `nvcc`, or a configuration with more flags such as `generic=warpcc --no-variants`."""
    known = {
        "nvcc": Compiler("nvcc", "nvcc"),
        "nvcc-restrict": Compiler("nvcc-restrict", "nvcc", ("-restrict",)),
        "clang": Compiler("clang", "clang++-22", ("-w",), takes_nvcc_flags=False),
        "warpcc": Compiler("warpcc", find_warpcc()),
    }
    name, _, definition = text.partition("=")
    base, *flags = shlex.split(definition) or [name]
    check_name(name)
    if base not in known:
        raise UsageError(f"no compiler '{base}'; there are {', '.join(known)}")
    executable = shutil.which(known[base].executable)
    if not executable:
        raise UsageError(f"{known[base].executable} is not installed; choose others with -c")
    return replace(
        known[base],
        name=name,
        executable=str(Path(executable).absolute()),
        flags=(*known[base].flags, *flags),
    )
