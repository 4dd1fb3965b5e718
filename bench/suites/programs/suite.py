"""Other people's programs, unchanged, beside Intel's runtime and PoCL: kernels and cold builds."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from driver.measure import Result, Series
from driver.model import Case, Contender, Context, Goal, Metric, format_value, times_faster, within
from driver.report import Verdict, judge
from suites.programs.timings import BUILDS, KERNELS

PROGRAMS = (
    "hashcat",
    "openmm",
    "tinygrad",
    "pyfai",
    "silx",
    "clblast",
    "vkfft",
    "pyopencl",
    "ffmpeg",
    "pyclesperanto",
)

METRICS = [
    Metric(KERNELS, targets=[times_faster(1, "intel")]),
    Metric(BUILDS, targets=[within(20, of="intel")]),
]
GOALS = [Goal("mean", "intel", 2, metric=0), Goal("mean", "intel", 1 / 0.7, metric=1)]

# A kernel that takes this share of its program's time, on our driver or on Intel's, is judged.
JUDGED_SHARE = 0.02
KERNEL_TARGET = times_faster(0.9, "intel")

# PoCL takes minutes to compile some kernels, and no target depends on it.
POCL_SECONDS = "300"


def cases(context: Context) -> Iterator[Case]:
    run = str(Path(__file__).with_name("run"))
    for program in PROGRAMS:
        ours, intel = (Contender(name, [run, name, program]) for name in ("cpudev", "intel"))
        pocl = Contender("pocl", ["timeout", POCL_SECONDS, run, "pocl", program], optional=True)
        yield Case(program, ours, [intel, pocl], METRICS, max_rounds=1, timeout_seconds=1800)


def show(series: Series, metric: str) -> str:
    """Runtimes need not run the same kernels, since programs adapt to the device."""
    return format_value(max(series.median(metric), 0), "ns") if metric in series.runs[0] else "-"


def share(series: Series, metric: str) -> float:
    return series.median(metric) / series.median(KERNELS) if metric in series.runs[0] else 0


def details(case: Case, result: Result) -> Counter[Verdict]:
    """Prints the run time and build time of each kernel, and judges those that matter."""
    everyone = {"ours": result.ours, **result.peers}
    intel = result.peers.get("intel")
    metrics = {metric for series in everyone.values() for metric in series.runs[0]}
    kernels = {metric.partition("/")[2] for metric in metrics} - {""}
    width = max(map(len, kernels))

    def print_row(label: str, cells: list[str], remark: str = "") -> None:
        print(f"{label:<{width}}", *(f"{cell:>9}" for cell in cells), remark)

    print()
    print_row(case.name, ["", "run", *[""] * len(everyone), "build"])
    print_row("", ["share", *everyone, "vs intel", *everyone])
    verdicts: Counter[Verdict] = Counter()
    for kernel in sorted(kernels, key=lambda k: (-share(result.ours, f"{KERNELS}/{k}"), k)):
        run, build = f"{KERNELS}/{kernel}", f"{BUILDS}/{kernel}"
        ratio, remark = "-", ""
        if intel and run in intel.runs[0] and run in result.ours.runs[0]:
            ours, theirs = result.ours.median(run), intel.median(run)
            ratio = f"{theirs / ours:.2f}x"
            if max(share(result.ours, run), share(intel, run)) > JUDGED_SHARE:
                verdict = judge(ours, KERNEL_TARGET.limit({"intel": theirs}), result.spread(run))
                verdicts[verdict] += 1
                remark = f" {verdict} ({KERNEL_TARGET.text})"
        runs = [show(series, run) for series in everyone.values()]
        builds = [show(series, build) for series in everyone.values()]
        print_row(kernel, [f"{share(result.ours, run):.1%}", *runs, ratio, *builds], remark)
    return verdicts
