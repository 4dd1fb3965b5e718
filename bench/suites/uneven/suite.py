"""A blocking launch over 1024 rows whose costs differ widely."""

from collections.abc import Iterator

from driver.model import Case, Context, Metric, Target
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
