"""Statements in which a group's items work together. Each ends with a barrier."""

from generator.datatypes import UINT
from generator.expressions import Expressions, limited
from generator.indices import permutation
from generator.memory import atomic_update
from generator.scope import Scope, Variable

LOCAL_BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
_BOTH = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"


def _barrier_for(array: Variable) -> str:
    return _BOTH if array.name == "board" else LOCAL_BARRIER


def _combine(array: Variable, other: str) -> str:
    own = f"{array.name}[lid]"
    return (
        f"{own} = {limited(array.type, f'{own} + {other}')};"
        if array.type.is_float
        else f"{own} ^= {other};"
    )


def _between_barriers(array: Variable, before: str, write: str) -> str:
    return "\n  ".join(["{", before, _barrier_for(array), write, _barrier_for(array)]) + "\n}"


def fill(scope: Scope, arrays: list[Variable]) -> str:
    """Gives shared arrays their first values."""
    write = Expressions(scope, depth=1)
    stores = (f"{a.name}[lid] = {limited(a.type, write.value(a.type))};" for a in arrays)
    return "\n".join([*stores, _BOTH])


def barrier(_: Scope) -> str:
    return LOCAL_BARRIER


def exchange(scope: Scope) -> str:
    array, write = scope.pick(scope.shared), Expressions(scope)
    condition = write.condition() if scope.chance(0.4) else "1"
    value = limited(array.type, write.value(array.type))
    element = f"{array.name}[{permutation(scope, 'lid', array.length)}]"
    before = f"{array.type} t = {value}; bool writes = {condition};"
    return _between_barriers(array, before, f"if (writes) {element} = t;")


def count_atomically(scope: Scope) -> str:
    array, write = scope.pick([a for a in scope.shared if a.type == UINT]), Expressions(scope)
    before = f"uint t = {write.value(UINT)}, at = {write.index(array.length)};"
    return _between_barriers(array, before, atomic_update(scope, f"{array.name} + at", UINT, "t"))


def reduce_in_tree(scope: Scope) -> str:
    array, kind = scope.pick(scope.shared), scope.pick(("int", "uint", "size_t"))
    wait, add = _barrier_for(array), _combine(array, f"{array.name}[lid + s]")
    step = f"if (lid < s) {add}"
    loop = f"for ({kind} s = size / 2; s > 0; s >>= 1)"
    return scope.pick(
        (f"{wait}\n{loop} {{ {step} {wait} }}", f"{loop} {{ {wait} {step} }}\n{wait}")
    )


def scan(scope: Scope) -> str:
    array, kind = scope.pick(scope.shared), scope.pick(("int", "uint", "size_t"))
    read = f"{array.type} t = 0; if (lid >= s) t = {array.name}[lid - s];"
    body = _between_barriers(array, read, _combine(array, "t"))
    return f"for ({kind} s = 1; s < size; s *= 2) {body}"
