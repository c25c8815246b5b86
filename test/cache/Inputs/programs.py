"""Compares the cached with the uncached object of the larger whole-program tests."""

import os
import sys
from pathlib import Path

from same import compare

tests = Path(__file__).resolve().parents[2]
sys.path.append(str(tests / "harness"))
from directives import directive  # noqa: E402

failed = False
for source in sorted((tests / "programs").glob("*/*.cu")):
    if source.parent.name == "semantics":
        continue
    os.chdir(source.parent)
    flags = [flag for flag in directive(source, "flags") if not Path(flag).is_file()]
    if "gpu" not in (directive(source, "targets") or ["gpu"]):
        flags.append("--cpu")
    else:
        # The object holds the PTX, so ptxas would only add time.
        flags = [flag.replace("-arch=sm_", "-arch=compute_") for flag in flags]
        if not any(flag.startswith("-arch=") for flag in flags):
            flags.append("-arch=compute_75")
    differing, messages, logged = compare(["-c", f"-I{tests}/programs", source.name, *flags])
    if differing or "hit: " not in logged:
        print(f"{source}: {differing or 'the cache was not used'}\n{messages}{logged}")
        failed = True
sys.exit(failed)
