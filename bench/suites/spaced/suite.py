"""Launches 1 ms apart: the time of one, and all CPU time from one to the next."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, format_count
from driver.runtimes import OPENMP_ENVIRONMENT, all_peers, on


def cases(context: Context) -> Iterator[Case]:
    for floats in (2**10, 2**16, 2**18, 2**20):
        passive = Contender(
            "openmp_passive",
            context.command("spaced_openmp", floats),
            {**OPENMP_ENVIRONMENT, "OMP_WAIT_POLICY": "passive"},
        )
        yield Case(
            format_count(floats),
            on("cpudev", context, "spaced", floats),
            [*all_peers(context, "spaced", floats), passive],
            [Metric("time"), Metric("cpu")],
        )
