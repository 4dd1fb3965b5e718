"""An empty command while tracing, beside the same without; and writing its records at the end."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, within


def cases(context: Context) -> Iterator[Case]:
    traced = {"CPUDEV_TRACE": str(context.build_folder / "bench" / "trace.json")}
    for way in ("queued", "blocking"):
        command = context.command("traced", way)
        yield Case(
            way,
            Contender("cpudev", command, traced),
            [Contender("untraced", command)],
            [Metric(targets=[within(0, plus_ns=200)]), Metric("writing")],
        )
