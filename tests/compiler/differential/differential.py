"""Requires our optimised builds and PoCL to agree with our unoptimised one on random kernels."""

import argparse
import os
import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import builds
from builds import Build, BuildFailed, Outcome
from generator.kernel import BATCH, FAMILIES, LAYOUTS, family_of, generate, plan_of, source_of
from launch import Launch, launches_in
from reduce import reduce

LEAST_SHARE_VECTORIZED = 0.9


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("driver", type=Path, help="our libcpudev-opencl.so")
    add("--compiler", type=Path, help="our cpudev-cc (default: the one in the driver's build tree)")
    add("--seed", type=int, default=0, help="the first kernel's seed (default 0)")
    add("--count", type=int, default=BATCH, help=f"how many seeds (default {BATCH})")
    add("--family", action="append", choices=FAMILIES, help="only the seeds of this family")
    add("--narrow", action="store_true", help="only the seeds whose groups are many and small")
    add("--only", choices=("generic", "specialized"), help="only these forms of each kernel")
    add("--isa", action="append", help=f"instead of {', '.join(builds.INSTRUCTION_SETS)}")
    add("--width", type=int, help="instead of the seed's width; 0 is the compiler's choice")
    add("--jobs", type=int, default=1, help="how many sources at a time (default 1)")
    add("--pocl", type=Path, default="/etc/OpenCL/vendors/pocl.icd", metavar="ICD")
    add(
        "--pocl-every",
        type=int,
        default=9,
        metavar="N",
        help="PoCL runs the seeds that N divides (default 9), or with 0 none",
    )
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
    in_tree = arguments.driver.parent / "../../tools/cpudev-cc/cpudev-cc"
    arguments.compiler = (arguments.compiler or in_tree).resolve()
    pocl = arguments.pocl_every and arguments.pocl
    for path in [arguments.driver, arguments.compiler, arguments.source, pocl]:
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    if min(arguments.seed, arguments.pocl_every) < 0 or min(arguments.count, arguments.jobs) < 1:
        parser.error("--count and --jobs must be above zero; --seed and --pocl-every not below it")
    return arguments


def difference(expected: Outcome, actual: Outcome) -> str:
    if actual.error or expected.error or actual.output == expected.output:
        return actual.error
    wrong = [at for at, (a, b) in enumerate(zip(expected.output, actual.output)) if a != b]
    return f"{len(wrong)} bytes differ from the reference's, the first at out + {wrong[0]}"


def run_alone(build: Build, source: str) -> Outcome:
    try:
        return build.run(source)[0]
    except BuildFailed as failure:
        return Outcome(error=str(failure))


@dataclass
class Tally:
    """The counters are by the name of the build."""

    run: Counter[str] = field(default_factory=Counter)
    wrong: Counter[str] = field(default_factory=Counter)
    # Both are of the families that should vectorize.
    candidates: Counter[str] = field(default_factory=Counter)
    vectorized: Counter[str] = field(default_factory=Counter)
    # By the layout, the specialized forms that had it and were vectorized.
    layouts: Counter[str] = field(default_factory=Counter)
    failed: list[int] = field(default_factory=list)
    overruled: list[int] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


class Batch:
    """Kernels that share a source, and so the cost of starting each compiler."""

    def __init__(self, arguments: argparse.Namespace, seeds: Sequence[int]) -> None:
        self._arguments, self._seeds, self._tally = arguments, seeds, Tally()
        self._kernels = {} if arguments.source else {seed: generate(seed) for seed in seeds}
        self._number = seeds[0] // BATCH
        self._instruction_sets: Sequence[str] = arguments.isa or builds.INSTRUCTION_SETS
        self._reference = builds.reference(arguments.driver)
        self._pocl = builds.pocl(arguments.pocl)

    def run(self) -> Tally:
        expected = self._outcomes(self._reference, self._seeds)
        for seed, outcome in expected.items():
            self._record(seed, self._reference, outcome.error)
        if self._arguments.only != "specialized":
            for instruction_set in self._instruction_sets:
                self._check_generic(instruction_set, expected)
        if self._arguments.only != "generic":
            for turn, layout in enumerate(["", *LAYOUTS], self._number):
                self._check_specialized(turn, layout, expected)
        self._check_pocl(expected)
        return self._tally

    def _in_turn(self, turn: int) -> str:
        # From the end, so that the first turn is the best instruction set's.
        return self._instruction_sets[-1 - turn % len(self._instruction_sets)]

    def _ours(self, instruction_set: str, layout: str = "") -> Build:
        width = self._arguments.width
        if width is None:
            width = builds.width_for(instruction_set + layout, self._number)
        return builds.ours(self._arguments.driver, instruction_set, width)

    def _check_generic(self, instruction_set: str, expected: dict[int, Outcome]) -> None:
        build = self._ours(instruction_set)
        # To save time, a narrow seed runs on one instruction set.
        seeds = [
            seed
            for seed in self._seeds
            if not plan_of(seed).is_narrow or self._in_turn(seed) == instruction_set
        ]
        for seed, outcome in self._outcomes(build, seeds).items():
            self._record(seed, build, difference(expected[seed], outcome))
            if FAMILIES[family_of(seed)].vectorizes and not outcome.error:
                self._tally.candidates[build.name] += 1
                self._tally.vectorized[build.name] += outcome.is_vectorized

    def _check_specialized(self, turn: int, layout: str, expected: dict[int, Outcome]) -> None:
        generic = self._ours(self._in_turn(turn), layout)
        options = f"--layout {layout}" * bool(layout) + " -g" * (turn % 5 == 2)
        build = builds.specialized(generic, self._arguments.compiler, options)
        launches = {seed: self._launch(seed) for seed in self._seeds}
        seeds = [s for s, each in launches.items() if each.has_shape and each.layout == layout]
        for seed, outcome in self._outcomes(build, seeds).items():
            self._record(seed, build, difference(expected[seed], outcome))
            self._tally.layouts[outcome.layout] += outcome.is_vectorized

    def _check_pocl(self, expected: dict[int, Outcome]) -> None:
        every = self._arguments.pocl_every
        seeds = [seed for seed in self._seeds if every and seed % every == 0]
        seeds = [s for s in seeds if not self._launch(s).has_partial_groups]
        seeds = [seed for seed in seeds if family_of(seed) not in ("collectives", "features")]
        for seed, outcome in self._outcomes(self._pocl, seeds).items():
            problem = difference(expected[seed], outcome)
            if problem and self._referee_agrees(seed, expected[seed]):
                self._tally.overruled.append(seed)
                problem = ""
            self._record(seed, self._pocl, problem)

    def _launch(self, seed: int) -> Launch:
        return launches_in(self._source([seed]))[0]

    def _source(self, seeds: Sequence[int]) -> str:
        saved: Path | None = self._arguments.source
        if saved:
            return saved.read_text(encoding="utf-8")
        return source_of(self._kernels[seed] for seed in seeds)

    def _outcomes(self, build: Build, seeds: Sequence[int]) -> dict[int, Outcome]:
        """If the build fails, halves the source until it is clear which kernels do."""
        if len(seeds) < 2:
            return {seed: run_alone(build, self._source([seed])) for seed in seeds}
        try:
            return dict(zip(seeds, build.run(self._source(seeds)), strict=True))
        except BuildFailed:
            half = len(seeds) // 2
            return self._outcomes(build, seeds[:half]) | self._outcomes(build, seeds[half:])

    def _referee_agrees(self, seed: int, expected: Outcome) -> bool:
        if not self._arguments.referee:
            return False
        referee = Build("referee", wrapper=self._arguments.referee)
        return not difference(expected, run_alone(referee, self._source([seed])))

    def _record(self, seed: int, build: Build, problem: str) -> None:
        self._tally.run[build.name] += 1
        if not problem:
            return
        self._tally.wrong[build.name] += 1
        lines = [f"FAILED: seed {seed} ({family_of(seed)}), {build}: {problem[:2000].strip()}"]
        if seed not in self._tally.failed:
            self._tally.failed.append(seed)
            if not self._arguments.source:
                lines.append(f"  The source is {self._keep(seed, build)}")
        print("\n".join(lines) + "\n", end="", flush=True)

    def _keep(self, seed: int, build: Build) -> Path:
        path: Path = (self._arguments.keep / f"k{seed}.cl").resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        source = self._reduced(seed, build) if self._arguments.reduce else self._source([seed])
        again = shlex.join([sys.executable, *sys.argv, f"--source={path}"])
        path.write_text(f"// Fails with: {build}\n// To run it: {again}\n{source}", "utf-8")
        return path

    def _reduced(self, seed: int, build: Build) -> str:
        kernel = generate(seed)

        def still_fails() -> bool:
            source = source_of([kernel])
            expected = run_alone(self._reference, source)
            # Without a declaration that it needs, the source has an error at some line.
            if build is self._reference:
                return bool(expected.error) and not expected.blames_source()
            return not expected.error and bool(difference(expected, run_alone(build, source)))

        reduce(kernel, still_fails)
        return source_of([kernel])


def chosen_seeds(arguments: argparse.Namespace) -> list[int]:
    if arguments.source:
        (launch,) = launches_in(arguments.source.read_text(encoding="utf-8"))
        return [int(launch.name.removeprefix("k"))]
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    return [
        seed
        for seed in seeds
        if family_of(seed) in (arguments.family or FAMILIES)
        and (plan_of(seed).is_narrow or not arguments.narrow)
    ]


def report(total: Tally, seeds: Sequence[int]) -> bool:
    """Prints the totals, and says whether the test has passed."""
    passed = not total.failed
    for name, count in total.run.items():
        line = f"{name}: {count} kernels, {total.wrong[name]} failed"
        if candidates := total.candidates[name]:
            share = total.vectorized[name] / candidates
            line += f"; of the {candidates} that should vectorize, {share:.1%} did"
            if candidates >= BATCH // 2 and share < LEAST_SHARE_VECTORIZED:
                line += f". FAILED: at least {LEAST_SHARE_VECTORIZED:.0%} must"
                passed = False
        print(line)
    if total.layouts:
        print("Vectorized in each layout:", ", ".join(f"{k} {total.layouts[k]}" for k in LAYOUTS))
        missed = [layout for layout in LAYOUTS if not total.layouts[layout]]
        if missed and len(seeds) >= BATCH:
            print("FAILED: no kernel was vectorized in", *missed)
            passed = False
    for family, count in Counter(map(family_of, seeds)).items():
        failed = sorted(seed for seed in total.failed if family_of(seed) == family)
        print(f"{family}: {count} kernels, {len(failed)} failed", *failed)
    if total.overruled:
        print("The referee agreed with us, and not with PoCL, on", *total.overruled)
    print(f"{1000 * sum(os.times()[:4]) / len(seeds):.0f} ms of processor time for each kernel")
    return passed


def main() -> int:
    arguments = parse_arguments()
    if not (seeds := chosen_seeds(arguments)):
        sys.exit("none of those seeds is of that family")
    batches = [list(batch) for _, batch in groupby(seeds, lambda seed: seed // BATCH)]
    total = Tally()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        tallies = pool.map(lambda batch: Batch(arguments, batch).run(), batches)
        for batch, tally in zip(batches, tallies):
            total.add(tally)
            print(f"Seeds {seeds[0]} to {batch[-1]}: {len(total.failed)} failed", flush=True)
    return 0 if report(total, seeds) else 1


if __name__ == "__main__":
    sys.exit(main())
