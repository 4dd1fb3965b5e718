"""Sums the timing layer's log for each kernel, and prints it in the benchmarks' protocol."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable

KERNELS, BUILDS = "kernels", "builds"

# The row for programs that were built and never launched.
UNUSED = "(unused)"


def sum_log(lines: Iterable[str], clock: str) -> dict[str, Counter[str]]:
    """The nanoseconds of running and of building, for each kernel of each step.

    The kernels that were launched from a program share its build equally.
    """
    totals: dict[str, Counter[str]] = {KERNELS: Counter(), BUILDS: Counter()}
    # A source is known by its step too, since a step may be a process, which counts from one.
    shared: Counter[tuple[str, str]] = Counter()
    own: Counter[tuple[str, str, str]] = Counter()
    launched: dict[tuple[str, str], set[str]] = defaultdict(set)
    step = "start"
    for kind, *fields in map(str.split, lines):
        if kind == "step":
            step = fields[0]
            continue
        wall, cpu, source, *rest = fields
        nanoseconds = int({"wall": wall, "cpu": cpu}[clock])
        if kind == "build":
            shared[step, source] += nanoseconds
        elif kind == "first":
            own[step, source, rest[0]] += nanoseconds
        else:
            launched[step, source].add(rest[0])
            totals[KERNELS][f"{step}:{rest[0]}"] += nanoseconds

    for (step, source, kernel), nanoseconds in own.items():
        if kernel in launched[step, source]:
            totals[BUILDS][f"{step}:{kernel}"] += nanoseconds
        else:
            shared[step, source] += nanoseconds
    for (step, source), nanoseconds in shared.items():
        kernels = launched[step, source] or {UNUSED}
        for kernel in kernels:
            totals[BUILDS][f"{step}:{kernel}"] += nanoseconds // len(kernels)
    return totals


def main(clock: str) -> None:
    totals = sum_log(sys.stdin, clock)
    if not totals[KERNELS]:
        sys.exit("no launch was timed; the OpenCL loader must support OPENCL_LAYERS")
    for metric, by_kernel in totals.items():
        for kernel, nanoseconds in by_kernel.most_common():
            print(f"{metric}/{kernel} {nanoseconds}")
    for metric, by_kernel in totals.items():
        print(metric, by_kernel.total())


if __name__ == "__main__":
    main(sys.argv[1])
