"""The blur example, beside its source under OpenMP, built for any CPU and for this one."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, times_faster
from driver.runtimes import OPENMP_ENVIRONMENT


def cases(context: Context) -> Iterator[Case]:
    for size in ((640, 480), (1920, 1080)):
        peers = [
            Contender(name, context.command(f"blur_{build}", *size), OPENMP_ENVIRONMENT)
            for name, build in (("openmp_baseline", "baseline"), ("openmp_native", "native"))
        ]
        yield Case(
            f"{size[0]} x {size[1]}",
            Contender("cpudev", context.command("blur_cpudev", *size)),
            peers,
            [Metric(targets=[times_faster(1.5, than="openmp_baseline")])],
        )
