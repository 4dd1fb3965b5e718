"""Checked mode finds the bugs that are put into mutants.cl, and all that Oclgrind finds there."""

import contextlib
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

KERNELS = {
    match[1]: match[0]
    for match in re.finditer(
        r"^kernel void (\w+).*?^}\n", Path(__file__).with_suffix(".cl").read_text(), re.M | re.S
    )
}


class Mutant(NamedTuple):
    kernel: str
    old: str
    new: str
    # The check that must report it, and a part of the line that the report must name.
    check: str = ""
    line: str = ""


def without_barrier(kernel: str, name: str, line: str) -> Mutant:
    call = re.findall(rf"barrier.*// {name}", KERNELS[kernel])[0]
    return Mutant(kernel, call, "", "races", line)


KNOWN = [
    without_barrier("reduce", "loaded", "part[l] = in"),
    without_barrier("reduce", "added", "part[l] +="),
    without_barrier("scan", "written", "left = sums"),
    without_barrier("scan", "read", "sums[l] +="),
    without_barrier("blur", "tiled", "sum += tile"),
    without_barrier("histogram", "cleared", "bins[l] = 0"),
    without_barrier("histogram", "counted", "= bins[l]"),
    without_barrier("reverse", "stored", "int other"),
    without_barrier("reverse", "fetched", "out[g] = other"),
    Mutant("reverse", "GLOBAL_MEM_FENCE); // stored", "LOCAL_MEM_FENCE);", "races", "int other"),
    Mutant("reverse", "g ^ 15", "g ^ 16", "races", "int other"),
    Mutant("reduce", "get_group_id(0)", "0", "races", "= part[0]"),
    Mutant("histogram", "atomic_inc(&", "++*(&", "races", "/ 4"),
    Mutant("blur", "barrier(", "if (l < 9) barrier(", "barriers", "// tiled"),
    Mutant("scan", "step < 16", "step <= l", "barriers", "// written"),
    Mutant("reduce", "l + step", "l + step + 1", "bounds", "part[l] +="),
    Mutant("scan", "l - step", "l - step - 1", "bounds", "left = sums"),
    Mutant("blur", "63)", "64)", "bounds", "tile[17]"),
    Mutant("blur", "out[g]", "out[g + 1]", "bounds", "= sum;"),
    Mutant("largest", "in[0] + 4", "in[0] + 5", "bounds", "> best"),
    Mutant("scan", "left = 0", "left", "uninit", "int left"),
    Mutant("blur", "sum = 0", "sum", "uninit", "int sum"),
    Mutant("blur", "tile[0] =", "", "uninit", "sum += tile"),
    Mutant("histogram", "bins[l] = 0;", "", "uninit", "= bins[l]"),
    Mutant("largest", "best = -1", "best", "uninit", "int best"),
    Mutant("largest", "k = 0; k < 4", "k = 1; k < 4", "uninit", "> best"),
    Mutant("reverse", "out[g] = in[g];", "", "uninit", "int other"),
]


def shifted_indices() -> Iterator[Mutant]:
    """Not all of these are bugs that a checker can see."""
    for kernel, source in KERNELS.items():
        for match in re.finditer(r"(?<!int )\b\w+\[", source):
            yield Mutant(kernel, source[: match.end()], source[: match.end()] + "1 + ")


RIGHT = [Mutant(kernel, "", "") for kernel in KERNELS]
MUTANTS = [*RIGHT, *KNOWN, *shifted_indices()]
SOURCE = "".join(
    KERNELS[mutant.kernel].replace(mutant.old, mutant.new, 1).replace(mutant.kernel, f"m{index}", 1)
    for index, mutant in enumerate(MUTANTS)
)
LINES = ["", *SOURCE.splitlines()]

# For each mutant, the checks that report it and the lines that those name.
Findings = dict[Mutant, set[tuple[str, int]]]


def launch_all() -> None:
    np, cl = importlib.import_module("numpy"), importlib.import_module("pyopencl")
    context = cl.Context(cl.get_platforms()[0].get_devices())
    numbers = np.arange(64, dtype=np.int32) * 37 % 64
    source = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
    program = cl.Program(context, SOURCE).build(["-w", *sys.argv[2:]])
    for index in range(len(MUTANTS)):
        out = cl.Buffer(context, cl.mem_flags.READ_WRITE, numbers.nbytes)
        with contextlib.suppress(cl.Error):
            cl.Kernel(program, f"m{index}")(cl.CommandQueue(context), [64], [16], out, source).wait()


def run(tool: list[str], options: list[str], **settings: str) -> None:
    environment = {**os.environ, "PYOPENCL_NO_CACHE": "1", **settings}
    command = [*tool, sys.executable, "-B", __file__, "launch", *options]
    outcome = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if outcome.returncode != 0:
        raise RuntimeError(outcome.stderr[-2000:])


def our_findings(log: Path, checks: str) -> Findings:
    run([], [], CPUDEV_CHECK=checks, CPUDEV_CHECK_LOG=str(log))
    findings: Findings = {mutant: set() for mutant in MUTANTS}
    for report in map(json.loads, log.read_text().splitlines()):
        for event in (report["event"], report.get("other", {})):
            findings[MUTANTS[int(report["kernel"][1:])]].add((report["check"], event.get("line", 0)))
    return findings


def oclgrinds_findings(log: Path) -> Findings:
    checks = {
        "Invalid": "bounds",
        "exceeds": "bounds",
        "race": "races",
        "divergence": "barriers",
        "nitialized": "uninit",
    }
    tool = ["oclgrind", "--data-races", "--uninitialized", "--max-errors", "999999"]
    run([*tool, "--log", str(log)], ["-cl-opt-disable"])
    findings: Findings = {mutant: set() for mutant in MUTANTS}
    for report in re.split(r"^(?=\S)", log.read_text(), flags=re.M)[1:]:
        heading = report.partition("\n")[0]
        check = next(check for word, check in checks.items() if word in heading)
        mutant = MUTANTS[int(re.findall(r"Kernel: +m(\d+)", report)[0])]
        findings[mutant] |= {(check, int(line)) for line in re.findall(r"At line (\d+)", report)}
    return findings


class Mutants(unittest.TestCase):
    ours: Findings
    of_bounds: Findings
    theirs: Findings

    @classmethod
    def setUpClass(cls) -> None:
        with tempfile.TemporaryDirectory() as folder:
            cls.ours = our_findings(Path(folder, "ours"), "all")
            cls.of_bounds = our_findings(Path(folder, "bounds"), "bounds")
            cls.theirs = oclgrinds_findings(Path(folder, "theirs"))

    def test_right_kernels_are_clean(self) -> None:
        self.assertEqual([self.ours[mutant] for mutant in RIGHT], [set()] * len(RIGHT))

    def test_each_bug_is_reported_at_its_line(self) -> None:
        for mutant in KNOWN:
            lines = [LINES[line] for check, line in self.ours[mutant] if check == mutant.check]
            with self.subTest(mutant):
                self.assertIn(mutant.line, "\n".join(lines))

    def test_bounds_alone_miss_nothing(self) -> None:
        for mutant, ours in self.ours.items():
            self.assertEqual(self.of_bounds[mutant], {each for each in ours if "bounds" in each})

    def test_what_oclgrind_reports_is_reported(self) -> None:
        self.assertGreater(sum(map(bool, self.theirs.values())), len(KNOWN))
        for mutant, theirs in self.theirs.items():
            with self.subTest(mutant.new[-60:] or mutant.old):
                ours = self.ours[mutant]
                their_checks = {check for check, _ in theirs}
                # It goes on after a divergent barrier, reports each copy of an undefined value,
                # and takes a bad read to give one. So only some of its lines are causes.
                missed = {LINES[at] for check, at in theirs - ours if check in ("bounds", "races")}
                self.assertEqual(missed, set())
                if their_checks != {"uninit"}:
                    their_checks.discard("uninit")
                self.assertLessEqual(their_checks, {check for check, _ in ours})


if __name__ == "__main__":
    if sys.argv[1:2] == ["launch"]:
        launch_all()
    else:
        unittest.main()
