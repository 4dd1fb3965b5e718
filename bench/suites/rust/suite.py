"""Launches of y = a*x + b*y from Rust, beside the same from C and beside rayon's par_chunks_mut."""

import math
from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, Target, format_count, within

WAYS = {"loop": "closure", "kernel": "kernel", "queue": "queued kernel"}
SIZES = [2**power for power in range(10, 26)]
QUICK_SIZES = [2**power for power in (10, 14, 16, 18, 20, 23)]


def beside_c(context: Context, way: str, floats: int) -> Case:
    return Case(
        f"{WAYS[way]} of {format_count(floats)}",
        Contender("cpudev", context.command("rust", way, floats)),
        [Contender("c", context.command("rust_in_c", way, floats))],
        [Metric(targets=[within(10, plus_ns=50, of="c")])],
    )


def beside_rayon(context: Context, floats: int) -> Case:
    # rayon runs a lone chunk on the caller's thread, so with chunks of a fixed size a short loop is
    # a serial one. That is shown, but the targets are about the two that use rayon's threads.
    share = math.ceil(floats / context.cpus)
    parallel = {"rayon_even": share, "rayon_fine": math.ceil(share / 8)}
    chunks = {**parallel, "rayon_32ki": 2**15}
    commands = {name: context.command("rust", "rayon", floats, n) for name, n in chunks.items()}
    factor = 3 if floats == 2**10 else 1
    target = Target(
        f"{factor}x the speed of rayon's threads",
        lambda peers: min(peers[name] for name in parallel) / factor,
    )
    return Case(
        f"rayon, {format_count(floats)}",
        Contender("cpudev", context.command("rust", "loop", floats)),
        [Contender(name, command) for name, command in commands.items()],
        [Metric(targets=[target])],
    )


def cases(context: Context) -> Iterator[Case]:
    for way in WAYS:
        for floats in (512, 2**18):
            yield beside_c(context, way, floats)
    for floats in QUICK_SIZES if context.quick else SIZES:
        yield beside_rayon(context, floats)
