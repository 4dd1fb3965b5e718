"""What a suite is made of. In every metric, less is better."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

# A "rate" is measured in nanoseconds for each operation or byte, and shown as its inverse.
Unit = Literal["ns", "rate", "bytes", "%", "x"]

# Each peer's median, by name.
Medians = Mapping[str, float]


@dataclass(frozen=True)
class Context:
    """What a suite's `cases` function is given."""

    build_folder: Path
    cpus: int
    quick: bool

    def command(self, program: str, *arguments: object) -> list[str]:
        """The command line of a program that cpudev_add_benchmark built."""
        return [str(self.build_folder / "bench" / "bin" / program), *map(str, arguments)]


@dataclass(frozen=True)
class Contender:
    """A measuring program. It is started afresh in each round."""

    name: str
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    # The failure of an optional peer is reported, and the case goes on without it.
    optional: bool = False


@dataclass(frozen=True)
class Target:
    """The most that our median may be, given the peers'."""

    text: str
    limit: Callable[[Medians], float]


@dataclass(frozen=True)
class Metric:
    """One quantity that every contender of a case prints, and one row of the report."""

    name: str = "time"
    unit: Unit = "ns"
    targets: Sequence[Target] = ()


@dataclass(frozen=True)
class Case:
    """One piece of work, done by us and by each peer."""

    name: str
    ours: Contender
    peers: Sequence[Contender] = ()
    metrics: Sequence[Metric] = (Metric(),)
    # Fewer rounds, for slow work whose result hardly varies.
    max_rounds: int | None = None
    timeout_seconds: float = 300
    # Whether the case counts in the ratios that the suite's goals judge.
    in_goals: bool = True

    def without(self, peer: str | None) -> "Case":
        return replace(self, peers=[other for other in self.peers if other.name != peer])


@dataclass(frozen=True)
class Goal:
    """The least that a suite's geometric mean, or its worst case, may be, in a peer's speed."""

    of: Literal["mean", "worst"]
    peer: str
    least: float
    # The metric's position in each case.
    metric: int = 0


def _reference(peers: Medians, name: str | None) -> float:
    return min(peers.values()) if name is None else peers[name]


def within(percent: float, plus_ns: float = 0, of: str | None = None) -> Target:
    """No more than this above the named peer, or else the best one."""
    slack = f" + {format_value(plus_ns, 'ns')}" if plus_ns else ""
    return Target(
        f"within {percent:g}%{slack} of {of or 'the best peer'}",
        lambda peers: _reference(peers, of) * (1 + percent / 100) + plus_ns,
    )


def times_faster(factor: float, than: str | None = None) -> Target:
    """At least this many times the speed of the named peer, or else the best one."""
    return Target(
        f"{factor:g}x the speed of {than or 'the best peer'}",
        lambda peers: _reference(peers, than) / factor,
    )


def at_most(value: float, unit: Unit) -> Target:
    """A limit that does not depend on any peer."""
    return Target(f"at most {format_value(value, unit)}", lambda _: value)


_SCALES: Mapping[Unit, Sequence[tuple[float, str]]] = {
    "ns": [(1e9, " s"), (1e6, " ms"), (1e3, " us"), (1, " ns")],
    "bytes": [(2**30, " GiB"), (2**20, " MiB"), (2**10, " KiB"), (1, " B")],
    "rate": [(1e3, " T/s"), (1, " G/s")],
    "%": [(1, "%")],
    "x": [(1, "x")],
}


def format_value(value: float, unit: Unit) -> str:
    """About three significant digits, in the largest unit that fits."""
    if unit == "rate":
        value = 1 / value if value else math.inf
    scales = _SCALES[unit]
    scale, suffix = next((entry for entry in scales if value >= entry[0]), scales[-1])
    scaled = value / scale
    return f"{scaled:.0f}{suffix}" if scaled >= 100 else f"{round(scaled, 3):.3g}{suffix}"


def format_count(count: int) -> str:
    """512, 16 Ki, 32 Mi."""
    for scale, suffix in ((2**20, " Mi"), (2**10, " Ki")):
        if count >= scale and count % scale == 0:
            return f"{count // scale}{suffix}"
    return str(count)
