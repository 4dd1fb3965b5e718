"""Integer expressions whose value the generator works out for every work-item.

That is how it knows which items would overflow, and so which of them a guard must keep out.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from generator.datatypes import INT, Type

# The variables of one work-item, in one trip of any loop around it.
Row = dict[str, int]


class Undefined(Exception):
    """The item must not get here."""


@dataclass(frozen=True)
class Term:
    text: str
    type: Type
    value: Callable[[Row], int]


def _quotient(a: int, b: int) -> int:
    return abs(a) // b * (-1 if a < 0 else 1)


# Divisors are positive, and shift counts below the type's width.
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda a, b: a - b * _quotient(a, b),
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_TESTS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
COMPARISONS = tuple(_TESTS)
_FUNCTIONS: dict[str, Callable[[int, int], int]] = {
    "min": min,
    "max": max,
    "add_sat": operator.add,
    "sub_sat": operator.sub,
    "hadd": lambda a, b: (a + b) >> 1,
}
FUNCTIONS = tuple(_FUNCTIONS)


def variable(name: str, kind: Type) -> Term:
    return Term(name, kind, operator.itemgetter(name))


def constant(kind: Type, value: int) -> Term:
    return Term(kind.literal(value), kind, lambda _: value)


def cast(term: Term, kind: Type) -> Term:
    if term.type == kind:
        return term
    return Term(f"({kind}){term.text}", kind, lambda row: kind.wrap(term.value(row)))


def arithmetic(a: Term, symbol: str, b: Term) -> Term:
    """The operands and the result have one type. A narrow one is promoted to int on the way."""
    assert a.type == b.type
    kind, function = a.type if a.type.bytes >= 4 else INT, _OPERATORS[symbol]
    least, most = kind.least, kind.most

    def value(row: Row) -> int:
        result = function(a.value(row), b.value(row))
        if least <= result <= most:
            return result
        if kind.is_unsigned:
            return result & most
        raise Undefined

    return cast(Term(f"({a.text} {symbol} {b.text})", kind, value), a.type)


def call(name: str, a: Term, b: Term) -> Term:
    kind, function = a.type, _FUNCTIONS[name]
    text = f"{name}({a.text}, {b.text})"
    return Term(text, kind, lambda row: kind.clamp(function(a.value(row), b.value(row))))


def magnitude(a: Term) -> Term:
    def value(row: Row) -> int:
        # Runtimes disagree on whether the least signed value has one.
        if (result := abs(a.value(row))) > a.type.most:
            raise Undefined
        return result

    return Term(f"abs({a.text})", a.type.unsigned, value)


def compare(a: Term, symbol: str, b: Term) -> Term:
    assert a.type == b.type
    test = _TESTS[symbol]
    return Term(f"({a.text} {symbol} {b.text})", INT, lambda row: test(a.value(row), b.value(row)))


def both(a: Term, b: Term) -> Term:
    return Term(f"({a.text} && {b.text})", INT, lambda row: a.value(row) and b.value(row))


def choice(condition: Term, a: Term, b: Term) -> Term:
    text = f"({a.type})({condition.text} ? {a.text} : {b.text})"
    return Term(text, a.type, lambda row: (a if condition.value(row) else b).value(row))


def index_below(term: Term, limit: int) -> Term:
    def value(row: Row) -> int:
        if 0 <= (result := term.value(row)) < limit:
            return result
        raise Undefined

    return Term(term.text, term.type, value)


def is_defined(value: Callable[[Row], object], row: Row) -> bool:
    try:
        value(row)
    except Undefined:
        return False
    return True
