"""Expressions with one right value.

Integers wrap as unsigned ones. Floating-point values stay finite and small enough for an int, and
meet only operations that are correctly rounded.
"""

from dataclasses import dataclass, replace

from generator.datatypes import INT, INTEGERS, UINT, Type
from generator.exact import COMPARISONS
from generator.indices import counter, index_below
from generator.scope import Scope, Variable
from launch import INPUT_BYTES


def input_array(element: Type) -> str:
    source = {"float": "floats", "double": "doubles"}.get(element.scalar, "ints")
    return f"((global const {element} *){source})"


def limited(kind: Type, value: str) -> str:
    """Keeps a floating-point value from growing without end."""
    return f"clamp({value}, ({kind})-9999, ({kind})9999)" if kind.is_float else value


def converted(value: str, source: Type, kind: Type) -> str:
    if source == kind:
        return value
    # Not every value of the source fits the result.
    if source.is_float != kind.is_float:
        value = Type("int" if source.is_float else "short", kind.lanes).convert(value)
    return kind.convert(value)


def checksum(value: str, kind: Type) -> str:
    """Statements that fold every bit of a variable into h."""
    parts = [f"{value}.s{lane:x}" for lane in range(kind.lanes)] if kind.lanes > 1 else [value]
    bits = [f"as_{kind.element.unsigned}({part})" for part in parts]
    terms = [f"fold({b})" if kind.scalar_bytes == 8 else b for b in bits]
    return f"h = h * 31 + {' + '.join(f'{t} * {2 * i + 1}u' for i, t in enumerate(terms))};"


@dataclass(frozen=True)
class Expressions:
    """Writes expressions for a scope. With `uniform`, they have one value in a whole group."""

    scope: Scope
    uniform: bool = False
    depth: int = 2

    @property
    def _levels(self) -> int:
        return min(self.depth, self.scope.draft.expression_depth)

    def value(self, kind: Type) -> str:
        scope = self.scope
        if self._levels == 0 or scope.chance(0.2):
            return self._leaf(kind)
        deeper = replace(self, depth=self._levels - 1, uniform=self.uniform or scope.chance(0.1))
        arithmetic = deeper._floating if kind.is_float else deeper._integer
        makers = {arithmetic: 7, deeper._choice: 1, deeper._conversion: 1, deeper._lanes: 1}
        return scope.pick_weighted(makers)(kind)

    def condition(self) -> str:
        scope, deeper = self.scope, replace(self, depth=max(self._levels - 1, 0))
        if self._levels > 0 and scope.chance(0.3):
            first = replace(deeper, uniform=self.uniform or scope.chance(0.3)).condition()
            return f"({first} {scope.pick(('&&', '||'))} {deeper.condition()})"
        own, bound = counter(scope, self.uniform), counter(scope, True)
        kind, comparison = scope.any_type(), scope.pick(COMPARISONS)

        def compare_values() -> str:
            test = f"({deeper.value(kind)} {comparison} {deeper.value(kind)})"
            return f"({scope.pick(('any', 'all'))}{test})" if kind.lanes > 1 else test

        return scope.one_of(
            compare_values,
            lambda: f"({own.text} {comparison} {bound.text})",
            lambda: f"({own.text} {comparison} {scope.number(0, own.most)})",
            lambda: f"({self.index(64)} {comparison} {scope.number(0, 32)})",
            lambda: f"(({deeper.value(UINT)} & {scope.pick((1, 2, 3, 12))}) != 0)",
        )

    def index(self, limit: int) -> str:
        if self.scope.chance(0.15):
            return f"({replace(self, depth=0).value(UINT)} % {limit})"
        return index_below(self.scope, limit, self.uniform or self.scope.chance(0.15))

    def place(self, variable: Variable) -> str:
        """The variable, or an element of it."""
        if not variable.length:
            return variable.name
        fixed = self.scope.chance(0.2)
        index = self.scope.number(0, variable.length - 1) if fixed else self.index(variable.length)
        return f"{variable.name}[{index}]"

    def _leaf(self, kind: Type) -> str:
        scope = self.scope
        usable = [v for v in (*scope.variables, *scope.shared) if v.uniform or not self.uniform]
        usable = [v for v in usable if v.type.lanes in (1, kind.lanes) or kind.lanes == 1]
        if usable and scope.chance(0.6):
            alike = [v for v in usable if v.type == kind]
            return self._read(scope.pick(alike if alike and scope.chance(0.5) else usable), kind)
        return scope.pick((self._load, self._load, self._constant, self._id))(kind)

    def _read(self, variable: Variable, kind: Type) -> str:
        text, source = self.place(variable), variable.type
        if source.lanes == kind.lanes:
            return converted(text, source, kind)
        if source.lanes > 1:
            text += f".s{self.scope.number(0, source.lanes - 1):x}"
        return f"({kind})({converted(text, source.element, kind.element)})"

    def _load(self, kind: Type) -> str:
        index = self.index(INPUT_BYTES // kind.bytes)
        if kind.lanes == 3 or (kind.lanes > 1 and self.scope.chance(0.3)):
            return f"vload{kind.lanes}({index}, {input_array(kind.element)})"
        if kind == INT and self.scope.chance(0.3):
            return f"table[{self.index(8)}]"
        return f"{input_array(kind)}[{index}]"

    def _constant(self, kind: Type) -> str:
        scope = self.scope
        if kind.is_float:
            return f"({kind})({scope.number(-64, 64) / 8}f)"
        if scope.chance(0.4):
            limit = scope.pick(scope.pick((kind, scope.pick(INTEGERS))).limits)
            return f"({kind})({scope.argument_or_constant(kind.element, kind.wrap(limit))})"
        value = scope.pick((0, 1, 2, -1, scope.number(3, 100), scope.number(0, 2**31 - 1)))
        return f"({kind})(({kind.element}){value})" if kind.lanes > 1 else f"({kind}){value}"

    def _id(self, kind: Type) -> str:
        text = converted(f"(int){counter(self.scope, self.uniform).text}", INT, kind.element)
        return f"({kind})({text})" if kind.lanes > 1 else text

    def _choice(self, kind: Type) -> str:
        a, b = self.value(kind), self.value(kind)
        if kind.lanes > 1 and self.scope.chance(0.6):
            return f"select({a}, {b}, {self.value(kind)} < {self.value(kind)})"
        return f"({kind})({self.condition()} ? {a} : {b})"

    def _conversion(self, kind: Type) -> str:
        source = self.scope.any_type(kind.lanes)
        if not kind.is_float and not source.is_float and self.scope.chance(0.4):
            return f"convert_{kind}_sat({self.value(source)})"
        return converted(self.value(source), source, kind)

    def _lanes(self, kind: Type) -> str:
        scope = self.scope
        if not scope.draft.vector_share:
            return self.value(kind)
        if kind.lanes in (2, 3, 4) and scope.chance(0.5):
            return f"({kind})({', '.join(self._leaf(kind.element) for _ in range(kind.lanes))})"
        source = replace(kind, lanes=scope.pick((2, 4, 8)))
        lanes = "".join(f"{scope.number(0, source.lanes - 1)}" for _ in range(kind.lanes))
        return f"({self.value(source)}).s{lanes}"

    def _floating(self, kind: Type) -> str:
        a, b = self.value(kind), self.value(kind)
        forms = [
            f"({a} + {b})",
            f"({a} - {b})",
            limited(kind, f"{a} * {b}"),
            limited(kind, f"fma({a}, {b}, {self._leaf(kind)})"),
            f"{self.scope.pick(('fabs', 'floor', 'ceil', 'trunc', 'rint', '-'))}({a})",
            f"copysign({a}, {b})",
        ]
        if kind.scalar == "double":
            forms += [f"sqrt(fabs({a}))", f"({a} / (fabs({b}) + 1.0))"]
        return self.scope.pick(forms)

    def _integer(self, kind: Type) -> str:
        scope = self.scope
        a, b = self.value(kind), self.value(kind)
        # A narrow scalar would be promoted to int, and could overflow there.
        wide = UINT if kind.lanes == 1 and kind.bytes < 4 else kind.unsigned
        wrapping = [converted(operand, kind, wide) for operand in (a, b)]
        divide, low_bits = scope.pick("/%"), f"({b} & ({kind})63)"
        forms = [
            *(f"{wrapping[0]} {operator} {wrapping[1]}" for operator in ("+", "+", "-", "*", "<<")),
            f"{a} {scope.pick(('&', '|', '^', '^', '>>'))} {b}",
            f"{a} {divide} ({low_bits} + ({kind})1)",
            f"{a} {divide} ({kind}){scope.number(2, 100)}",
            f"{scope.pick(('min', 'max', 'rotate', 'add_sat', 'sub_sat', 'mul_hi'))}({a}, {b})",
            f"{scope.pick(('~', 'popcount', 'clz'))}({a})",
        ]
        if kind.lanes == 1:
            # The items that skip this division have a divisor that would trap.
            divisor = f"(({b} & 7) - {0 if kind.is_unsigned else 1})"
            forms.append(f"{divisor} > 0 ? {a} {divide} {divisor} : {a}")
        return kind.convert(scope.pick(forms))
