"""Kernels that read and write images, beside Intel's runtime, PoCL and the same work on buffers."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from driver.model import Case, Context, Goal, Metric, within
from driver.opencl import on, on_peers

GOALS = [Goal("mean", "intel", 2), Goal("worst", "intel", 1)]

ON_BUFFERS = "on buffers"

FORMATS = {
    "blur": ["r8", "rgba8", "r32f", "rgba32f"],
    "blur_at_centres": ["r8", "rgba32f"],
    "enlarge": ["r8", "rgba8"],
    "smooth_volume": ["r32f"],
    "turn": ["rgba8", "rgba32f"],
}


def cases(context: Context) -> Iterator[Case]:
    for kernel, formats in FORMATS.items():
        for pixel in formats:
            command = context.command("images", kernel, pixel)
            peers = [replace(peer, optional=peer.name == "pocl") for peer in on_peers(command)]
            targets = []
            if (Path(__file__).parent / "on_buffers" / f"{kernel}.cl").exists():
                peers.append(replace(on("cpudev", [*command, "on_buffers"]), name=ON_BUFFERS))
                targets.append(within(30, of=ON_BUFFERS))
            rounds = 1 if context.quick else None
            metrics = [Metric(targets=targets)]
            yield Case(f"{kernel}_{pixel}", on("cpudev", command), peers, metrics, rounds)
