"""The distance between two points, term by term."""

import math
from functools import partial

from PySide6.QtGui import QShowEvent

from clustviz.core.messages import Message, msg
from clustviz.data.preparation import SCALE, Prepared
from clustviz.distance.explain.pair import WorkedPair
from clustviz.distance.explain.terms import signed
from clustviz.distance.notation import Notation
from clustviz.documents import Block, Formula, Math, Request, Text
from clustviz.playback.state import PlayerState
from clustviz.space import Space
from clustviz.ui.documents.view import DocumentView
from clustviz.ui.pages.distances.worksheet import Pair, Worksheet, short
from clustviz.ui.pages.working import preferred_numbers
from clustviz.ui.state.workspace import Workspace

_SHORT_TABLE = 20


class PairPage(Worksheet):
    def __init__(self, workspace: Workspace) -> None:
        view = DocumentView()
        super().__init__(workspace, view)
        self.view = view

    def showEvent(self, event: QShowEvent) -> None:
        """The decimals may have been changed on the Working page meanwhile."""
        self._shown = None
        self._follow()

    def write(self, state: PlayerState, space: Space, pair: Pair) -> None:
        self.name_pair(space, pair)
        self.view.present(partial(_worked_pair, space, pair, Request(preferred_numbers())))


def _worked_pair(space: Space, pair: Pair, request: Request) -> list[Block]:
    worked = WorkedPair(Notation(space, request), *pair, alone=True)
    if space.given:
        return [*worked.from_matrix(space.given), Text(space.given.notes[0], note=True)]
    remarks = (
        *worked.working.remarks,
        *_about_scale(space.prepared),
        _range(space),
        space.measure.summary,
    )
    notes = [Text(remark, note=True) for remark in remarks]
    calculation = [Formula(Math(space.measure.definition)), *worked.calculation()]
    table = worked.table(short)
    if len(table.rows) > _SHORT_TABLE:  # nobody would find the remarks below it
        return [*calculation, *notes, table]
    return [*calculation, table, *notes]


def _range(space: Space) -> Message:
    farthest = space.measure.farthest(space.points.shape[1])
    if space.measure.similarity:
        return msg(
            "The similarity s is between {low} and 1, and is larger for points that are more "
            "alike. Clustering uses the distance 1 − s, which is between 0 and {high}.",
            low=signed(1 - farthest),
            high=farthest,
        )
    if farthest == math.inf:
        return msg(
            "The distance has no upper limit. A larger value means that the points are farther "
            "apart."
        )
    return msg(
        "The distance is between 0 and {high}. A larger value means that the points are farther "
        "apart.",
        high=farthest,
    )


def _about_scale(prepared: Prepared) -> list[Message]:
    if prepared.axes:
        return [msg("P and Q are scores on the principal components.")]
    if prepared.scale == "none":
        return []
    note = msg(
        "P and Q are scaled values: {scaling}. Set Scaling to None to see the raw values.",
        scaling=SCALE.options[prepared.scale],
    )
    return [note]
