"""Functions that stay calls, and take private arrays and structs by pointer and by value."""

from generator.datatypes import Type
from generator.expressions import Expressions
from generator.memory import fields_of
from generator.scope import Scope, Variable

# The elements that a callee may use of an array.
WINDOW = 3


def parameters(scope: Scope, element: Type) -> str:
    """Declares them in the callee's scope. The two arrays may overlap."""
    if not scope.helpers and scope.chance(0.4):
        # A callee whose indices are all constant may get a copy of the part that it uses.
        scope.variables += [Variable(f"{name}[{i}]", element) for name in "ab" for i in (0, 2)]
    else:
        scope.variables += [Variable(name, element, length=WINDOW) for name in "ab"]
    scope.variables += [*fields_of("(*r)"), *fields_of("copy")]
    if not element.is_float and element.lanes != 3 and scope.chance(0.3):
        bytes_of_a = Variable("((uchar *)a)", Type("uchar"), length=WINDOW * element.bytes)
        scope.variables.append(bytes_of_a)
    return f"{element} *a, {element} *b, record *r, record copy"


def arguments(scope: Scope, element: Type) -> str:
    write = Expressions(scope, scope.chance(0.6), depth=0)
    arrays = [v for v in scope.variables if v.type == element and v.length >= WINDOW]
    records = [v.name.removesuffix(".tag") for v in scope.variables if v.name.endswith(".tag")]

    def window() -> str:
        array = scope.pick(arrays)
        spare = array.length - WINDOW
        return f"{array.name} + {write.index(spare + 1) if spare and scope.chance(0.5) else 0}"

    second = f"{write.condition()} ? {window()} : {window()}" if scope.chance(0.2) else window()
    return f"{window()}, {second}, &{scope.pick(records)}, {scope.pick(records)}"
