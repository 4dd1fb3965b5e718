"""best_target.py PROGRAM KERNEL FOLDER: measures a kernel as ISPC does best on this machine.

It tries each target's library in FOLDER briefly, and then the fastest with each of OpenMP's
schedules for the tasks. The winner is measured afresh, so that its luck in a trial is not kept.
"""

import os
import subprocess
import sys
from pathlib import Path

TRIAL_SECONDS = "0.01"


def run(command: list[str], **environment: str) -> str:
    return subprocess.check_output(command, env={**os.environ, **environment}, text=True)


def least_time(command: list[str], schedule: str) -> float:
    output = run(command, BENCH_SECONDS=TRIAL_SECONDS, OMP_SCHEDULE=schedule)
    return min(map(float, output.splitlines()[0].split()[1:]))


def main(program: str, kernel: str, folder: str) -> None:
    commands = [[program, kernel, str(library)] for library in sorted(Path(folder).glob("*.so"))]
    if not commands:
        sys.exit(f"{folder} has no library; run scripts/bench --build-only ispc")
    best = min(commands, key=lambda command: least_time(command, "dynamic"))
    schedule = min(("dynamic", "static"), key=lambda choice: least_time(best, choice))
    print(run(best, OMP_SCHEDULE=schedule), end="")
    print(f"# {Path(best[-1]).stem}, with {schedule} tasks")


if __name__ == "__main__":
    main(*sys.argv[1:])
