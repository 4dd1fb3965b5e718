"""sample_dpnp.py COUNT [PYTEST-OPTION...]: runs that many of dpnp's own tests from each file.

The sample is always the same, so that the results on two devices can be compared.
"""

import importlib
import itertools
import operator
import random
import sys
from typing import Any

# Imported by name, since the type checker runs where it is not installed.
pytest = importlib.import_module("pytest")


class Sample:
    """A plugin for pytest."""

    def __init__(self, count: int) -> None:
        self._count = count

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        chosen = []
        for path, group in itertools.groupby(items, operator.attrgetter("path")):
            tests = list(group)
            chosen += random.Random(path.name).sample(tests, min(self._count, len(tests)))
        items[:] = chosen


if __name__ == "__main__":
    options = ["--pyargs", "dpnp.tests", "-p", "no:cacheprovider", *sys.argv[2:]]
    sys.exit(pytest.main(options, [Sample(int(sys.argv[1]))]))
