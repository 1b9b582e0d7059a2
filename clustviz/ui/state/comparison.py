"""How the results of two panes relate: matched colours, and how far they agree."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from clustviz.analysis.first_difference import Difference, differing_rows, first_difference
from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg, plural
from clustviz.core.timeline import LEFT_OUT
from clustviz.quality.agreement import adjusted_rand, matching
from clustviz.scene.run import Run
from clustviz.ui.kit.latest_worker import LatestWorker


@dataclass(frozen=True, eq=False)
class Verdict:
    second: Run
    alike: Ints | None  # for each cluster of the second run, its partner in the first
    sentence: Message
    difference: Difference | None = None  # looked for only when a pane has the user's own code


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
            self.worker.request(runs, lambda: _compare(*runs), self._conclude, lambda error: None)
        else:
            self.worker.drop()

    def _conclude(self, verdict: Verdict | None) -> None:
        self.verdict = verdict
        self.changed.emit()


def _compare(first: Run, second: Run) -> Verdict:
    runs = first, second
    if not all(run.setup.algorithm.finds_clusters for run in runs):
        return Verdict(second, None, msg("Agreement is measured only between two clusterings."))
    if first.table is not second.table or first.setup.by_columns != second.setup.by_columns:
        return Verdict(
            second,
            None,
            msg(
                "One pane clusters rows and the other clusters columns, so they cannot be compared."
            ),
        )
    one, other = (run.prepare().prepared.per_row(run.timeline[-1].labels, LEFT_OUT) for run in runs)
    both = (one != LEFT_OUT) & (other != LEFT_OUT)
    if not both.any():
        return Verdict(second, None, msg("The two panes have no rows in common."))
    alike = matching(other, one)
    sentence = msg(
        "At the end, the two agree on {share:.0%} of the points. "
        "Adjusted Rand index: {index:.3f} (1 is identical, 0 is chance).",
        share=1 - len(differing_rows(one, other)) / both.sum(),
        index=adjusted_rand(one, other),
    )
    own = next((pane for pane in (1, 0) if runs[pane].setup.custom), None)
    if own is None:
        return Verdict(second, alike, sentence)
    difference = first_difference(first, second)
    if difference is None:
        return Verdict(second, alike, msg("The two give the same labels at every step."))
    where = plural(
        "The labels first differ at step {step} of {name}, for {n} point. {ending}",
        "The labels first differ at step {step} of {name}, for {n} points. {ending}",
        n=len(difference.rows),
        step=difference.frames[own],
        name=runs[own].setup.algorithm.label,
        ending=sentence,
    )
    return Verdict(second, alike, where, difference)
