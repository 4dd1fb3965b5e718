"""How to launch a generated kernel. It stands in a comment, so that a source is all one needs."""

import json
from dataclasses import asdict, dataclass

# The size of each of the three inputs.
INPUT_BYTES = 1 << 16

_MARK = "// launch "


@dataclass
class Launch:
    name: str
    global_size: list[int]
    local_size: list[int]
    offset: list[int]
    # Arguments, whose values the generator knows and the compiler does not.
    n: int
    m: int
    output_bytes: int = 0

    def as_comment(self) -> str:
        return _MARK + json.dumps(asdict(self))


def launches_in(source: str) -> list[Launch]:
    lines = (line for line in source.splitlines() if line.startswith(_MARK))
    return [Launch(**json.loads(line.removeprefix(_MARK))) for line in lines]
