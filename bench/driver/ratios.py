"""A whole suite's speed beside each peer's: every ratio, their geometric mean, and the worst."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import geometric_mean

from driver.measure import Result
from driver.model import Case, Goal
from driver.report import Verdict

MEAN = "geometric mean"


class Ratios:
    """The peers' figures over ours in one metric, so that more is better."""

    def __init__(self, metric: int) -> None:
        self._metric = metric
        self._heading = "Our speed over"
        self._by_peer: dict[str, dict[str, float]] = {}

    @property
    def by_peer(self) -> dict[str, dict[str, float]]:
        """Only the peers that ran every case, since means over different cases do not compare."""
        cases = {name for column in self._by_peer.values() for name in column}
        return {peer: column for peer, column in self._by_peer.items() if set(column) == cases}

    def add(self, case: Case, result: Result) -> None:
        metric = case.metrics[self._metric].name
        if len(case.metrics) > 1:
            self._heading = f"{metric}: our speed over"
        for peer, series in result.peers.items():
            ratio = series.median(metric) / result.ours.median(metric)
            self._by_peer.setdefault(peer, {})[case.name] = ratio

    def rows(self) -> Mapping[str, Sequence[float]]:
        """Each case's ratios, best first by the first peer's, and then the means."""
        columns = list(self.by_peer.values())
        names = sorted(columns[0], key=columns[0].__getitem__, reverse=True)
        rows = {name: [column[name] for column in columns] for name in names}
        return {**rows, MEAN: [geometric_mean(column.values()) for column in columns]}

    def print_table(self) -> None:
        rows = self.rows()
        width = max(map(len, [self._heading, *rows]))
        print(f"\n{self._heading:<{width}}", *(f"{peer:>9}" for peer in self.by_peer))
        for name, ratios in rows.items():
            print(f"{name:<{width}}", *(f"{ratio:8.2f}x" for ratio in ratios))

    def judge(self, goals: Sequence[Goal]) -> Counter[Verdict]:
        verdicts: Counter[Verdict] = Counter()
        for goal in goals:
            if goal.metric != self._metric or goal.peer not in self.by_peer:
                continue
            ratios = self.by_peer[goal.peer]
            if goal.of == "mean":
                subject, ratio = MEAN, geometric_mean(ratios.values())
            else:
                worst = min(ratios, key=ratios.__getitem__)
                subject, ratio = f"worst case, {worst}", ratios[worst]
            verdict: Verdict = "holds" if ratio >= goal.least else "MISSED"
            verdicts[verdict] += 1
            print(f"{subject}: {ratio:.2f}x {goal.peer}  {verdict} (at least {goal.least:.3g}x)")
        return verdicts
