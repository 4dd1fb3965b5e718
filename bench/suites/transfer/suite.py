"""A blocking copy or fill, beside one call of the C library and one call for each thread."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, format_value, within
from driver.runtimes import OPENMP_ENVIRONMENT

SIZES = [2**power for power in range(12, 30)]
QUICK_SIZES = [2**power for power in (12, 16, 18, 20, 23, 26)]


def cases(context: Context) -> Iterator[Case]:
    for work in ("copy", "fill"):
        for size in QUICK_SIZES if context.quick else SIZES:
            ours, libc, split = (
                context.command("transfer", work, name, size)
                for name in ("cpudev", "libc", "split")
            )
            yield Case(
                f"{work} {format_value(size, 'bytes')}",
                Contender("cpudev", ours),
                [Contender("libc", libc), Contender("split", split, OPENMP_ENVIRONMENT)],
                [Metric(targets=[within(0)])],
            )
