"""The GoogleTest binary: a separate suite, because its tests are in the build directory."""

from pathlib import Path

import lit.formats

build = Path(lit_config.params.get("build", Path(__file__).resolve().parents[2] / "build"))

config.name = "warpcc-unit"
config.test_format = lit.formats.GoogleTest(".", "unit-tests")
config.test_source_root = config.test_exec_root = str(build.resolve() / "test" / "unit")
