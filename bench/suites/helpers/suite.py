"""kernel.h helpers against the same loop by hand."""

from collections.abc import Iterator

from driver.model import Case, Contender, Context, Metric, within

# The kernel, then the launch's width and height, and a group's.
LAUNCHES = {
    "1-D, 2 Ki items": ("scale", 2**11, 1, 64, 1),
    "1-D, 32 Ki in groups of 1": ("scale", 2**15, 1, 1, 1),
    "1-D, 1 Mi items": ("scale", 2**20, 1, 256, 1),
    "2-D, 256 x 128": ("stencil", 256, 128, 16, 16),
    "barrier, groups of 64": ("reverse", 2**15, 1, 64, 1),
    "barrier, groups of 256": ("reverse", 2**15, 1, 256, 1),
}


def cases(context: Context) -> Iterator[Case]:
    for name, (kernel, *sizes) in LAUNCHES.items():
        yield Case(
            name,
            Contender("helpers", context.command("helpers", kernel, *sizes)),
            [Contender("by hand", context.command("helpers", f"{kernel}_by_hand", *sizes))],
            [Metric(targets=[within(3)])],
        )
