"""Replaying an OpenCL command buffer of 100 kernels of 512 work-items, and waiting for it."""

from collections.abc import Iterator, Sequence

from driver.model import Case, Context, Metric, times_faster
from driver.opencl import PEERS, on


def cases(context: Context) -> Iterator[Case]:
    def case(name: str, updates: int, field: str, peers: Sequence[str], factor: float) -> Case:
        command = context.command("opencl_replay", updates, field)
        contenders = [on(peer, command) for peer in peers]
        metric = Metric(targets=[times_faster(factor)])
        return Case(name, on("cpudev", command), contenders, [metric])

    yield case("replay", 0, "offset", PEERS, 5)
    yield case("after 1 new offset", 1, "offset", PEERS, 1)
    yield case("after 100 new offsets", 100, "offset", PEERS, 1)
    # PoCL 7.1 cannot update arguments.
    yield case("after 1 new argument", 1, "argument", ["intel"], 1)
    yield case("after 100 new arguments", 100, "argument", ["intel"], 1)
