"""The ways to build a source, each of which runs in a process of its own."""

import json
import os
import platform
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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


@dataclass(frozen=True)
class Outcome:
    """A kernel's output, or else why there is none."""

    output: bytes = b""
    error: str = ""
    is_vectorized: bool = False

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
                    output = bytes.fromhex(report.get("output", ""))
                    is_vectorized = f"kernel '{name}': vectorized" in reports[0]["log"]
                    outcomes.append(Outcome(output, report.get("error", ""), is_vectorized))
                if error:
                    # A failure on the way out is laid to the last kernel.
                    outcomes[len(names) - 1 :] = []
                    outcomes.append(Outcome(error=error))
        return outcomes

    def _execute(self, path: Path, first: int) -> tuple[list[dict[str, str]], str]:
        script = Path(__file__).with_name("execute.py")
        arguments = [f"-w -cl-std=CL3.0 {self.options}", str(first), str(self.launch_seconds)]
        caches = dict.fromkeys(("POCL_CACHE_DIR", "CPUDEV_CACHE_DIR"), str(path.with_name("cache")))
        try:
            process = subprocess.run(
                [*self.wrapper, sys.executable, "-BS", script, path, *arguments],
                env={**os.environ, **caches, **self.environment},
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
    return Build(
        "reference", {"OCL_ICD_VENDORS": str(driver)}, "-cl-opt-disable", launch_seconds=10
    )


def ours(driver: Path, instruction_set: str, width: int) -> Build:
    """A width of zero is the compiler's choice."""
    ceiling = {} if instruction_set == "native" else {"CPUDEV_MAX_ISA": instruction_set}
    options = "--remarks" + (f" --width {width}" if width else "")
    return Build(
        instruction_set, {"OCL_ICD_VENDORS": str(driver), **ceiling}, options, launch_seconds=3
    )


def width_for(instruction_set: str, batch: int) -> int:
    return Random(f"{instruction_set} {batch}").choices(list(_WIDTHS), list(_WIDTHS.values()))[0]


def pocl(icd: Path) -> Build:
    # Its other methods copy each kernel's code many times, and take far longer.
    return Build("PoCL", {"OCL_ICD_VENDORS": str(icd), "POCL_WORK_GROUP_METHOD": "loops"})
