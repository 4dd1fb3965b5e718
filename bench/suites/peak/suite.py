"""What cpudev peak reports, beside a hand-written FMA loop and STREAM-style OpenMP loops."""

import sys
from collections.abc import Iterator
from pathlib import Path

from driver.model import Case, Contender, Context, Metric, times_faster
from driver.runtimes import OPENMP_ENVIRONMENT

# A multiple of what one step of fma.c does with any vector length.
OPERATIONS_PER_CPU = 3 * 2**27


def cases(context: Context) -> Iterator[Case]:
    def ours(amount: int, test: str, *options: str) -> Contender:
        adapter = Path(__file__).parent / "as_times.py"
        cpudev = context.build_folder / "peak" / "tools" / "cpudev" / "cpudev"
        command = [sys.executable, str(adapter), str(amount), str(cpudev), test, *options]
        return Contender("cpudev", command)

    def peer(name: str, *arguments: object) -> list[Contender]:
        return [Contender(name, context.command(f"peak_{name}", *arguments), OPENMP_ENVIRONMENT)]

    targets = [times_faster(0.95)]
    operations = OPERATIONS_PER_CPU * context.cpus
    for test in ("float", "double"):
        yield Case(
            test, ours(operations, test), peer("fma", test, operations), [Metric(targets=targets)]
        )

    mebibytes = 384 if context.quick else 768
    yield Case(
        "memory",
        ours(mebibytes * 2**20, "memory", f"--size={mebibytes}"),
        peer("stream", mebibytes * 2**20),
        [Metric(name, targets=targets) for name in ("read", "triad")],
        max_rounds=5,
    )
