"""Runs a case's programs, interleaved, and collects what they print."""

import os
import random
import shlex
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from statistics import median

from driver.model import Case, Contender

# What one process printed: the samples of each metric.
Run = dict[str, list[float]]


class MeasurementError(Exception):
    """A program failed its own check, or did not keep to the protocol."""


@dataclass(frozen=True)
class Series:
    """One contender's runs, one for each round."""

    runs: list[Run]

    def round_medians(self, metric: str) -> list[float]:
        return [median(run[metric]) for run in self.runs]

    def median(self, metric: str) -> float:
        return median(self.round_medians(metric))

    def percentile_99(self, metric: str) -> float:
        samples = sorted(s for run in self.runs for s in run.get(f"{metric}.tail", run[metric]))
        return samples[len(samples) * 99 // 100]


@dataclass(frozen=True)
class Result:
    """Every run of a case. `ours_again` is the same program as `ours`, and shows the noise."""

    ours: Series
    ours_again: Series
    peers: dict[str, Series]

    def spread(self, metric: str) -> float:
        """How far we typically are from ourselves in one round, in the metric's unit."""
        pairs = zip(self.ours.round_medians(metric), self.ours_again.round_medians(metric))
        return median(abs(first - second) for first, second in pairs)


def parse(output: str) -> Run:
    run: Run = defaultdict(list)
    for metric, *samples in filter(None, map(str.split, output.splitlines())):
        if not metric.startswith("#"):
            run[metric].extend(map(float, samples))
    return dict(run)


def run_once(case: Case, contender: Contender, seconds: float) -> Run:
    environment = {**os.environ, **contender.environment, "BENCH_SECONDS": str(seconds)}
    try:
        process = subprocess.run(
            contender.command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            timeout=case.timeout_seconds,
        )
        if process.returncode != 0:
            raise ValueError(f"it ended with status {process.returncode}")
        run = parse(process.stdout)
        for metric in case.metrics:
            if not run.get(metric.name):
                raise ValueError(f"it printed no sample of '{metric.name}'")
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise MeasurementError(f"{shlex.join(contender.command)}: {error}") from error
    return run


def measure(case: Case, rounds: int, seconds: float) -> Result:
    """Each round runs every contender once, in a new order, so that drift favours none."""
    entries = [(contender, Series([])) for contender in (case.ours, case.ours, *case.peers)]
    order = random.Random(case.name)
    for _ in range(min(rounds, case.max_rounds or rounds)):
        for contender, series in order.sample(entries, len(entries)):
            try:
                series.runs.append(run_once(case, contender, seconds))
            except MeasurementError as error:
                if not contender.optional:
                    raise
                print(f"{case.name}: {contender.name} is left out: {error}", flush=True)
                entries.remove((contender, series))
    (_, ours), (_, ours_again), *peers = entries
    return Result(ours, ours_again, {peer.name: series for peer, series in peers})
