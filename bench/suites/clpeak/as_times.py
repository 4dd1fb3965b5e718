"""as_times.py OPTION [OPERATIONS]

Runs one test of clpeak, and prints each rate as the time of one operation or byte. With OPERATIONS,
prints instead how long that many take at the best rate.
"""

import re
import subprocess
import sys

NAMES = {
    "enqueueWriteBuffer": "write",
    "enqueueReadBuffer": "read",
    "enqueueWriteBuffer non-blocking": "write_later",
    "enqueueReadBuffer non-blocking": "read_later",
    "enqueueMapBuffer(for read)": "map",
    "enqueueUnmap(after write)": "unmap",
    "memcpy from mapped ptr": "from_mapped",
    "memcpy to mapped ptr": "to_mapped",
}


def main(option: str, operations: str | None = None) -> None:
    output = subprocess.check_output(["clpeak", option], text=True)
    rows = re.findall(r"^ {6,}(\S.*?) *: ([\d.]+|inf)$", output, re.MULTILINE)
    times = {NAMES.get(name, name): 1 / float(rate) for name, rate in rows}
    if latency := re.search(r"Kernel launch latency : ([\d.]+) us", output):
        times["time"] = float(latency[1]) * 1000
    if operations:
        times = {"time": int(operations) * min(times.values())}
    for name, time in times.items():
        print(name, time)


if __name__ == "__main__":
    main(*sys.argv[1:])
