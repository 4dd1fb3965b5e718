"""A launch through the C++ header, beside the same launch through the C API."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, within

FLOATS = 64
WAYS = {
    "loop": "parallel_for",
    "kernel": "kernel of 4 arguments",
    "queued-loop": "queued parallel_for, and wait",
    "queued-kernel": "queued kernel, and wait",
}


def cases(context: Context) -> Iterator[Case]:
    for way, name in WAYS.items():
        yield Case(
            name,
            Contender("c++", context.command("from_cpp", way, "c++", FLOATS)),
            [Contender("c", context.command("from_cpp", way, "c", FLOATS))],
            [Metric(targets=[within(10, plus_ns=50, of="c")])],
        )
