"""Each cluster's size and means in the original units, and what sets it apart."""

import numpy as np
from PySide6.QtCore import Qt

from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg, number
from clustviz.playback.state import PlayerState
from clustviz.quality.profiles import Feature, profiles
from clustviz.space import Space
from clustviz.ui.kit.text import rich, shortened
from clustviz.ui.kit.widgets import button, label, show_lines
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
from clustviz.ui.pages.quality.naming import NAME_CLUSTERS, ask_for_names
from clustviz.ui.state.workspace import Workspace

_DEEPEST_CONTRAST = 1.5  # standard deviations
_LONGEST_CELL = 8  # characters of a category
_KEY = msg("Means in original units. Colour is above average, grey below.")

Verdict = tuple[ClusterTable, list[Message]]


class ProfilesPage(FramePage[Verdict]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart, self.summaries = ClusterTableChart(workspace), label()
        self.summaries.setTextFormat(Qt.TextFormat.RichText)
        self.notes = label(style="note")
        self.naming = button(NAME_CLUSTERS, lambda: ask_for_names(self.window(), workspace))
        self.content.setLayout(scrolled(self.summaries, self.naming, self.chart, self.notes))

    @staticmethod
    def judge(space: Space, labels: Ints) -> Verdict:
        found = profiles(space.prepared, labels)
        groups = largest(found.sizes, MOST_CLUSTERS)
        shown = found.labels[groups]
        telling = np.array([np.nan_to_num(f.contrast) ** 2 @ found.sizes for f in found.features])
        features = [found.features[index] for index in largest(telling, MOST_ROWS)]
        notes = [_KEY] if features else []
        if len(features) < len(telling):
            notes.append(
                msg(
                    "Showing the {n} of {all} columns that differ most between clusters.",
                    n=len(features),
                    all=len(telling),
                )
            )

        def describe(row: int, index: int, cluster: Message) -> Message:
            if row == 0:
                return msg(
                    "{share:.1%} of the points",
                    share=found.sizes[groups[index]] / found.sizes.sum(),
                )
            return _comparison(features[row - 1], groups[index])

        texts = [[_short(f, value) for value in (*f.typical[groups], f.overall)] for f in features]
        contrasts = np.zeros((len(features) + 1, len(groups) + 1))
        contrasts[1:, :-1] = np.reshape([f.contrast[groups] for f in features], (-1, len(groups)))
        sheet = ClusterTable(
            shown,
            [msg("Size"), *(feature.column.name for feature in features)],
            [[*map(number, found.sizes[groups]), number(found.sizes.sum())], *texts],
            np.nan_to_num(contrasts / _DEEPEST_CONTRAST).clip(-1, 1),
            describe,
            lambda row, index: np.flatnonzero(labels == shown[index]),
            [*notes, *clusters_omitted(len(found.labels)), *unfinished(labels)],
        )
        return sheet, [found.summary(group) for group in groups.tolist()]

    def present(self, state: PlayerState, verdict: Verdict) -> None:
        sheet, summaries = verdict
        palette = self.workspace.palette(state)
        lines = (
            f"<tr><td style='color: {palette.colour(k).name()}; white-space: pre'>"
            f"<b>{rich(palette.name(k))}</b>  </td><td>{rich(summary)}</td></tr>"
            for k, summary in zip(sheet.labels.tolist(), summaries, strict=True)
        )
        self.summaries.setText(f"<table>{''.join(lines)}</table>")
        self.chart.show_sheet(state, sheet)
        show_lines(self.notes, sheet.notes)


def _short(feature: Feature, value: float) -> str:
    text = feature.text(value)
    return text if feature.shares is None else shortened(text, _LONGEST_CELL)


def _comparison(feature: Feature, group: int) -> Message:
    name = feature.column.name
    if np.isnan(feature.typical[group]):
        return msg("{name} has only gaps here.", name=name)
    if feature.shares is not None:
        return feature.trait(group)
    return msg(
        "{name}: {mean} against {overall} overall ({contrast:+.2f} SD)",
        name=name,
        mean=feature.text(feature.typical[group]),
        overall=feature.text(feature.overall),
        contrast=feature.contrast[group],
    )
