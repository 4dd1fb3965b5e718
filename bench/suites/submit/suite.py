"""Submitting an empty kernel to a queue and waiting, beside an empty OpenMP region."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, times_faster
from driver.runtimes import OPENMP_ENVIRONMENT

WAYS = {"event": "wait for the event", "finish": "finish the queue", "profiling": "with profiling"}


def cases(context: Context) -> Iterator[Case]:
    for way, name in WAYS.items():
        yield Case(
            name,
            Contender("cpudev", context.command("submit", way)),
            [Contender("openmp", context.command("empty_region"), OPENMP_ENVIRONMENT)],
            [Metric(targets=[times_faster(2, than="openmp")])],
        )
