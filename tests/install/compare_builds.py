"""Fails if a CMake build and a Meson build, configured alike, differ in their tests, in what they
install or in their library, or if debian/ has fallen behind them.

It reads the plans of both, so only the two libraries need to have been built.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

# For each installed path, the file or folder that it is a copy of.
Plan = dict[Path, Path]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def introspect(build: Path, topic: str) -> Any:
    return json.loads((build / f"meson-info/intro-{topic}.json").read_text())


def cmake_installers(build: Path) -> Iterator[Any]:
    """The install rules, from CMake's file API."""
    replies = build / ".cmake/api/v1/reply"

    def read(name: str | Path) -> Any:
        return json.loads((replies / name).read_text())

    model = read(read(max(replies.glob("index-*.json")))["reply"]["codemodel-v2"]["jsonFile"])
    for directory in model["configurations"][0]["directories"]:
        yield from read(directory["jsonFile"])["installers"]


def cmake_plan(build: Path, prefix: Path) -> Plan:
    plan = {}
    for rule in cmake_installers(build):
        for path in rule.get("paths", []):  # A rule that runs code has none.
            source, name = (path, Path(path).name) if isinstance(path, str) else (path["from"], path["to"])
            base = build if rule["type"] == "target" else ROOT
            plan[prefix / rule["destination"] / name] = base / source
    return plan


def meson_plan(build: Path) -> Plan:
    return {Path(to): build / source for source, to in introspect(build, "installed").items()}


def differences(what: str, in_cmake: Iterable[object], in_meson: Iterable[object]) -> Iterator[str]:
    cmake, meson = set(map(str, in_cmake)), set(map(str, in_meson))
    if not cmake:
        yield f"CMake has no {what} at all"
    yield from (f"Only CMake has the {what} {each}" for each in sorted(cmake - meson))
    yield from (f"Only Meson has the {what} {each}" for each in sorted(meson - cmake))


def faults_of_contents(cmake: Plan, meson: Plan) -> Iterator[str]:
    """Compares the text files. What is yet to be built has no contents."""
    for path in sorted(cmake.keys() & meson.keys()):
        first, second = cmake[path], meson[path]
        if first.is_file() and second.is_file() and not path.name.startswith("libcpudev"):
            if first.read_bytes() != second.read_bytes():
                yield f"{path} differs: compare {first} with {second}"


def linkage(library: Path) -> list[str]:
    dynamic = output_of("readelf", "--dynamic", library)
    return re.findall(r"soname: \S+|NODELETE", dynamic)


def exports(library: Path) -> list[str]:
    return output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()


def faults_of_debian(paths: Iterable[Path], prefix: Path, version: str, library: Path) -> Iterator[str]:
    debian = ROOT / "debian"
    lines = [line for file in debian.glob("*.install") for line in file.read_text().splitlines()]
    # Debian ships no static library.
    patterns = [line.split()[0] for line in lines] + ["usr/lib/*/libcpudev.a"]
    for path in paths:
        name = str(path.relative_to(prefix))
        name = name if name.startswith("etc/") else f"usr/{name}"
        if not any(fnmatch(name, each) or fnmatch(name, f"{each}/*") for each in patterns):
            yield f"No debian/*.install takes {name}"

    if not (debian / "changelog").read_text().startswith(f"libcpudev ({version})"):
        yield f"debian/changelog does not start with version {version}"
    symbols = (debian / "libcpudev1.symbols").read_text()
    for symbol_version in {name.partition("@@")[2] for name in exports(library)} - {""}:
        if f"(symver){symbol_version} " not in symbols:
            yield f"debian/libcpudev1.symbols lacks {symbol_version}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("cmake", "meson", "cmake_library", "meson_library"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()

    options = {each["name"]: each["value"] for each in introspect(given.meson, "buildoptions")}
    prefix = Path(options["prefix"])
    version = introspect(given.meson, "projectinfo")["version"]
    cmake, meson = cmake_plan(given.cmake, prefix), meson_plan(given.meson)
    ctest = json.loads(output_of("ctest", "--test-dir", given.cmake, "--show-only=json-v1"))
    tests = [test["name"] for test in ctest["tests"]]

    faults = [
        *differences("test", tests, (test["name"] for test in introspect(given.meson, "tests"))),
        *differences("installed path", cmake, meson),
        *faults_of_contents(cmake, meson),
        *differences("linkage", linkage(given.cmake_library), linkage(given.meson_library)),
        *differences("export", exports(given.cmake_library), exports(given.meson_library)),
        *faults_of_debian(cmake, prefix, version, given.cmake_library),
    ]
    print("\n".join(faults) or f"The builds agree on {len(tests)} tests and {len(cmake)} paths")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
