"""Everyday OpenCL kernels, beside Intel's runtime and PoCL."""

from collections.abc import Iterator
from pathlib import Path

from driver.model import Case, Context, Goal, Metric, times_faster
from driver.opencl import on, on_peers

GOALS = [Goal("mean", "intel", 1.5), Goal("mean", "pocl", 4), Goal("worst", "intel", 0.9)]

AS_FAST_AS_POCL = {"saxpy", "polynomial", "mandelbrot", "matmul_tiled", "sin_exp"}


def cases(context: Context) -> Iterator[Case]:
    for source in sorted(Path(__file__).parent.glob("cl/*.cl")):
        command = context.command("kernels", source.stem)
        targets = [times_faster(1, "pocl")] if source.stem in AS_FAST_AS_POCL else []
        metrics = [Metric(targets=targets)]
        rounds = 1 if context.quick else None
        yield Case(source.stem, on("cpudev", command), on_peers(command), metrics, rounds)
