"""What OpenCL costs before any work is done: listing, the first build, and an empty launch."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from driver.model import Case, Contender, Context, Metric, Target, at_most, times_faster, within
from driver.opencl import PEERS, on, on_peers


def first_build(
    context: Context, cache: str, kernel: str, time: Sequence[Target], memory: Sequence[Target]
) -> Case:
    """'build' is from source to result; 'with_start' adds loading the runtime, up to a queue."""
    wrapper = str(Path(__file__).with_name("with_cache"))
    command = [wrapper, cache, *context.command("opencl_first_build", kernel)]
    metrics = [
        Metric("build", "ns", time),
        Metric("with_start", "ns", time),
        Metric("memory", "bytes", memory),
    ]
    return Case(f"{kernel}, {cache} cache", on("cpudev", command), on_peers(command), metrics, 5)


def cases(context: Context) -> Iterator[Case]:
    for kernel in ("saxpy", "sin_exp"):
        cold = [times_faster(2, "pocl"), times_faster(1, "intel")]
        yield first_build(context, "cold", kernel, cold, [])
        yield first_build(context, "warm", kernel, [at_most(5e6, "ns")], [at_most(15e6, "bytes")])

    command = context.command("opencl_enqueue")
    yield Case(
        "enqueue and finish",
        on("cpudev", command),
        [*on_peers(command), Contender("C API", context.command("submit", "finish"))],
        [Metric(targets=[within(0, 300, of="C API"), *(times_faster(1, peer) for peer in PEERS)])],
    )

    command = context.command("opencl_listing")
    quarter = [Target("a quarter of the best peer's", lambda peers: min(peers.values()) / 4)]
    metrics = [Metric("time", "ns", quarter), Metric("memory", "bytes", quarter)]
    yield Case("clinfo -l", on("cpudev", command), on_peers(command), metrics)
