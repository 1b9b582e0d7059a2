"""How the results of two panes relate: matched colours, and how far they agree."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import LEFT_OUT, NOISE
from clustviz.quality.agreement import adjusted_rand, matching
from clustviz.scene.run import Run
from clustviz.ui.kit.latest_worker import LatestWorker


@dataclass(frozen=True, eq=False)
class Verdict:
    second: Run
    alike: Ints | None  # for each cluster of the second run, its partner in the first
    sentence: Message


class Comparison(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.verdict: Verdict | None = None
        self.worker = LatestWorker(self)

    def follow(self, runs: list[Run]) -> None:
        if self.verdict and runs != self.worker.subject:
            self._conclude(None)
        if len(runs) == 2 and all(run.outcome is not None for run in runs):
            self.worker.request(runs, lambda: _judge(*runs), self._conclude, lambda error: None)
        else:
            self.worker.drop()

    def _conclude(self, verdict: Verdict | None) -> None:
        self.verdict = verdict
        self.changed.emit()


def _judge(first: Run, second: Run) -> Verdict:
    runs = first, second
    if (
        first.table is not second.table
        or not all(run.setup.algorithm.finds_clusters for run in runs)
        or first.setup.values["cluster"] != second.setup.values["cluster"]
    ):
        return Verdict(second, None, msg("These two do not group the same things."))
    one, other = (run.prepare().prepared.per_row(run.timeline[-1].labels, LEFT_OUT) for run in runs)
    both = (one != LEFT_OUT) & (other != LEFT_OUT)
    if not both.any():
        return Verdict(second, None, msg("These two have no rows in common."))
    alike = matching(other, one)
    partners = other[both].copy()
    partners[partners != NOISE] = alike[partners[partners != NOISE]]
    sentence = msg(
        "At the end, {share:.0%} of the points match in colour. "
        "Adjusted Rand index: {index:.3f} (1 is identical, 0 is chance).",
        share=(partners == one[both]).mean(),
        index=adjusted_rand(one, other),
    )
    return Verdict(second, alike, sentence)
