"""A blocking launch over rows whose costs differ widely, or over a few slow items among many."""

from collections.abc import Iterator

from driver.model import Case, Context, Metric, Target, within
from driver.runtimes import all_peers, on


def cases(context: Context) -> Iterator[Case]:
    scaling = Target(
        f"95% of ideal scaling to {context.cpus} CPUs",
        lambda peers: peers["serial"] / context.cpus / 0.95,
    )
    for shape in ("mandelbrot", "triangle"):
        yield Case(
            shape,
            on("cpudev", context, "uneven", shape),
            all_peers(context, "uneven", shape),
            [Metric(targets=[scaling])],
        )
    for layout in ("start", "middle", "end", "scattered", "moving"):
        yield Case(
            f"slow items: {layout}",
            on("cpudev", context, "skewed", layout),
            all_peers(context, "skewed", layout),
            [Metric(targets=[within(5, of="openmp")])],
        )
