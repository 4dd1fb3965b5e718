"""Resident memory over many launches of 512 floats; growth counts from the first 1% on."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, at_most

# Over ten million launches, this is a tenth of a byte each.
FLAT = at_most(2**20, "bytes")


def cases(context: Context) -> Iterator[Case]:
    millions = 1 if context.quick else 10
    for way in ("blocking", "waited", "unwaited"):
        yield Case(
            f"{millions} M {way}",
            Contender("cpudev", context.command("footprint", way, millions * 10**6)),
            metrics=[Metric("growth", "bytes", [FLAT]), Metric("peak", "bytes"), Metric("time")],
            max_rounds=1,
        )
