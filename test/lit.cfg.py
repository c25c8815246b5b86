"""The test suite. `test/run.py [PATH...]` runs it, or a part of it, against ./build."""

import ctypes
import importlib.util
import os
import re
import shutil
import site
import subprocess
from pathlib import Path

import lit.formats

source = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", source.parent / "build")).resolve()
settings = dict(re.findall(r"^(\w+):\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.M))
cuda = lit_config.params.get("cuda", settings["WARPCC_CUDA_PATH"])
warpcc = str(build / "bin" / "warpcc")
site.addsitedir(str(source / "harness"))


def has_gpu():
    """Asks the driver directly, so that a fault in warpcc cannot skip the GPU tests."""
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


config.name = "warpcc"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".cu", ".ll", ".test"]
config.excludes = ["Inputs", "fuzz", "generators", "harness"]
config.test_source_root = str(source)
config.test_exec_root = str(build / "test")
config.warpcc = warpcc

config.substitutions += [
    ("%with-fake-gpu", f"env LD_LIBRARY_PATH={build}/test/fake-gpu"),
    ("%fake-gpu", f"{build}/test/fake-gpu"),
    ("%warpcc-opt", f"{build}/test/warpcc-opt"),
    ("%warpcc", warpcc),
    ("%resources", str(build / "lib" / "warpcc")),
    ("%cuda", cuda),
    ("%generators", str(source / "generators")),
    ("%root", str(source.parent)),
    ("%python", "python3"),
]
wheel_tools = source.parent.glob("build/venv/lib/*/site-packages/nvidia/cu13/bin")
# FileCheck, not, count, split-file and clang++ come from LLVM.
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), "/usr/lib/llvm-22/bin", os.environ["PATH"], *map(str, wheel_tools)]
)
config.environment["XDG_CACHE_HOME"] = str(build / "test" / "cache")
config.environment["WARPCC_CACHE_BACKGROUND"] = "0"
if "cuda" in lit_config.params:
    config.environment["CUDA_HOME"] = cuda
if "flags" in lit_config.params:
    config.environment["NVCC_APPEND_FLAGS"] = lit_config.params["flags"]

config.available_features.add("gpu" if has_gpu() else "no-gpu")
if shutil.which("nvim") and shutil.which("clangd-22"):
    config.available_features.add("neovim")
if all(Path(cuda, "include", header).exists() for header in ("cublas_v2.h", "cufft.h")):
    config.available_features.add("math-libraries")
# Tests of other tools are skipped without them.
for tool in [
    "ccache",
    "clangd-22",
    "cmake",
    "cuda-gdb",
    "distccd",
    "meson",
    "mpicxx",
    "nvdisasm",
    "nvim",
]:
    if shutil.which(tool, path=config.environment["PATH"]):
        config.available_features.add(tool)
# Older versions of sccache cannot keep a server of the test's own on a socket file.
if shutil.which("sccache"):
    version = subprocess.check_output(["sccache", "--version"], text=True)
    if tuple(map(int, re.findall(r"\d+", version)[:2])) >= (0, 9):
        config.available_features.add("sccache")
# The distribution's own tools are the oldest that users may have.
for tool in ["cmake", "g++"]:
    if Path("/usr/bin", tool).exists():
        config.available_features.add(f"system-{tool}")
if re.search(r"release (12\.|13\.[01],)", subprocess.getoutput(f"{cuda}/bin/ptxas --version")):
    config.available_features.add("ptxas-before-13.2")
if importlib.util.find_spec("torch"):
    config.available_features.add("torch")
if settings.get("WARPCC_SANITIZE") == "ON":
    config.available_features.add("sanitized")
if (build / "venv/bin/auditwheel").exists():
    config.available_features.add("package-tools")
if Path(cuda, "bin", "nvcc").exists():
    config.available_features.add("nvcc")

# Without this, a missing tool would only skip its tests.
required_features = set(filter(None, lit_config.params.get("require", "").split(",")))
if missing_features := required_features - config.available_features:
    lit_config.fatal(f"required features are missing: {', '.join(sorted(missing_features))}")

# For a test that needs its program to run on any machine: nothing with a GPU, else --cpu.
config.substitutions.append(("%runnable", "" if "gpu" in config.available_features else "--cpu"))

# The same, where the GPU pipeline's result is what must run.
config.substitutions.append(
    ("%emulated", "" if "gpu" in config.available_features else "--emulate")
)

if lit_config.maxIndividualTestTimeIsSupported[0] and not lit_config.maxIndividualTestTime:
    lit_config.maxIndividualTestTime = 900 if "sanitized" in config.available_features else 300
