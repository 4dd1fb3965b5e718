"""The first answer, later queries, timestamps, and growth with the size of the machine."""

from collections.abc import Iterator, Mapping

from driver.model import Case, Contender, Context, Metric, at_most, within

WITHOUT_PLUGINS = {"HWLOC_PLUGINS_PATH": "/dev/null"}


def first_answer(context: Context, name: str, environment: Mapping[str, str]) -> Case:
    def start(library: str) -> Contender:
        program = context.command(f"discovery_answer_{library}")
        return Contender(library, context.command("discovery_start", *program), environment)

    metrics = [
        Metric("time", "ns", [at_most(5e6, "ns")]),
        Metric("memory", "bytes", [at_most(8e6, "bytes")]),
    ]
    return Case(name, start("cpudev"), [start("hwloc")], metrics)


def cases(context: Context) -> Iterator[Case]:
    def call(contender: str, name: str, device: str) -> Contender:
        return Contender(contender, context.command("discovery_calls", name, device))

    def growth(library: str) -> Contender:
        return Contender(library, context.command(f"discovery_growth_{library}"), WITHOUT_PLUGINS)

    yield first_answer(context, "first answer: compute units", {"BENCH_COMPUTE_UNITS": "1"})
    yield first_answer(context, "first answer: topology", WITHOUT_PLUGINS)
    yield first_answer(context, "first answer: topology, with any hwloc plug-ins", {})

    for device in ("root", "sub-device"):
        for name in ("number", "width", "string", "list"):
            quick = Metric(targets=[at_most(30, "ns")])
            yield Case(f"{name} query, {device}", call("cpudev", name, device), metrics=[quick])
        yield Case(
            f"timestamp, {device}",
            call("cpudev", "timestamp", device),
            [call("clock_gettime", "clock_gettime", device)],
            [Metric(targets=[within(50)])],
        )

    yield Case(
        "200 to 2000 CPUs, split singly",
        growth("cpudev"),
        [growth("hwloc")],
        [Metric("growth", "x", [within(0)]), Metric("time")],
    )
