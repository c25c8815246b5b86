"""A lit format for self-checking programs: each is built and run once per target.

Exit status 0 is a pass. A program's opening comment may hold these lines:

    // flags: -arch=sm_90 Inputs/other.cu    more arguments, with paths from the program's directory
    // targets: gpu emulate                  the targets that it is for (default: all)
    // on purpose: failed-call race:scan     findings that --check is to overlook, and where
    // reports: bad-pointer:store            all that --check is to report, in order

--check drops a bad access and goes on, so a program that needs one to fault cannot pass under it.
Such a program is judged by its reports there.

Each pair is a test of its own, named like `programs/math/sqrt.cu/gpu`. A program for `cpu` runs
on both engines, and with and without AVX-512.
"""

import re
import shlex
import subprocess
from pathlib import Path

import lit.formats
import lit.Test
from directives import directive

TARGET_FLAGS = {"gpu": [], "cpu": ["--cpu"], "emulate": ["--emulate"], "check": ["--check"]}
BUILD_SECONDS = 180
RUN_SECONDS = 60


def reports_in(output):
    """The kind and the function of each report of --check."""
    found = re.findall(r"^warpcc: ([a-z-]+): .*\n.*\n.* in (\S+)$", output.decode(), re.MULTILINE)
    return [f"{kind}:{function}" for kind, function in found]


def failure_of(command, directory, environment, seconds, reports=None):
    """Runs a command and returns its failure as a lit result, or None."""
    try:
        done = subprocess.run(
            command,
            cwd=directory,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=seconds,
        )
        # A program with reports must exit, not be killed, and with a failure.
        if (
            done.returncode > 0 and reports_in(done.stdout) == reports
            if reports
            else done.returncode == 0
        ):
            return None
        code, output, ending = lit.Test.FAIL, done.stdout, f"exit status {done.returncode}"
    except subprocess.TimeoutExpired as expired:
        code, output, ending = lit.Test.TIMEOUT, expired.stdout or b"", f"over {seconds} seconds"
    shown = f"cd {shlex.quote(str(directory))} && {shlex.join(command)}"
    return lit.Test.Result(code, f"{shown}\n{output.decode(errors='replace')}{ending}\n")


def write_suppressions(source, program):
    rules = [word.partition(":") for word in directive(source, "on purpose")]
    path = program.with_suffix(".suppressions")
    path.write_text("version 1\n" + "".join(f"{kind} {at or '*'}\n" for kind, _, at in rules))
    return str(path)


class WholeProgram(lit.formats.FileBasedTest):
    def getTestsForPath(self, suite, path, lit_config, config):
        for found in super().getTestsForPath(suite, path, lit_config, config):
            for target in directive(Path(found.getSourcePath()), "targets") or TARGET_FLAGS:
                yield lit.Test.Test(suite, (*path, target), config)

    def execute(self, test, lit_config):
        config = test.config
        source, target = Path(test.getSourcePath()).parent, test.path_in_suite[-1]
        if target not in TARGET_FLAGS:
            return lit.Test.Result(lit.Test.UNRESOLVED, f"no target is named '{target}'")
        program = Path(test.getExecPath())
        program.parent.mkdir(parents=True, exist_ok=True)
        build = [config.warpcc, *TARGET_FLAGS[target], f"-I{Path(test.suite.source_root)}/programs"]
        build += [source.name, *directive(source, "flags"), "-o", str(program)]
        if failure := failure_of(build, source.parent, config.environment, BUILD_SECONDS):
            return failure
        if target == "gpu" and "gpu" not in config.available_features:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "built, but there is no GPU to run it")
        environment = dict(config.environment)
        if target == "check":
            environment["WARPCC_CHECK_SUPPRESSIONS"] = write_suppressions(source, program)
        reports = directive(source, "reports") if target == "check" else None
        failure = failure_of([str(program)], program.parent, environment, RUN_SECONDS, reports)
        for engine in ["reference", "avx2"] if target == "cpu" else []:
            again = ["env", f"WARPCC_CPU_ENGINE={engine}", str(program)]
            failure = failure or failure_of(again, program.parent, environment, RUN_SECONDS)
        return failure or lit.Test.Result(lit.Test.PASS)
