"""SYCL kernels and dpnp's operations, beside Intel's runtime."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from driver.model import Case, Contender, Context, Goal, Metric, times_faster
from suites.sycl.operations import OPERATIONS

GOALS = [Goal("mean", "intel", 2), Goal("worst", "intel", 0.9)]

KERNELS = (
    *("saxpy", "dot_product", "naive_product", "tiled_product", "stencil"),
    *("n_body", "black_scholes", "histogram", "group_scan", "onedpl_sort"),
)

FOLDER = Path(__file__).parent


def on(runtime: str, command: Sequence[str]) -> Contender:
    return Contender(runtime, [str(FOLDER / "on"), runtime, *command])


def work(context: Context, name: str, command: Sequence[str]) -> Case:
    rounds = 1 if context.quick else None
    return Case(name, on("cpudev", command), [on("intel", command)], max_rounds=rounds)


def overhead(name: str, command: Sequence[str], speed: float) -> Case:
    metrics = [Metric(targets=[times_faster(speed, "intel")])]
    return Case(name, on("cpudev", command), [on("intel", command)], metrics, in_goals=False)


def cases(context: Context) -> Iterator[Case]:
    for kernel in KERNELS:
        yield work(context, kernel, context.command("sycl_kernels", kernel))
    for operation in OPERATIONS:
        yield work(context, f"dpnp {operation}", ["dpnp", str(FOLDER / "operations.py"), operation])
    yield overhead("submit and wait", context.command("sycl_kernels", "submit_and_wait"), 1)
    warm = [str(FOLDER.parent / "overheads" / "with_cache"), "warm"]
    yield overhead("second run", [*warm, *context.command("sycl_first_result")], 5)
