"""Each cluster's size, means and spread in the original units, and what sets it apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg, number
from clustviz.playback.state import PlayerState
from clustviz.quality.profiles import Feature, profiles
from clustviz.quality.spread import Spread, spreads
from clustviz.space import Space
from clustviz.ui.kit.text import rich, shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, label, show_lines
from clustviz.ui.pages.cells import in_full
from clustviz.ui.pages.quality.box_plots import BoxPlots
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
_LONGEST_CELL, _LONGEST_NAME = 8, 24  # characters of a category, and of a cluster's name
_KEY = msg("Means in original units. Coloured cells are above average, and grey cells are below.")
_KEY_IN_GREY = msg("Means in original units. Shaded cells are above average.")

_MOST_BOXES = 160
_BOX_KEY = msg(
    "Each box covers the middle 50% of a cluster's values, and marks the median. The line goes "
    "from the minimum to the maximum."
)


class Verdict(NamedTuple):
    sheet: ClusterTable
    summaries: list[Message]
    spreads: list[Spread]
    about_spreads: list[Message]


class ProfilesPage(FramePage[Verdict]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart, self.summaries = ClusterTableChart(workspace), label()
        self.summaries.setTextFormat(Qt.TextFormat.RichText)
        self.notes = label(style="note")
        self.naming = button(NAME_CLUSTERS, lambda: ask_for_names(self.window(), workspace))
        self.boxes, self.box_notes = BoxPlots(workspace), label(style="note")
        parts = self.summaries, self.naming, self.chart, self.notes, self.boxes, self.box_notes
        self.content.setLayout(scrolled(*parts))

    @staticmethod
    def judge(space: Space, labels: Ints) -> Verdict:
        found = profiles(space.prepared, labels)
        groups = largest(found.sizes, MOST_CLUSTERS)
        shown = found.labels[groups]
        features, notes = _most_distinctive(found.features, found.sizes, MOST_ROWS, _KEY)
        numeric = [feature for feature in found.features if feature.shares is None]
        boxed, about_boxes = _most_distinctive(
            numeric, found.sizes, _MOST_BOXES // (len(shown) + 3), _BOX_KEY
        )

        def describe(row: int, index: int, cluster: Message) -> Message:
            if row == 0:
                return msg(
                    "{share:.1%} of the points",
                    share=found.sizes[groups[index]] / found.sizes.sum(),
                )
            return _comparison(features[row - 1], groups[index])

        values = {f: (*f.typical[groups], f.overall) for f in features}
        sizes = [*found.sizes[groups], found.sizes.sum()]
        contrasts = np.zeros((len(features) + 1, len(groups) + 1))
        contrasts[1:, :-1] = np.reshape([f.contrast[groups] for f in features], (-1, len(groups)))
        sheet = ClusterTable(
            shown,
            [msg("Size"), *(feature.column.name for feature in features)],
            [[*map(number, sizes)], *([_short(f, x) for x in values[f]] for f in features)],
            np.nan_to_num(contrasts / _DEEPEST_CONTRAST).clip(-1, 1),
            describe,
            lambda row, index: np.flatnonzero(labels == shown[index]),
            [*notes, *clusters_omitted(len(found.labels)), *unfinished(labels)],
            [[*map(str, sizes)], *([_in_full(f, x) for x in values[f]] for f in features)],
        )
        boxes = spreads(space.prepared, labels, shown, [feature.column for feature in boxed])
        return Verdict(sheet, list(map(found.summary, groups.tolist())), boxes, about_boxes)

    def present(self, state: PlayerState, verdict: Verdict) -> None:
        sheet, summaries, boxes, about_boxes = verdict
        palette = self.workspace.palette(state)
        lines = (
            f"<tr><td style='color: {palette.colour(k).name()}; white-space: pre'>"
            f"<b>{rich(shortened(str(palette.name(k)), _LONGEST_NAME))}</b>  </td>"
            f"<td>{rich(summary)}</td></tr>"
            for k, summary in zip(sheet.labels.tolist(), summaries, strict=True)
        )
        self.summaries.setText(f"<table>{''.join(lines)}</table>")
        self.chart.show_sheet(state, sheet)
        key = _KEY_IN_GREY if theme().is_grey else _KEY
        show_lines(self.notes, [key if note is _KEY else note for note in sheet.notes])
        self.boxes.show_boxes(state, sheet.labels, boxes)
        show_lines(self.box_notes, about_boxes)


def _most_distinctive(
    features: Sequence[Feature], sizes: Ints, most: int, key: Message
) -> tuple[list[Feature], list[Message]]:
    """The features that differ most between the clusters, and the notes that go below them."""
    differences = np.array([np.nan_to_num(feature.contrast) ** 2 @ sizes for feature in features])
    notes = [key] if features else []
    if most < len(features):
        notes.append(
            msg(
                "Showing the {n} of {all} columns that differ most between clusters.",
                n=most,
                all=len(features),
            )
        )
    return [features[index] for index in largest(differences, most)], notes


def _in_full(feature: Feature, value: float) -> str:
    return in_full(value) if feature.shares is None else feature.text(value)


def _short(feature: Feature, value: float) -> str:
    text = feature.text(value)
    return text if feature.shares is None else shortened(text, _LONGEST_CELL)


def _comparison(feature: Feature, group: int) -> Message:
    name = feature.column.name
    if np.isnan(feature.typical[group]):
        return msg("{name} has only missing values here.", name=name)
    if feature.shares is not None:
        return feature.trait(group)
    return msg(
        "{name}: {mean} against {overall} overall ({contrast:+.2f} SD)",
        name=name,
        mean=feature.text(feature.typical[group]),
        overall=feature.text(feature.overall),
        contrast=feature.contrast[group],
    )
