"""One blocking launch of y = a*x + b*y, by the number of floats."""

from collections.abc import Iterator

from driver.model import Case, Context, Metric, format_count, within
from driver.runtimes import all_peers, on

SIZES = [2**power for power in range(9, 26)]
QUICK_SIZES = [2**power for power in (9, 12, 13, 14, 15, 16, 17, 18, 20, 23)]


def cases(context: Context) -> Iterator[Case]:
    for floats in QUICK_SIZES if context.quick else SIZES:
        yield Case(
            format_count(floats),
            on("cpudev", context, "launch", floats),
            all_peers(context, "launch", floats),
            [Metric(targets=[within(10, plus_ns=100)])],
        )
