"""Contenders for an OpenCL program, which is the same on every runtime."""

from collections.abc import Sequence
from pathlib import Path

from driver.model import Contender

PEERS = ("intel", "pocl")


def on(runtime: str, command: Sequence[str]) -> Contender:
    """The command, with this runtime as its only platform."""
    return Contender(runtime, [str(Path(__file__).parents[1] / "opencl" / "on"), runtime, *command])


def on_peers(command: Sequence[str]) -> list[Contender]:
    return [on(runtime, command) for runtime in PEERS]
