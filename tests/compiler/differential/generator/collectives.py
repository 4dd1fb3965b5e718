"""Sub-group and work-group functions. They fold integers, for which no order changes the result."""

from generator.datatypes import INTEGERS, UINT
from generator.expressions import Expressions, checksum
from generator.scope import Scope

SUB_GROUP_SIZES = (4, 8, 16, 16, 32, 64)
_OPERATORS = ("add", "add", "mul", "min", "max", "and", "or", "xor")
_FOLDS = ("reduce", "scan_inclusive", "scan_exclusive")


def _fold(scope: Scope) -> str:
    kind, operator = scope.pick(INTEGERS), scope.pick(_OPERATORS)
    operand = f"({kind})({Expressions(scope, scope.chance(0.15)).value(kind)})"
    if scope.chance(0.2):
        call = f"sub_group_clustered_reduce_{operator}({operand}, {scope.pick((1, 2, 4))})"
    else:
        call = f"sub_group_non_uniform_{scope.pick(_FOLDS)}_{operator}({operand})"
    return checksum(call, kind)


def _vote(scope: Scope) -> str:
    condition = f"!!({Expressions(scope).condition()})"
    calls = (
        "sub_group_elect()",
        f"sub_group_non_uniform_any({condition})",
        f"sub_group_non_uniform_all({condition})",
        f"sub_group_ballot({condition}).x",
        f"sub_group_ballot_exclusive_scan(sub_group_ballot({condition}))",
        "get_sub_group_id() * 64 + get_sub_group_local_id()",
    )
    return checksum(f"(uint)({scope.pick(calls)})", UINT)


def _shuffle(scope: Scope) -> str:
    """The result counts only if its source is active."""
    kind, write = scope.any_type(1), Expressions(scope)
    source = scope.pick(("get_sub_group_local_id() ^ 1", write.index(64), str(scope.number(0, 3))))
    return (
        f"{{ uint from = (uint)({source}) % get_max_sub_group_size();\n"
        f"  {kind} got = sub_group_shuffle(({kind})({write.value(kind)}), from);\n"
        f"  if (sub_group_ballot_bit_extract(sub_group_ballot(1), from)) {checksum('got', kind)} }}"
    )


def _match(scope: Scope) -> str:
    """A loop that the items leave in sets, each of which has one key."""
    test = "key == sub_group_broadcast_first(key)"
    loop = scope.pick(
        (
            f"for (;;) if ({test}) {{ {_fold(scope)} break; }}",
            f"while (true) {{ if (!({test})) continue; {_fold(scope)} break; }}",
            f"for (bool done = false; !done;) if ({test}) {{ {_fold(scope)} done = true; }}",
        )
    )
    return f"{{ uint key = {Expressions(scope).index(4)};\n  {loop} }}"


def in_sub_group(scope: Scope) -> str:
    return scope.pick((_fold, _fold, _vote, _shuffle, _match))(scope)


def in_work_group(scope: Scope) -> str:
    kind = scope.pick([kind for kind in INTEGERS if kind.bytes >= 4])
    operand = f"({kind})({Expressions(scope).value(kind)})"
    if scope.chance(0.2):
        return checksum(f"work_group_broadcast({operand}, 0, 0, 0)", kind)
    return checksum(f"work_group_{scope.pick(_FOLDS)}_{scope.pick(_OPERATORS)}({operand})", kind)
