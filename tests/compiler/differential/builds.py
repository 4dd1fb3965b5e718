"""The ways to build a source, each of which runs in a process of its own."""

import json
import os
import platform
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from launch import launches_in

# Only for a process that sleeps for ever. One that spins is ended by its processor time.
_TIMEOUT_SECONDS = 1200
_WIDTHS = {0: 14, 2: 1, 4: 2, 8: 2, 16: 2, 32: 1, 64: 1}
# Each but `native` caps the target, and so runs on any CPU.
INSTRUCTION_SETS = {
    "x86_64": ("x86-64", "x86-64-v2", "x86-64-v3", "native"),
    "aarch64": ("aarch64", "native"),
}.get(platform.machine(), ("native",))
_GENERIC = {"CPUDEV_SPECIALIZE": "never"}
# The library keeps no log of a specialized form. This stands in for the compiler, and leaves the
# remarks and the exit status beside itself, in a file that has the kernel's name.
_REMARKING_SCRIPT = """#!/bin/sh
case " $* " in *" --launch-shape "*) ;; *) exec {compiler} "$@" ;; esac
for word; do [ "$previous" = --kernel ] && log=${{0%/*}}/$word; previous=$word; done
{compiler} "$@" --remarks 2>"$log"
status=$?
echo "status $status" >>"$log"
exit $status
"""


@dataclass(frozen=True)
class Outcome:
    """A kernel's output, or else why there is none."""

    output: bytes = b""
    error: str = ""
    is_vectorized: bool = False
    # Of a specialized form.
    layout: str = ""

    def blames_source(self) -> bool:
        return bool(re.search(r":\d+:\d+: error|clCreateKernel", self.error))


class BuildFailed(Exception):
    pass


@dataclass(frozen=True)
class Build:
    name: str
    environment: Mapping[str, str] = field(default_factory=dict)
    options: str = ""
    wrapper: Sequence[str] = ()
    # Of processor time. Other runtimes compile a kernel when it is first launched.
    launch_seconds: int = 60
    # If there is one, it must compile a specialized form for each launch.
    specializer: Path | None = None

    def __str__(self) -> str:
        return f"{self.name} {self.options}".replace(" --remarks", "").strip()

    def run(self, source: str) -> list[Outcome]:
        """One outcome for each kernel. After a crash, the rest run from the runtime's cache."""
        names = [launch.name for launch in launches_in(source)]
        outcomes: list[Outcome] = []
        with TemporaryDirectory() as folder:
            path = Path(folder, "kernels.cl")
            path.write_text(source, encoding="utf-8")
            while len(outcomes) < len(names):
                reports, error = self._execute(path, len(outcomes))
                if not reports:
                    raise BuildFailed(error)
                for name, report in zip(names[len(outcomes) :], reports[1:]):
                    log = reports[0]["log"]
                    outcomes.append(self._outcome(name, report, log, path.with_name(name)))
                if error:
                    # A failure on the way out is laid to the last kernel.
                    outcomes[len(names) - 1 :] = []
                    outcomes.append(Outcome(error=error))
        return outcomes

    def _outcome(self, name: str, report: dict[str, str], log: str, remarks: Path) -> Outcome:
        error = report.get("error", "")
        if self.specializer:
            log = remarks.read_text(encoding="utf-8") if remarks.exists() else ""
            # The library hides such a failure, and runs the generic form.
            if not log.endswith("status 0\n"):
                error = f"no specialized form was compiled\n{log}"
        layout = re.search(f"kernel '{name}': has the layout (\\S+)", log)
        return Outcome(
            bytes.fromhex(report.get("output", "")),
            error,
            f"kernel '{name}': vectorized" in log,
            layout[1] if layout else "",
        )

    def _compiler_in(self, folder: Path) -> dict[str, str]:
        if not self.specializer:
            return {}
        script = folder / "cc"
        script.write_text(_REMARKING_SCRIPT.format(compiler=shlex.quote(str(self.specializer))))
        script.chmod(0o700)
        return {"CPUDEV_CC": str(script)}

    def _execute(self, path: Path, first: int) -> tuple[list[dict[str, str]], str]:
        script = Path(__file__).with_name("execute.py")
        arguments = [f"-w -cl-std=CL3.0 {self.options}", str(first), str(self.launch_seconds)]
        caches = dict.fromkeys(("POCL_CACHE_DIR", "CPUDEV_CACHE_DIR"), str(path.with_name("cache")))
        compiler = self._compiler_in(path.parent)
        try:
            process = subprocess.run(
                [*self.wrapper, sys.executable, "-BS", script, path, *arguments],
                env={**os.environ, **caches, **compiler, **self.environment},
                capture_output=True,
                text=True,
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return [], "it did not finish"
        reports = [json.loads(line) for line in process.stdout.splitlines() if line.startswith("{")]
        if process.returncode == -signal.SIGPROF:
            return reports, "it did not finish"
        error = f"it ended with status {process.returncode}\n{process.stderr}"
        return reports, error if process.returncode else ""


def reference(driver: Path) -> Build:
    """It has no vectorizer, merges and defers nothing, and draws nothing from overflow."""
    environment = {"OCL_ICD_VENDORS": str(driver), **_GENERIC}
    # With remarks, one run of the compiler builds all the kernels.
    return Build("reference", environment, "-cl-opt-disable --remarks", launch_seconds=10)


def ours(driver: Path, instruction_set: str, width: int) -> Build:
    """A width of zero is the compiler's choice."""
    ceiling = {} if instruction_set == "native" else {"CPUDEV_MAX_ISA": instruction_set}
    options = "--remarks" + (f" --width {width}" if width else "")
    environment = {"OCL_ICD_VENDORS": str(driver), **_GENERIC, **ceiling}
    return Build(instruction_set, environment, options, launch_seconds=3)


def specialized(generic: Build, compiler: Path, options: str) -> Build:
    """The same build, but on demand and for the shape of each launch."""
    return replace(
        generic,
        name=f"specialized for {generic.name}",
        environment={**generic.environment, "CPUDEV_SPECIALIZE": "always"},
        options=f"{generic.options.removeprefix('--remarks')} {options}".strip(),
        specializer=compiler,
    )


def width_for(key: str, batch: int) -> int:
    return Random(f"{key} {batch}").choices(list(_WIDTHS), list(_WIDTHS.values()))[0]


def pocl(icd: Path) -> Build:
    # Its other methods copy each kernel's code many times, and take far longer.
    return Build("PoCL", {"OCL_ICD_VENDORS": str(icd), "POCL_WORK_GROUP_METHOD": "loops"})
