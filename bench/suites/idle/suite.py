"""CPU time with little or nothing to do, as a share of one core."""

from collections.abc import Iterator

from driver.model import Case, Context, Metric, at_most
from driver.runtimes import all_peers, on

# Going to sleep and waking up once costs the measuring thread some of this.
NO_CPU_TIME = at_most(0.1, "%")


def cases(context: Context) -> Iterator[Case]:
    for name, rate, target in (("idle", 0, NO_CPU_TIME), ("100 launches/s", 100, at_most(2, "%"))):
        yield Case(
            name,
            on("cpudev", context, "idle", rate),
            all_peers(context, "idle", rate),
            [Metric("cpu", "%", [target])],
            max_rounds=3,
        )
