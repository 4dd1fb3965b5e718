"""Six kinds of launch on 1, 2, 4 and so on of the machine's CPUs, beside OpenMP and oneTBB."""

import os
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from driver.measure import Result
from driver.model import Case, Contender, Context, Metric, within
from driver.report import Verdict
from driver.runtimes import on

KINDS = ("tiny", "short", "compute", "memory", "uneven", "reduction")
PEERS = ("openmp", "tbb_auto", "tbb_static")

# Each kind's times on one thread, by contender.
_alone: dict[str, dict[str, float]] = {}


def cpus_in_order() -> list[int]:
    """One CPU of each core, a socket at a time, and then the cores' other hardware threads."""
    listing = subprocess.check_output(["lscpu", "--parse=SOCKET,CORE,CPU"], text=True)
    rows = [line.split(",") for line in listing.splitlines() if not line.startswith("#")]
    allowed = os.sched_getaffinity(0)
    taken: Counter[tuple[int, int]] = Counter()
    ranked = []
    for socket, core, cpu in ([int(field or 0) for field in row] for row in rows):
        if cpu in allowed:
            ranked.append((taken[socket, core], socket, core, cpu))
            taken[socket, core] += 1
    return [cpu for *_, cpu in sorted(ranked)]


def program(kind: str, threads: int, cpus: int) -> tuple[str | int, ...]:
    """Only `short` grows with the threads. The others' sizes suit the whole machine."""
    programs: dict[str, tuple[str | int, ...]] = {
        "tiny": ("launch", 512),
        "short": ("launch", 2**15 * threads),
        "compute": ("scaling", kind, 2**15 * cpus),
        "memory": ("scaling", kind, min(max(2**21 * cpus, 2**25), 2**28)),
        "uneven": ("scaling", kind, 2**7 * cpus),
        "reduction": ("reduce", min(2**17 * cpus, 2**26)),
    }
    return programs[kind]


def contender(runtime: str, context: Context, kind: str, cpus: Sequence[int]) -> Contender:
    name, *arguments = program(kind, len(cpus), context.cpus)
    built_as = "tbb" if (kind, runtime) == ("reduction", "tbb_auto") else runtime
    unconfined = on(built_as, context, str(name), *arguments)
    counts = dict.fromkeys(("CPUDEV_NUM_THREADS", "OMP_NUM_THREADS"), str(len(cpus)))
    return replace(
        unconfined,
        name=runtime,
        command=["taskset", "--cpu-list", ",".join(map(str, cpus)), *unconfined.command],
        environment={**unconfined.environment, **counts},
    )


def cases(context: Context) -> Iterator[Case]:
    cpus = cpus_in_order()
    counts = sorted({*(2**power for power in range(len(cpus).bit_length())), len(cpus)})
    for kind in KINDS:
        peers = [peer for peer in PEERS if (kind, peer) != ("reduction", "tbb_static")]
        for threads in counts:
            yield Case(
                f"{kind} on {threads}",
                contender("cpudev", context, kind, cpus[:threads]),
                [contender(peer, context, kind, cpus[:threads]) for peer in peers],
                [Metric(targets=[within(10, plus_ns=100)])],
                max_rounds=3 if kind == "memory" else None,
            )


def details(case: Case, result: Result) -> Counter[Verdict]:
    """Prints how much more work each runtime does in a given time than it does on one thread."""
    kind, _, threads = case.name.split()
    contenders = {"ours": result.ours, **result.peers}
    times = {name: series.median("time") for name, series in contenders.items()}
    if threads == "1":
        _alone[kind] = times
    elif kind in _alone:
        work = int(threads) if kind == "short" else 1
        gains = (f"{name} {work * _alone[kind][name] / time:.2f}x" for name, time in times.items())
        print(f"Speed-up of {case.name}: {', '.join(gains)}")
    return Counter()
