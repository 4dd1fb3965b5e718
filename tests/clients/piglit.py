"""Runs piglit's OpenCL tests, and compares each result with piglit-exceptions.txt.

Piglit's own runner needs its whole installation, of which the OpenCL tests are a hundredth.
"""

import argparse
import collections
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

TIMEOUT_SECONDS = 300
EXCEPTIONS = Path(__file__).with_name("piglit-exceptions.txt")


def find_tests(piglit: Path) -> dict[str, list[Path]]:
    """The command of each test, by a name such as api/create-buffer or builtin/math/..."""
    tester = piglit / "bin/cl-program-tester"
    tests = {
        program.name.removeprefix("cl-").replace("-", "/", 1): [program]
        for program in piglit.glob("bin/cl-*")
        if program != tester and not program.name.startswith("cl-interop")
    }
    for folder in (piglit / "tests/cl", piglit / "generated_tests/cl"):
        for file in folder.glob("*/**/*"):
            if file.suffix in (".cl", ".program_test") and "[config]" in file.read_text():
                tests[str(file.relative_to(folder).with_suffix(""))] = [tester, file]
    return dict(sorted(tests.items()))


def run(command: list[Path], piglit: Path) -> tuple[str, str]:
    """The result of a test, and its output."""
    environment = {
        **os.environ,
        "LD_LIBRARY_PATH": str(piglit / "lib"),
        "PIGLIT_SOURCE_DIR": str(piglit),
    }
    try:
        ended = subprocess.run(
            command,
            cwd=piglit,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return "timeout", ""
    result = "crash"
    for line in ended.stdout.splitlines():
        if line.startswith('PIGLIT: {"result"') and ended.returncode in (0, 1):
            result = json.loads(line.removeprefix("PIGLIT: "))["result"]
    return result, ended.stdout


def expected_result(name: str, exceptions: list[list[str]]) -> str:
    return next((result for result, pattern in exceptions if fnmatchcase(name, pattern)), "pass")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("piglit", type=Path, help="the folder that holds piglit's bin and tests")
    parser.add_argument("patterns", nargs="*", default=["*"], help="the names of the tests to run")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_intermixed_args()
    piglit = arguments.piglit.resolve()

    tests = find_tests(piglit)
    for pattern in arguments.patterns:
        if not any(fnmatchcase(name, pattern) for name in tests):
            parser.error(f"no test matches {pattern}")
    names = [name for name in tests if any(fnmatchcase(name, p) for p in arguments.patterns)]
    lines = EXCEPTIONS.read_text().splitlines()
    exceptions = [line.split() for line in lines if line and not line.startswith("#")]

    counts: collections.Counter[str] = collections.Counter()
    surprises = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = pool.map(lambda name: run(tests[name], piglit), names)
        for name, (result, output) in zip(names, outcomes):
            counts[result] += 1
            if result != (expected := expected_result(name, exceptions)):
                surprises.append(f"{name}: {result}, but {expected} was expected")
                print(f"== {surprises[-1]}\n{output}", flush=True)
    tally = ", ".join(f"{count} {result}" for result, count in counts.most_common())
    print(*surprises, f"piglit: {len(names)} tests: {tally}", sep="\n")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
