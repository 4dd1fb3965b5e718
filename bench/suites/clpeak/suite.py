"""clpeak, unmodified, beside Intel's runtime and PoCL. Rates are of operations or bytes."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from driver.model import Case, Contender, Context, Metric, times_faster
from driver.opencl import on, on_peers
from driver.runtimes import OPENMP_ENVIRONMENT
from suites.clpeak.as_times import NAMES
from suites.peak.suite import OPERATIONS_PER_CPU

WIDTHS = ("", "2", "4", "8", "16")


def clpeak(*arguments: str) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name("as_times.py")), *arguments]


def case(name: str, option: str, metrics: Sequence[Metric], rounds: int = 1) -> Case:
    """clpeak repeats each test itself, for seconds on end, and has no option to shorten that."""
    return Case(name, on("cpudev", clpeak(option)), on_peers(clpeak(option)), metrics, rounds)


def rate(name: str, factor: float = 1) -> Metric:
    return Metric(name, "rate", [times_faster(factor)])


def cases(context: Context) -> Iterator[Case]:
    yield case("latency", "--kernel-latency", [Metric(targets=[times_faster(5)])], rounds=3)
    yield case("compute-sp", "--compute-sp", [rate(f"float{w}", 1 if w else 2) for w in WIDTHS])

    operations = OPERATIONS_PER_CPU * context.cpus
    yield Case(
        "best float width",
        on("cpudev", clpeak("--compute-sp", str(operations))),
        [Contender("fma", context.command("peak_fma", "float", operations), OPENMP_ENVIRONMENT)],
        [Metric(targets=[times_faster(0.8, "fma")])],
        max_rounds=1,
    )
    if context.quick:
        return

    for test, kind in (
        ("compute-dp", "double"),
        ("compute-integer", "int"),
        ("compute-intfast", "int"),
    ):
        yield case(test, f"--{test}", [rate(kind + width) for width in WIDTHS])
    yield case("bandwidth", "--global-bandwidth", [rate(f"float{width}") for width in WIDTHS])
    yield case("transfer", "--transfer-bandwidth", [rate(name) for name in NAMES.values()])
