"""The kernel being written, and what may be used at one place in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from random import Random
from typing import TypeVar

from generator.datatypes import LANES, SCALARS, Type
from launch import Launch

T = TypeVar("T")

# Well within the 1,024 bytes of arguments that every device takes.
_MAX_SCALARS = 64


@dataclass
class Block:
    """Any of the statements of `body` can be left out, and the kernel stays well defined."""

    head: str
    body: "list[str | Block]"
    tail: str = "}"

    def lines(self) -> Iterator[str]:
        yield from self.head.splitlines()
        indent = "  " if self.tail else ""
        for statement in self.body:
            lines = statement.splitlines() if isinstance(statement, str) else statement.lines()
            yield from (indent + line for line in lines)
        yield from self.tail.splitlines()


Statement = str | Block


@dataclass(frozen=True)
class Variable:
    """`uniform` promises one value in a whole group. Any other may well have one too."""

    name: str
    type: Type
    uniform: bool = False
    # Of an array.
    length: int = 0


@dataclass(frozen=True)
class Bounded:
    """An integer expression from zero to `most`."""

    text: str
    most: int
    uniform: bool = False


@dataclass(frozen=True)
class Helper:
    name: str
    result: Type
    parameter: Type
    has_barriers: bool
    # Of the arrays that it takes, if it is one of generator/subroutines.py.
    element: Type | None = None


@dataclass
class Draft:
    """What all the functions of one kernel share."""

    random: Random
    launch: Launch
    vector_share: float
    # The most that expressions and statements nest.
    expression_depth: int = 2
    statement_depth: int = 3
    # Zero for a kernel that uses no sub-group function.
    sub_group_size: int = 0
    has_group_functions: bool = False
    has_features: bool = False
    # What stands before the kernel and its helpers, at program scope.
    definitions: list[str] = field(default_factory=list)
    names: int = 0
    # The declarations of `launch.scalars`.
    parameters: list[str] = field(default_factory=list)

    @property
    def items(self) -> int:
        return prod(self.launch.global_size)

    @property
    def group_items(self) -> int:
        return prod(self.launch.local_size)

    @property
    def groups(self) -> int:
        sizes = zip(self.launch.global_size, self.launch.local_size)
        return prod(-(-whole // group) for whole, group in sizes)

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def output(self, element: Type, count: int) -> str:
        """A pointer to a part of the output that nothing else uses."""
        start = self.launch.output_bytes
        self.launch.output_bytes += -(-element.bytes * count // 128) * 128
        return f"((global {element} *)(out + {start}))"

    def state(self, words: int) -> str:
        """A pointer to atomic words that start at zero, and that nothing else uses."""
        start = self.launch.state_words
        self.launch.state_words += words
        return f"(state + {start})"


@dataclass
class Scope:
    draft: Draft
    # Whether a group's items all come here, or none does. Barriers need that.
    together: bool
    # Statements that leave this place. Where the items are together, all must take them alike.
    jumps: Sequence[str] = ()
    variables: list[Variable] = field(default_factory=list)
    # Arrays of one element for each item of the group. They are written only between two barriers,
    # with nothing else there, so that they can be read anywhere.
    shared: Sequence[Variable] = ()
    counters: Sequence[Bounded] = ()
    helpers: Sequence[Helper] = ()
    depth: int = 0
    in_helper: bool = False
    # An atomic would have the function inlined.
    allows_atomics: bool = True

    def inner(self, uniform: bool = True) -> "Scope":
        """A nested scope, which items enter by a condition that is uniform or not."""
        parts = self.together and not uniform
        return replace(
            self,
            together=self.together and uniform,
            jumps=() if parts else self.jumps,
            variables=list(self.variables),
            depth=self.depth + 1,
        )

    def argument_or_constant(self, kind: Type, value: int) -> str:
        draft = self.draft
        if self.in_helper or len(draft.parameters) == _MAX_SCALARS or self.chance(0.4):
            return kind.literal(value)
        name = draft.name("u")
        draft.parameters.append(f"{kind} {name}")
        draft.launch.scalars.append((kind.bytes, value))
        return name

    def chance(self, probability: float) -> bool:
        return self.draft.random.random() < probability

    def number(self, least: int, most: int) -> int:
        return self.draft.random.randint(least, most)

    def pick(self, options: Sequence[T]) -> T:
        return self.draft.random.choice(options)

    def pick_weighted(self, weights: Mapping[T, int]) -> T:
        return self.draft.random.choices(list(weights), list(weights.values()))[0]

    def one_of(self, *makers: Callable[[], T]) -> T:
        return self.pick(makers)()

    def any_type(self, lanes: int | None = None) -> Type:
        if lanes is None:
            lanes = self.pick(LANES) if self.chance(self.draft.vector_share) else 1
        return replace(self.pick(SCALARS), lanes=lanes)
