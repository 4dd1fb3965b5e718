"""Which work-items reach a place, and conditions that keep out those which must not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby, product

from generator import exact
from generator.datatypes import INT, Type
from generator.exact import Row, Term
from generator.scope import Block, Scope, Statement
from launch import Launch

ITEM = Term("(int)item", INT, lambda row: row["item"])
# The same number, though no compiler can tell.
LOADED_ITEM = replace(ITEM, text="ramp[item]")


def rows_of(launch: Launch) -> list[Row]:
    """Every work-item, with its ids."""
    rows = []
    for item, position in enumerate(product(*map(range, reversed(launch.global_size)))):
        rows.append({"item": item})
        for axis, at in enumerate(reversed(position)):
            rows[-1][f"get_global_id({axis})"] = launch.offset[axis] + at
            rows[-1][f"get_local_id({axis})"] = at % launch.local_size[axis]
    return rows


@dataclass(frozen=True)
class Place:
    scope: Scope
    # All that come here, and perhaps some that do not.
    rows: list[Row]
    # The item at which values are made to meet a limit, so that its neighbours pass it.
    pivot: Row
    # Whether a barrier may stand here.
    together: bool
    # Statements by which any item may leave.
    exits: Sequence[str]
    in_loop: bool = False

    def with_rows(self, rows: list[Row]) -> "Place":
        stays = any(row is self.pivot for row in rows)
        pivot = self.pivot if stays else self.scope.pick((rows[0], rows[-1], self.scope.pick(rows)))
        return replace(self, rows=rows, pivot=pivot)

    def where(self, condition: Term) -> "Place":
        rows = [row for row in self.rows if condition.value(row)]
        return replace(self.with_rows(rows), together=False)

    def uniform(self, kind: Type, value: int) -> Term:
        """An argument or a constant."""
        term = exact.constant(kind, kind.wrap(value))
        return replace(term, text=self.scope.argument_or_constant(kind, kind.wrap(value)))

    def define(self, term: Term) -> Term:
        """A new variable, which the caller is to declare with this value."""
        name = self.scope.draft.name("e")
        for row in self.rows:
            row[name] = term.value(row)
        return exact.variable(name, term.type)

    def guard(
        self, operand: Term, value: Callable[[Row], object], key: Term | None = None
    ) -> Term | None:
        """A condition that some item meets, and for which `value` is defined.

        It tests `key` if that will do. It is None if no item needs keeping out. If none can be let
        in, this raises Undefined.
        """
        barred = [row for row in self.rows if not exact.is_defined(value, row)]
        if not barred:
            return None
        key = key or self.scope.pick((operand, ITEM, LOADED_ITEM, LOADED_ITEM))
        condition = self._range_without(key, barred) or self._range_without(operand, barred)
        if not condition:
            raise exact.Undefined
        if self.scope.chance(0.15):
            remainder = exact.arithmetic(LOADED_ITEM, "%", exact.constant(INT, 3))
            holed = exact.both(condition, exact.compare(remainder, "!=", exact.constant(INT, 1)))
            if any(map(holed.value, self.rows)):
                return holed
        return condition

    def _range_without(self, key: Term, barred: list[Row]) -> Term | None:
        bad, keys = set(map(key.value, barred)), sorted(set(map(key.value, self.rows)))
        runs = [list(run) for is_bad, run in groupby(keys, bad.__contains__) if not is_bad]
        if not runs:
            return None
        run, tests = self.scope.pick(runs), []
        for end, outermost, symbol, step in (
            (run[0], keys[0], ">", -1),
            (run[-1], keys[-1], "<", 1),
        ):
            if end != outermost:
                test, bound = self.scope.pick(((symbol, end + step), (f"{symbol}=", end)))
                tests.append(exact.compare(key, test, self.uniform(key.type, bound)))
        return reduce(exact.both, tests)

    def under(
        self, condition: Term | None, write: Callable[["Place"], list[Statement]]
    ) -> list[Statement]:
        """What `write` gives, for only the items that meet the condition."""
        if not condition:
            return write(self)
        scope, inner = self.scope, self.where(condition)
        if self.exits and scope.chance(0.3):
            return [
                Block(f"if (!{condition.text}) {{ {scope.pick(self.exits)} }}\n{{", write(inner))
            ]
        if scope.chance(0.15):
            t, trips = scope.draft.name("t"), self.uniform(INT, scope.number(1, 3))
            head = f"for (int {t} = 0; {t} < {condition.text} * {trips.text}; {t}++) {{"
            return [Block(head, write(replace(inner, in_loop=True)))]
        return [Block(f"if {condition.text} {{", write(inner))]
