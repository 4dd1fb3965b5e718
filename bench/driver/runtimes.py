"""Contenders for a program that was built once for each runtime in bench/runtimes."""

from driver.model import Contender, Context

# libgomp's threads spin, and so do best when each has a CPU of its own.
OPENMP_ENVIRONMENT = {"OMP_PROC_BIND": "true"}


def on(runtime: str, context: Context, program: str, *arguments: object) -> Contender:
    """The program as it runs on one runtime."""
    environment = OPENMP_ENVIRONMENT if runtime == "openmp" else {}
    return Contender(runtime, context.command(f"{program}_{runtime}", *arguments), environment)


def parallel_peers(context: Context, program: str, *arguments: object) -> list[Contender]:
    """The program on every other runtime that has threads."""
    runtimes = ("openmp", "tbb_auto", "tbb_static", "pthreadpool")
    return [on(runtime, context, program, *arguments) for runtime in runtimes]


def all_peers(context: Context, program: str, *arguments: object) -> list[Contender]:
    """The program as a serial loop, and on every other runtime."""
    serial = on("serial", context, program, *arguments)
    return [serial, *parallel_peers(context, program, *arguments)]
