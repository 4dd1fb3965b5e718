"""as_times.py AMOUNT CPUDEV TEST [OPTION...]

Runs one test of cpudev peak, and prints how long AMOUNT operations or bytes take at its rates.
It takes medians, as the driver does of the peers, and not the best repeats that the command shows.
"""

import json
import os
import subprocess
import sys


def main(amount: str, cpudev: str, test: str, *options: str) -> None:
    milliseconds = max(1, round(float(os.environ["BENCH_SECONDS"]) * 1000))
    command = [cpudev, "peak", "--json", "--width=16", f"--tests={test}", f"--time={milliseconds}"]
    rows = json.loads(subprocess.check_output([*command, *options]))["tests"][test]["rows"]
    metrics = {"width 16": "read" if test == "memory" else "time", "triad": "triad"}
    for name, row in rows.items():
        print(metrics[name], int(amount) / row["all_threads"]["median"])


if __name__ == "__main__":
    main(*sys.argv[1:])
