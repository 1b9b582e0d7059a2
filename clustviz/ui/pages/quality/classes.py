"""The clusters against the known classes."""

import numpy as np

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg, number
from clustviz.core.timeline import NOISE
from clustviz.playback.state import PlayerState
from clustviz.quality.agreement import against_classes
from clustviz.space import Space
from clustviz.ui.kit.widgets import label, show_lines
from clustviz.ui.pages.quality.cluster_table import (
    MOST_CLUSTERS,
    MOST_ROWS,
    ClusterTable,
    ClusterTableChart,
    clusters_omitted,
    largest,
    scrolled,
)
from clustviz.ui.pages.quality.frame_page import FramePage, unfinished
from clustviz.ui.state.workspace import Workspace

_SCALE = msg("1 is a perfect match, and 0 is no better than chance.")

Verdict = tuple[ClusterTable, float]


class ClassesPage(FramePage[Verdict]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart, self.notes = ClusterTableChart(workspace), label(style="note")
        self.index = label(style="sentence")
        self.content.setLayout(scrolled(self.index, label(_SCALE, "note"), self.chart, self.notes))

    @staticmethod
    def judge(space: Space, labels: Ints) -> Verdict:
        prepared, known = space.prepared, space.prepared.table.classes
        if prepared.by_columns:
            raise InputError(msg("Classes belong to rows, but the columns are being clustered."))
        if known is None:
            raise InputError(
                msg(
                    "To compare the clusters with known classes, open the columns at the top of "
                    "the sidebar and make one the known label."
                )
            )
        table = against_classes(prepared, labels, known)
        if not len(table.rows):
            raise InputError(msg("None of the clustered points has a known class."))
        totals = table.counts.sum(axis=0)
        kept = largest(totals, MOST_ROWS)
        shown = table.rows[largest(table.counts.sum(axis=1), MOST_CLUSTERS)]
        shown = np.roll(shown, -int(NOISE in shown))
        classes, totals = table.columns[kept], totals[kept]
        counts = table.rows_for(shown).T[kept]

        def describe(row: int, index: int, cluster: Message) -> Message:
            return msg(
                "{cluster} contains {n} of the {all} points of class {name}.",
                cluster=cluster,
                n=counts[row, index],
                all=totals[row],
                name=known.spell(classes[row]),
            )

        def points(row: int, index: int) -> Ints:
            members = np.flatnonzero(labels == shown[index])
            return np.asarray(members[known.values[prepared.rows[members]] == classes[row]])

        notes = [
            msg(
                "Rows are the known classes ({name}), and columns are the clusters.",
                name=known.name,
            )
        ]
        if NOISE in table.rows:
            notes.append(msg("Noise counts as one group, as in scikit-learn."))
        if len(classes) < len(table.columns):
            notes.append(
                msg(
                    "Showing the {n} largest of {all} classes.", n=MOST_ROWS, all=len(table.columns)
                )
            )
        sheet = ClusterTable(
            shown,
            [known.spell(value) for value in classes],
            [list(map(number, line)) for line in np.column_stack([counts, totals])],
            np.column_stack([counts / totals[:, None], np.zeros(len(totals))]),
            describe,
            points,
            [*notes, *clusters_omitted(len(table.rows)), *unfinished(labels)],
        )
        return sheet, table.adjusted_rand

    def present(self, state: PlayerState, verdict: Verdict) -> None:
        sheet, index = verdict
        self.index.setText(str(msg("Adjusted Rand index: {value}", value=index)))
        self.chart.show_sheet(state, sheet)
        show_lines(self.notes, sheet.notes)
