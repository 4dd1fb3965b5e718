"""y = a*x + b*y from Go: an embedded kernel against the same launch from C, and against goroutines."""

from collections.abc import Iterator
from pathlib import Path

from driver.model import Case, Contender, Context, Metric, format_count, times_faster, within

STEM = Path(__file__).parent / "kernels" / "axpby"


def cases(context: Context) -> Iterator[Case]:
    def go(way: str, floats: int, name: str = "cpudev") -> Contender:
        return Contender(name, context.command("go_bench", way, floats))

    def plain_go(floats: int) -> list[Contender]:
        return [go(way, floats, way) for way in ("goroutines", "serial")]

    for way in ("blocking", "queued"):
        yield Case(
            f"{way} launch, 512",
            go(way, 512),
            [Contender("C", context.command("go_from_c", way, 512, STEM))],
            [Metric(targets=[within(0, plus_ns=500, of="C")])],
        )
    for floats in (2**14, 2**16) if context.quick else (2**12, 2**14, 2**16, 2**18):
        yield Case(
            f"kernel, {format_count(floats)}",
            go("blocking", floats),
            plain_go(floats),
            [Metric(targets=[times_faster(3, than="goroutines")])],
        )
        yield Case(f"Go function, {format_count(floats)}", go("function", floats), plain_go(floats))
