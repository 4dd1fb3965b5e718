"""Kernels that use OpenCL C's optional features, beside Intel's runtime and PoCL."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from driver.model import Case, Context, Goal, Metric, times_faster
from driver.opencl import on, on_peers

GOALS = [Goal("mean", "intel", 2), Goal("worst", "intel", 1)]

BY_HAND = "by hand"


def cases(context: Context) -> Iterator[Case]:
    folder = Path(__file__).parent
    for source in sorted(folder.glob("cl/*.cl")):
        command = context.command("language", source.stem)
        # PoCL lacks some of the features.
        peers = [replace(peer, optional=peer.name == "pocl") for peer in on_peers(command)]
        targets = []
        if (folder / "by_hand" / source.name).exists():
            peers.append(replace(on("cpudev", [*command, "by_hand"]), name=BY_HAND))
            targets.append(times_faster(1, BY_HAND))
        rounds = 1 if context.quick else None
        yield Case(source.stem, on("cpudev", command), peers, [Metric(targets=targets)], rounds)
