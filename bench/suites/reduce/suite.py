"""A sum of floats, beside OpenMP's reduction, oneTBB's two and rayon's."""

import math
from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, format_count, times_faster, within
from driver.runtimes import on

SIZES = [2**power for power in range(9, 26)]
QUICK_SIZES = [2**power for power in (9, 12, 14, 16, 18, 20, 23)]


def cases(context: Context) -> Iterator[Case]:
    for floats in QUICK_SIZES if context.quick else SIZES:
        runtimes = ("openmp", "tbb", "tbb_deterministic")
        peers = [on(runtime, context, "reduce", floats) for runtime in runtimes]
        chunk = math.ceil(floats / context.cpus)
        peers.append(Contender("rayon", context.command("rust", "rayon_sum", floats, chunk)))
        targets = [within(10, plus_ns=100), times_faster(1, "tbb_deterministic")]
        ours = on("cpudev", context, "reduce", floats)
        yield Case(format_count(floats), ours, peers, [Metric(targets=targets)])
