"""The command line of scripts/bench."""

import argparse
import importlib
import os
import platform
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from driver import chart
from driver.measure import MeasurementError, Result, measure
from driver.model import Case, Context, Goal
from driver.ratios import Ratios
from driver.report import Table, Verdict

SUITES = sorted(path.parent.name for path in Path(__file__).parents[1].glob("suites/*/suite.py"))

LEGEND = """\
Figures are medians. Less is better, except in rates. 'vs best' is our speed over the best peer's.
'spread' is the gap between two runs of our own program; a smaller gap than that is a tie."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description="Builds and runs the benchmarks.", allow_abbrev=False
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"default: all of {', '.join(SUITES)}")
    add("--list", action="store_true", help="describe the suites")
    add("-q", "--quick", action="store_true", help="fewer cases, and fewer and shorter rounds")
    add("-f", "--filter", default="", metavar="REGEX", help="only the cases whose name matches")
    add("--without", metavar="PEER", help="leave out this peer, such as pocl")
    add("--rounds", type=int, metavar="N", help="runs of each program (default 7; quick: 3)")
    add("--seconds", type=float, metavar="S", help="time for one run (default 0.06; quick: 0.02)")
    add("--tails", action="store_true", help="show the peers' 99th percentiles too")
    add("--chart", type=Path, metavar="SVG", help="draw a suite's ratios")
    add("--strict", action="store_true", help="fail if a target is missed")
    steps = parser.add_mutually_exclusive_group()
    steps.add_argument("--no-build", action="store_true", help="run what was built before")
    steps.add_argument("--build-only", action="store_true", help="build, and run nothing")
    add("--build-folder", type=Path, required=True, help=argparse.SUPPRESS)
    add("--print-suites-to-build", action="store_true", help=argparse.SUPPRESS)

    arguments = parser.parse_intermixed_args()
    arguments.suites = arguments.suites or SUITES
    for name in arguments.suites:
        if name not in SUITES:
            parser.error(f"there is no suite '{name}'; the suites are {', '.join(SUITES)}")
    if arguments.chart and not any(map(goals, arguments.suites)):
        parser.error("--chart: none of these suites has ratios to draw")
    try:
        arguments.filter = re.compile(arguments.filter, re.IGNORECASE)
    except re.error as error:
        parser.error(f"--filter: {error}")
    if arguments.rounds is None:
        arguments.rounds = 3 if arguments.quick else 7
    if arguments.seconds is None:
        arguments.seconds = 0.02 if arguments.quick else 0.06
    if arguments.rounds <= 0 or arguments.seconds <= 0:
        parser.error("--rounds and --seconds must be above zero")
    return arguments


def load(suite: str) -> ModuleType:
    return importlib.import_module(f"suites.{suite}.suite")


def title(suite: str) -> str:
    return f"{suite}: {(load(suite).__doc__ or '').splitlines()[0]}"


def goals(suite: str) -> Sequence[Goal]:
    return getattr(load(suite), "GOALS", ())


def describe_cpu() -> str:
    listing = subprocess.check_output(["lscpu"], env={**os.environ, "LC_ALL": "C"}, text=True)
    facts = dict(re.findall(r"^\s*([^:]+):[ \t]*(.*)$", listing, re.MULTILINE))
    flags = facts.get("Flags", "").split()
    vectors = [flag for flag in ("avx512f", "avx2", "sve2", "sve", "asimd") if flag in flags]
    numbers = [f"{key.lower()} {facts[key]}" for key in ("CPU family", "Model") if key in facts]
    details = ", ".join([platform.machine(), *numbers, *vectors[:1]])
    return f"{facts.get('Model name', 'Unknown CPU')} ({details})"


def select_cases(suite: str, context: Context, arguments: argparse.Namespace) -> list[Case]:
    """A case that loses its only peer has nothing to show."""
    return [
        case.without(arguments.without)
        for case in load(suite).cases(context)
        if arguments.filter.search(case.name)
        and [peer.name for peer in case.peers] != [arguments.without]
    ]


def summarize(
    suite: str, results: Sequence[tuple[Case, Result]], svg: Path | None, machine: str
) -> Counter[Verdict]:
    """Prints and judges what follows a suite's table: its details, and its ratios."""
    verdicts: Counter[Verdict] = Counter()
    if details := getattr(load(suite), "details", None):
        for case, result in results:
            verdicts += details(case, result)
    for metric in sorted({goal.metric for goal in goals(suite)}):
        ratios = Ratios(metric)
        for case, result in results:
            if case.in_goals:
                ratios.add(case, result)
        if ratios.by_peer:
            ratios.print_table()
            verdicts += ratios.judge(goals(suite))
            if svg and metric == 0:
                svg.write_text(chart.draw(ratios, machine), encoding="utf-8")
    return verdicts


def run(arguments: argparse.Namespace) -> int:
    context = Context(arguments.build_folder, len(os.sched_getaffinity(0)), arguments.quick)
    selected: dict[str, list[Case]] = {}
    for suite in arguments.suites:
        if cases := select_cases(suite, context, arguments):
            selected[suite] = cases
    if not selected:
        sys.exit(f"scripts/bench: no case matches '{arguments.filter.pattern}'")

    machine = f"{describe_cpu()}, {context.cpus} CPUs"
    print(f"{machine}; up to {arguments.rounds} rounds\n{LEGEND}")
    verdicts: Counter[Verdict] = Counter()
    failures = 0
    for suite, cases in selected.items():
        print(f"\n{title(suite)}")
        table = Table(cases, arguments.tails)
        table.print_heading()
        results = []
        for case in cases:
            try:
                result = measure(case, arguments.rounds, arguments.seconds)
            except MeasurementError as error:
                print(f"{case.name}  FAILED: {error}", flush=True)
                failures += 1
                continue
            table.print_case(case, result)
            results.append((case, result))
        verdicts += table.verdicts + summarize(suite, results, arguments.chart, machine)

    held, tied, missed = verdicts["holds"], verdicts["tie"], verdicts["MISSED"]
    print(f"\nTargets: {held} held, {tied} tied, {missed} missed")
    if failures:
        print(f"Cases that failed to run or gave a wrong result: {failures}")
    return 1 if failures or (arguments.strict and missed) else 0


def main() -> int:
    arguments = parse_arguments()
    if arguments.print_suites_to_build:
        print(*([] if arguments.no_build else arguments.suites), sep="\n")
    elif arguments.list:
        print(*map(title, SUITES), sep="\n")
    elif not arguments.build_only:
        return run(arguments)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
