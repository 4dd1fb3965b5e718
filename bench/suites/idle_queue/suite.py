"""CPU time at 100 tiny commands a second on a queue, as a share of one core."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, at_most


def cases(context: Context) -> Iterator[Case]:
    for way in ("waited", "unattended"):
        yield Case(
            way,
            Contender("cpudev", context.command("sparse_commands", way)),
            metrics=[Metric("cpu", "%", [at_most(2, "%")])],
            max_rounds=3,
        )
