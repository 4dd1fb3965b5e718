"""Judges results against their targets, and prints them as a table, a row at a time."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from driver.measure import Result
from driver.model import Case, Metric, format_value

Verdict = Literal["holds", "tie", "MISSED"]

_VALUE_WIDTH = 9


def judge(ours: float, limit: float, spread: float) -> Verdict:
    """A gap no wider than that between two runs of our own program decides nothing."""
    if abs(ours - limit) < spread:
        return "tie"
    return "holds" if ours <= limit else "MISSED"


def speed_ratio(ours: float, best: float, spread: float) -> str:
    if abs(ours - best) <= spread:
        return "tie"
    return f"{best / ours:.2f}x" if ours > 0 else "-"


def _label(case: Case, metric: Metric) -> str:
    return case.name if len(case.metrics) == 1 else f"{case.name}: {metric.name}"


class Table:
    """The rows of one suite."""

    def __init__(self, cases: Sequence[Case], peer_tails: bool) -> None:
        self.verdicts: Counter[Verdict] = Counter()
        self._peer_tails = peer_tails
        self._peers = list(dict.fromkeys(peer.name for case in cases for peer in case.peers))
        self._headings = ["ours", "p99", "spread", *self._peers, "vs best"]
        metrics = [(case, metric) for case in cases for metric in case.metrics]
        self._label_width = max(len(_label(case, metric)) for case, metric in metrics)
        texts = dict.fromkeys(target.text for _, metric in metrics for target in metric.targets)
        # A target that the rows share is stated once, above them.
        self._shared_target = next(iter(texts)) if len(texts) == 1 else None

    def _print(self, label: str, cells: Sequence[str], remark: str = "") -> None:
        widths = (max(_VALUE_WIDTH, len(heading) + 1) for heading in self._headings)
        columns = "".join(f" {cell:>{width}}" for cell, width in zip(cells, widths))
        print(f"{label:<{self._label_width}}{columns}  {remark}".rstrip(), flush=True)

    def print_heading(self) -> None:
        if self._shared_target:
            print(f"Target: {self._shared_target}")
        self._print("", self._headings)

    def print_case(self, case: Case, result: Result) -> None:
        for metric in case.metrics:
            self._print_row(_label(case, metric), metric, result)

    def _print_row(self, label: str, metric: Metric, result: Result) -> None:
        def show(value: float | None) -> str:
            return "-" if value is None else format_value(value, metric.unit)

        ours = result.ours.median(metric.name)
        spread = result.spread(metric.name)
        peers = {name: series.median(metric.name) for name, series in result.peers.items()}

        remarks = []
        for target in metric.targets:
            try:
                limit = target.limit(peers)
            except KeyError as peer:
                remarks.append(f"not judged without {peer}")
                continue
            verdict = judge(ours, limit, spread)
            self.verdicts[verdict] += 1
            reason = f"limit {show(limit)}" if self._shared_target else target.text
            remarks.append(f"{verdict} ({reason})")

        cells = [
            show(ours),
            show(result.ours.percentile_99(metric.name)),
            f"{spread / ours:.1%}" if ours > 0 else "-",
            *(show(peers.get(name)) for name in self._peers),
            speed_ratio(ours, min(peers.values()), spread) if peers else "-",
        ]
        self._print(label, cells, ", ".join(remarks))
        if self._peer_tails and peers:
            tails = {name: s.percentile_99(metric.name) for name, s in result.peers.items()}
            self._print("  p99", ["", "", "", *(show(tails.get(name)) for name in self._peers)])
