"""The sizes, offsets, types and constants that a client compiles in from the C headers.

layout.py INCLUDE       prints them
layout.py INCLUDE OLD   fails unless they keep every promise of the file OLD, printed earlier
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ARCHITECTURES = ("x86_64", "aarch64", "i386")
HEADERS = "#include <cpudev/cpudev.h>\n"
# Promises to nobody, or ones that a release changes.
NOT_PROMISED = re.compile(r"_$|^CPUDEV_VERSION")


@dataclass(frozen=True)
class Fact:
    name: str
    expression: str
    type: str = ""


def clang(include: str, source: str, *options: str) -> str:
    command = ["clang-19", "-ffreestanding", "-I", include, *options, "-x", "c", "-"]
    return subprocess.run(
        command, input=HEADERS + source, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def declared_facts(include: str) -> Iterator[Fact]:
    tree = json.loads(clang(include, "", "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    fields: list[Any] = []
    for node in tree["inner"]:
        name, members = node.get("name", ""), node.get("inner", [])
        if node["kind"] == "EnumDecl":
            yield from (Fact(m["name"], m["name"]) for m in members if "name" in m)
        elif node["kind"] == "RecordDecl":
            # Its typedef comes next.
            fields = [member for member in members if member["kind"] == "FieldDecl"]
            continue
        elif node["kind"] == "TypedefDecl" and re.fullmatch(r"cpudev_.*[^_]", name):
            yield Fact(f"sizeof({name})", f"sizeof({name})", node["type"]["qualType"])
            yield Fact(f"alignof({name})", f"_Alignof({name})")
            if fields:
                sizes = " - ".join(f"sizeof((({name} *)0)->{field['name']})" for field in fields)
                yield Fact(f"padding({name})", f"sizeof({name}) - {sizes}")
            for field in fields:
                offset = f"offsetof({name}, {field['name']})"
                yield Fact(f"{name}.{field['name']}", offset, field["type"]["qualType"])
        fields = []


def defined_facts(include: str) -> Iterator[Fact]:
    macros = clang(include, "", "-E", "-dM")
    for name in sorted(re.findall(r"^#define (CPUDEV_\w+) \(?-?\d\w*\)?$", macros, re.MULTILINE)):
        if not re.match(r"CPUDEV_(ONE|ZERO)_", name):
            yield Fact(name, name)


def evaluate(include: str, facts: list[Fact], architecture: str) -> list[str]:
    source = "".join(f"long long fact{i} = {fact.expression};\n" for i, fact in enumerate(facts))
    code = clang(include, source, f"--target={architecture}-linux-gnu", "-S", "-emit-llvm", "-o-")
    return re.findall(r"^@fact\d+ = .*global i64 (-?\d+)", code, re.MULTILINE)


def describe(include: str) -> Iterator[str]:
    yield f"# A name, its value on {', '.join(ARCHITECTURES)} (once if the same), and its type."
    facts = [*declared_facts(include), *defined_facts(include)]
    facts = [fact for fact in facts if not NOT_PROMISED.search(fact.name)]
    columns = [evaluate(include, facts, architecture) for architecture in ARCHITECTURES]
    for fact, *values in zip(facts, *columns, strict=True):
        value = values[0] if len(set(values)) == 1 else "/".join(values)
        if not fact.name.startswith("padding("):
            yield f"{fact.name} {value} {fact.type}".rstrip()
        elif value != "0":
            sys.exit(f"{fact.name} is {value} bytes: make it a reserved field")


def by_name(lines: list[str]) -> dict[str, str]:
    return dict(line.split(" ", 1) for line in lines if not line.startswith("#"))


def numbers(description: str) -> list[int]:
    values = [int(value) for value in description.split()[0].split("/")]
    return values * (len(ARCHITECTURES) // len(values))


def broken_promises(old: dict[str, str], new: dict[str, str]) -> Iterator[str]:
    growing = {name.split(".")[0] for name in old if name.endswith(".struct_size")}
    for name, was in old.items():
        may_grow = name.removeprefix("sizeof(").removesuffix(")") in growing
        if name not in new:
            yield f"{name} is gone"
        elif new[name] != was and not may_grow:
            yield f"{name} was {was}, and is {new[name]}"
    for name in new.keys() - old.keys():
        struct, _, field = name.partition(".")
        if field and (size := old.get(f"sizeof({struct})")):
            is_past_end = all(o >= s for o, s in zip(numbers(new[name]), numbers(size)))
            if struct not in growing or not is_past_end:
                yield f"{name} is new, and not at the end of a struct that starts with its size"


def main(include: str, old: str | None = None) -> None:
    lines = list(describe(include))
    if old is None:
        print("\n".join(lines))
        return
    promised = by_name(Path(old).read_text().splitlines())
    if faults := list(broken_promises(promised, by_name(lines))):
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
