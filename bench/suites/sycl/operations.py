"""operations.py NAME: times one operation of dpnp's, and checks its result against numpy's."""

import importlib
import os
import sys
import time
from collections.abc import Callable
from typing import Any

# Each takes the library and two matrices. dpnp hands most arithmetic on contiguous arrays of one
# shape to oneMKL, which does not use the device's compiler, so none of these is of that kind.
OPERATIONS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "maximum": lambda xp, a, b: xp.maximum(a, b),
    "broadcast": lambda xp, a, b: a * b[0] + b[:, :1],
    "logaddexp": lambda xp, a, b: xp.logaddexp(a, b),
    "sum_of_columns": lambda xp, a, b: a.sum(axis=0),
    "sum_of_rows": lambda xp, a, b: a.sum(axis=1),
    "cumsum": lambda xp, a, b: xp.cumsum(a),
    "sort": lambda xp, a, b: xp.sort(a[:128], axis=None),
    "mask": lambda xp, a, b: a[a > b],
    "transpose": lambda xp, a, b: xp.ascontiguousarray(a.T),
    "argmax": lambda xp, a, b: xp.argmax(a),
}

SHAPE = (1000, 2000)
FEWEST_SAMPLES = 3


def main() -> None:
    # Imported by name, since the suite and the type checker run where neither is installed.
    np, dpnp = map(importlib.import_module, ("numpy", "dpnp"))
    operation = OPERATIONS[sys.argv[1]]
    matrices = np.random.default_rng(1).uniform(0, 1, (2, *SHAPE))
    a, b = map(dpnp.array, matrices)

    def sample_for(seconds: float) -> list[int]:
        samples: list[int] = []
        while len(samples) < FEWEST_SAMPLES or sum(samples) < seconds * 1e9:
            start = time.perf_counter_ns()
            operation(dpnp, a, b)
            a.sycl_queue.wait()
            samples.append(time.perf_counter_ns() - start)
        return samples

    found = dpnp.asnumpy(operation(dpnp, a, b))
    np.testing.assert_allclose(found, operation(np, *matrices), rtol=1e-9)
    seconds = float(os.environ.get("BENCH_SECONDS", "0.1"))
    sample_for(seconds / 2)
    print("time", *sample_for(seconds))


if __name__ == "__main__":
    main()
