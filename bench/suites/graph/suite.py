"""Replaying a chain of 100 kernels of 512 floats, and waiting for it."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, Target, times_faster

KERNELS = 100
FLOATS = 512

BEATS_FLOW_GRAPH = Target(
    "faster than either flow graph", lambda peers: min(peers["tbb_flow"], peers["tbb_lightweight"])
)


def cases(context: Context) -> Iterator[Case]:
    def contender(name: str, program: str, way: str) -> Contender:
        return Contender(name, context.command(program, KERNELS, FLOATS, way))

    yield Case(
        "replay",
        contender("cpudev", "graph", "replay"),
        [
            contender("resubmit", "graph", "resubmit"),
            contender("tbb_flow", "flow_graph", "tasks"),
            contender("tbb_lightweight", "flow_graph", "lightweight"),
        ],
        [Metric(targets=[times_faster(2, than="resubmit"), BEATS_FLOW_GRAPH])],
    )
