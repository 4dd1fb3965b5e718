"""Requires our scalar build, our vector builds and PoCL to agree on random kernels, bit for bit."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import builds
from builds import Build, Outcome
from generator.kernel import generate, source_of
from launch import launches_in
from reduce import reduce

LEAST_SHARE_VECTORIZED = 0.9

# The seeds of one source. They also choose its widths and target, so a seed alone repeats a run.
BATCH = 8


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("driver", type=Path, help="our libcpudev-opencl.so")
    add("--seed", type=int, default=0, help="the first kernel's seed (default 0)")
    add("--count", type=int, default=16, help="how many kernels (default 16)")
    add("--jobs", type=int, default=1, help="how many sources at a time (default 1)")
    add("--pocl", type=Path, default="/etc/OpenCL/vendors/pocl.icd", metavar="ICD")
    add("--no-variants", action="store_true", help="only the default width and target")
    add("--no-pocl", action="store_true", help="compare only our own builds")
    add(
        "--referee",
        type=shlex.split,
        metavar="PREFIX",
        help="a command that runs another on a third runtime, which may overrule PoCL",
    )
    add("--reduce", action="store_true", help="cut each failing kernel down")
    add("--source", type=Path, help="run this saved kernel, and generate none")
    add("--keep", type=Path, default=".", metavar="FOLDER", help="where failing kernels are left")
    arguments = parser.parse_args()
    arguments.driver = arguments.driver.resolve()
    for path in [arguments.driver, *([] if arguments.no_pocl else [arguments.pocl])]:
        if not path.exists():
            parser.error(f"{path} does not exist")
    if arguments.seed < 0 or arguments.count < 1 or arguments.jobs < 1:
        parser.error("--count and --jobs must be above zero, and --seed not below it")
    return arguments


def difference(name: str, expected: Outcome, actual: Outcome) -> str:
    if actual.error:
        return actual.error
    if actual.outputs[name] == expected.outputs[name]:
        return ""
    pairs = enumerate(zip(expected.outputs[name], actual.outputs[name]))
    wrong = [offset for offset, (a, b) in pairs if a != b]
    return f"{len(wrong)} bytes differ from the scalar build's, the first at out + {wrong[0]}"


@dataclass
class Tally:
    vectorized: int = 0
    failed: list[int] = field(default_factory=list)
    overruled: list[int] = field(default_factory=list)


class Batch:
    """Kernels that share a source, and so the cost of starting each compiler."""

    def __init__(self, arguments: argparse.Namespace, seeds: Sequence[int]) -> None:
        self._arguments, self._seeds, self._tally = arguments, seeds, Tally()
        self._scalar = builds.ours(arguments.driver, "--no-vectorize")
        self._default = builds.ours(arguments.driver, "--remarks")
        self._pocl = builds.pocl(arguments.pocl)
        self._others = [self._default]
        if not arguments.no_variants:
            self._others += builds.variants(arguments.driver, seeds[0] // BATCH)
        if not arguments.no_pocl:
            self._others.append(self._pocl)

    def run(self) -> Tally:
        expected = self._outcomes(self._scalar, self._seeds)
        for seed, outcome in expected.items():
            if outcome.error:
                self._fail(seed, self._scalar, outcome.error)
        for build in self._others:
            outcomes = self._outcomes(build, [s for s in expected if not expected[s].error])
            for seed, outcome in outcomes.items():
                if build is self._default:
                    self._tally.vectorized += outcome.is_vectorized(f"k{seed}")
                if problem := difference(f"k{seed}", expected[seed], outcome):
                    if build is self._pocl and self._referee_agrees(seed, expected[seed]):
                        self._tally.overruled.append(seed)
                    else:
                        self._fail(seed, build, problem)
        return self._tally

    def _source(self, seeds: Sequence[int]) -> str:
        saved: Path | None = self._arguments.source
        return saved.read_text(encoding="utf-8") if saved else source_of(map(generate, seeds))

    def _outcomes(self, build: Build, seeds: Sequence[int]) -> dict[int, Outcome]:
        """If the build or a launch fails, halves the source until it is clear which kernels do."""
        if not seeds:
            return {}
        outcome, half = build.run(self._source(seeds)), len(seeds) // 2
        if outcome.error and half:
            return self._outcomes(build, seeds[:half]) | self._outcomes(build, seeds[half:])
        return dict.fromkeys(seeds, outcome)

    def _referee_agrees(self, seed: int, expected: Outcome) -> bool:
        if not self._arguments.referee:
            return False
        referee = Build("referee", wrapper=self._arguments.referee)
        return not difference(f"k{seed}", expected, referee.run(self._source([seed])))

    def _fail(self, seed: int, build: Build, problem: str) -> None:
        lines = [f"FAILED: seed {seed}, {build.name}: {problem[:2000].strip()}"]
        if seed not in self._tally.failed and not self._arguments.source:
            path = (self._arguments.keep / f"k{seed}.cl").resolve()
            path.parent.mkdir(parents=True, exist_ok=True)
            source = self._reduced(seed, build) if self._arguments.reduce else self._source([seed])
            path.write_text(source, encoding="utf-8")
            again = [sys.executable, *sys.argv, f"--seed={seed}", "--count=1"]
            lines += [f"  The source is {path}", f"  To run it again: {shlex.join(again)}"]
        if seed not in self._tally.failed:
            self._tally.failed.append(seed)
        print("\n".join(lines), flush=True)

    def _reduced(self, seed: int, build: Build) -> str:
        kernel = generate(seed)

        def still_fails() -> bool:
            source = source_of([kernel])
            expected = self._scalar.run(source)
            if build is self._scalar:
                # Without a declaration that it needs, the source has an error at some line.
                return bool(expected.error) and not expected.blames_source()
            return not expected.error and bool(difference(f"k{seed}", expected, build.run(source)))

        reduce(kernel, still_fails)
        return source_of([kernel])


def main() -> int:
    arguments = parse_arguments()
    if arguments.source:
        (launch,) = launches_in(arguments.source.read_text(encoding="utf-8"))
        arguments.seed, arguments.count = int(launch.name.removeprefix("k")), 1
    groups: dict[int, list[int]] = {}
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        groups.setdefault(seed // BATCH, []).append(seed)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        tallies = list(pool.map(lambda seeds: Batch(arguments, seeds).run(), groups.values()))

    failed = [seed for tally in tallies for seed in tally.failed]
    share = sum(tally.vectorized for tally in tallies) / arguments.count
    print(f"{arguments.count} kernels, {share:.1%} vectorized, {len(failed)} failed", *failed)
    if overruled := [seed for tally in tallies for seed in tally.overruled]:
        print(f"The referee agreed with us, and not with PoCL, on {len(overruled)}:", *overruled)
    too_few = arguments.count >= BATCH and share < LEAST_SHARE_VECTORIZED
    if too_few:
        print(f"FAILED: at least {LEAST_SHARE_VECTORIZED:.0%} must be vectorized")
    return 1 if failed or too_few else 0


if __name__ == "__main__":
    sys.exit(main())
