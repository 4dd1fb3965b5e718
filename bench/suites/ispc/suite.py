"""Six of the everyday kernels, beside the same work written in ISPC and built for its best target.

There is one of each kind: a divergent loop, transcendental functions, a stencil, a reduction,
integer hashing and sparse algebra. Both sides get the same data and pass the same check.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from driver.model import Case, Contender, Context, Goal
from driver.opencl import on
from driver.runtimes import OPENMP_ENVIRONMENT

GOALS = [Goal("mean", "ispc", 1.2)]

HERE = Path(__file__).parent


def cases(context: Context) -> Iterator[Case]:
    for kernel in sorted(source.stem for source in HERE.glob("kernels/*.ispc")):
        program = context.command("in_ispc", kernel, context.build_folder / "ispc" / kernel)
        command = [sys.executable, str(HERE / "best_target.py"), *program]
        yield Case(
            kernel,
            on("cpudev", context.command("kernels", kernel)),
            [Contender("ispc", command, OPENMP_ENVIRONMENT)],
            max_rounds=1 if context.quick else 3,
        )
