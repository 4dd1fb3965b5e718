"""How to launch a generated kernel. It stands in a comment, so that a source is all one needs."""

import json
from dataclasses import dataclass, field

# The size of each input.
INPUT_BYTES = 1 << 16

# `state` is a buffer of words that start at zero. Their final values may depend on timing, and are
# not compared, but a kernel sets this one if it sees what the memory model forbids.
ALARM = 0
# Floating-point atomics meet in these, which are compared.
TOTALS = range(8, 48)
# A watched kernel adds to COUNTS, and then releases no more than it added to REPORTS.
COUNTS = range(64, 128)
REPORTS = range(128, 132)

_MARK = "// launch "


@dataclass
class Launch:
    name: str
    family: str
    global_size: list[int]
    local_size: list[int]
    offset: list[int]
    # Arguments, whose values the generator knows and the compiler does not.
    n: int
    m: int
    # The size and value of each further one.
    scalars: list[tuple[int, int]] = field(default_factory=list)
    output_bytes: int = 0
    state_words: int = REPORTS.stop
    # Whether the host reads `state` while the kernel runs.
    watched: bool = False
    # For `--layout`. If it is empty, the compiler chooses.
    layout: str = ""

    @property
    def has_partial_groups(self) -> bool:
        return any(whole % group for whole, group in zip(self.global_size, self.local_size))

    @property
    def has_shape(self) -> bool:
        """Whether the library can specialize a kernel for it."""
        ends = (first + size for first, size in zip(self.offset, self.global_size))
        return max(ends) < 1 << 31 and not self.has_partial_groups

    def as_comment(self) -> str:
        return _MARK + json.dumps(vars(self))


def launches_in(source: str) -> list[Launch]:
    lines = (line for line in source.splitlines() if line.startswith(_MARK))
    return [Launch(**json.loads(line.removeprefix(_MARK))) for line in lines]
