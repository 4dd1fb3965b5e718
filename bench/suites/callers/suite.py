"""16 threads launching at once, beside 2: the time that passes for each completed launch."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, Target, format_count

NO_LOSS = Target("no lower throughput than with 2 threads", lambda peers: peers["2 threads"])


def cases(context: Context) -> Iterator[Case]:
    for way in ("blocking", "queued"):
        for floats in (512, 2**16):
            yield Case(
                f"{way}, {format_count(floats)}",
                Contender("16 threads", context.command("callers", 16, floats, way)),
                [Contender("2 threads", context.command("callers", 2, floats, way))],
                [Metric(targets=[NO_LOSS])],
            )
