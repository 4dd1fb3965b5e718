"""Checked mode, beside unchecked runs and Oclgrind."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from driver.model import Case, Contender, Context, Metric, times_faster, within
from driver.opencl import on

UNCHECKED = "unchecked"
OCLGRIND = "oclgrind"

# Barriers, a stencil, atomics and gathers. Their workloads can be made smaller.
INTERPRETED = ["scan", "convolution", "histogram", "spmv"]

# Our checks, Oclgrind's options for the same, and how many times as fast we must be.
MODES: list[tuple[str, list[str], int]] = [
    ("bounds", [], 1000),
    ("all", ["--data-races", "--uninitialized"], 100),
]


def cases(context: Context) -> Iterator[Case]:
    def ours(kernel: str, checks: str, program: str = "kernels") -> Contender:
        contender = on("cpudev", context.command(program, kernel))
        return replace(contender, environment={"CPUDEV_CHECK": checks})

    for source in sorted(Path(__file__).parents[1].glob("kernels/cl/*.cl")):
        kernel = source.stem
        unchecked = replace(ours(kernel, "0"), name=UNCHECKED)
        metrics = [Metric(targets=[within(200, of=UNCHECKED)])]
        rounds = 1 if context.quick else None
        yield Case(f"cost, {kernel}", ours(kernel, "bounds"), [unchecked], metrics, rounds)

    for checks, options, factor in MODES:
        for kernel in INTERPRETED:
            once = context.command("small_kernels", kernel, "once")
            peers = [Contender(OCLGRIND, [OCLGRIND, *options, *once])]
            metrics = [Metric(targets=[times_faster(factor, OCLGRIND)])]
            checked = ours(kernel, checks, "small_kernels")
            yield Case(f"{checks}, {kernel}", checked, peers, metrics, max_rounds=1)
