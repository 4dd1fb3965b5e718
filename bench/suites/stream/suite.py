"""10,000 dependent launches of 512 floats, then one wait."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, times_faster
from driver.runtimes import OPENMP_ENVIRONMENT

LAUNCHES = 10_000
FLOATS = 512


def cases(context: Context) -> Iterator[Case]:
    regions = context.command("stream_regions", LAUNCHES, FLOATS)
    for order in ("in-order", "wait-lists"):
        yield Case(
            order,
            Contender("cpudev", context.command("stream", LAUNCHES, FLOATS, order)),
            [Contender("openmp", regions, OPENMP_ENVIRONMENT)],
            [Metric(targets=[times_faster(4, than="openmp")])],
        )
