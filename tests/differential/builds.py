"""The ways to build a source, each of which runs in a process of its own."""

import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from launch import launches_in

_TIMEOUT_SECONDS = 120
_WIDTHS = (2, 4, 8, 16, 32, 64)
# Each caps the target, and so runs on any CPU.
_CEILINGS = {"x86_64": ("x86-64-v3", "x86-64-v2", "x86-64")}.get(platform.machine(), ("aarch64",))


@dataclass(frozen=True)
class Outcome:
    """Each kernel's output, or else why there is none."""

    outputs: Mapping[str, bytes] = field(default_factory=dict)
    log: str = ""
    error: str = ""

    def is_vectorized(self, kernel: str) -> bool:
        return f"kernel '{kernel}': vectorized" in self.log

    def blames_source(self) -> bool:
        return bool(re.search(r":\d+:\d+: error|clCreateKernel", self.error))


@dataclass(frozen=True)
class Build:
    name: str
    environment: Mapping[str, str] = field(default_factory=dict)
    options: str = ""
    wrapper: Sequence[str] = ()

    def run(self, source: str) -> Outcome:
        with TemporaryDirectory() as folder:
            path = Path(folder, "kernels.cl")
            path.write_text(source, encoding="utf-8")
            script = Path(__file__).with_name("execute.py")
            caches = {"POCL_CACHE_DIR": folder, "CPUDEV_CACHE_MB": "0"}
            try:
                process = subprocess.run(
                    [*self.wrapper, sys.executable, "-BS", script, path, f"-w {self.options}"],
                    env={**os.environ, **caches, **self.environment},
                    capture_output=True,
                    text=True,
                    timeout=_TIMEOUT_SECONDS + 5 * len(launches_in(source)),
                )
            except subprocess.TimeoutExpired:
                return Outcome(error="it did not finish")
        if process.returncode != 0:
            return Outcome(error=f"it ended with status {process.returncode}\n{process.stderr}")
        report = json.loads(process.stdout.splitlines()[-1])
        outputs = {name: bytes.fromhex(text) for name, text in report["outputs"].items()}
        return Outcome(outputs, report["log"])


def ours(driver: Path, options: str, ceiling: str | None = None) -> Build:
    settings = {"CPUDEV_MAX_ISA": ceiling} if ceiling else {}
    name = " ".join([*(f"{key}={value}" for key, value in settings.items()), options]).strip()
    return Build(name, {"OCL_ICD_VENDORS": str(driver), **settings}, options)


def variants(driver: Path, turn: int) -> list[Build]:
    """A width and a target other than the default. As `turn` rises, they go through every pair."""
    ceiling = _CEILINGS[turn % len(_CEILINGS)]
    widths = (None, *_WIDTHS)
    width = widths[turn % len(widths)]
    return [
        ours(driver, f"--width {_WIDTHS[(turn + 2) % len(_WIDTHS)]}"),
        ours(driver, f"--width {width}" if width else "", ceiling),
    ]


def pocl(icd: Path) -> Build:
    # Its other methods copy each kernel's code many times, and take far longer.
    return Build("PoCL", {"OCL_ICD_VENDORS": str(icd), "POCL_WORK_GROUP_METHOD": "loops"})
