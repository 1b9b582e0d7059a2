"""The distance between two points, term by term."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from clustviz.core.messages import Message, msg, number
from clustviz.data.matrix import Content, Matrix
from clustviz.data.preparation import Prepared
from clustviz.distance.explain.terms import (
    Terms,
    Working,
    coordinates,
    distance_between,
    latex_of,
    signed,
    work_out,
)
from clustviz.distance.measures import Domain
from clustviz.documents import Block, Formula, Marked, Math, Table, Text, tex
from clustviz.playback.state import PlayerState
from clustviz.space import Space
from clustviz.ui.documents.view import DocumentView
from clustviz.ui.pages.distances.sheet import Pair, Worksheet, short
from clustviz.ui.state.workspace import Workspace

_SHORT_TABLE, _MOST_ROWS = 20, 64
_MOST_ITEMS = 3


class PairPage(Worksheet):
    def __init__(self, workspace: Workspace) -> None:
        view = DocumentView()
        super().__init__(workspace, view)
        self.view = view

    def write(self, state: PlayerState, space: Space, pair: Pair) -> None:
        self.name_pair(space, pair)
        self.view.present(partial(_worked_pair, space, pair))


def _worked_pair(space: Space, pair: Pair) -> list[Block]:
    if space.given:
        return list(_from_matrix(space.given, pair, distance_between(space, *pair)))
    working = work_out(space, *(coordinates(space, point) for point in pair))
    prepared, binary = space.prepared, space.measure.domain is Domain.BINARY
    remarks = *working.remarks, *_about_scale(prepared), _range(space), space.measure.summary
    notes = [Text(remark, note=True) for remark in remarks]
    table = _counts(prepared, working) if binary else _terms(space, working, pair)
    if len(table.rows) > _SHORT_TABLE:  # it would bury the remarks
        return [*_calculation(space, working), *notes, table]
    return [*_calculation(space, working), table, *notes]


def _from_matrix(matrix: Matrix, pair: Pair, distance: float) -> Iterator[Block]:
    p, q = pair
    definition, substituted = {
        Content.DISTANCES: ("d = D_{PQ}", "d"),
        Content.SIMILARITIES: ("d = 1 - s_{PQ}", "d = 1 - ($pq)"),
        Content.COVARIANCES: (
            r"d = 1 - \frac{S_{PQ}}{\sqrt{S_{PP} S_{QQ}}}",
            r"d = 1 - \frac{$pq}{\sqrt{$pp \times $qq}}",
        ),
    }[matrix.content]
    pq, pp, qq = map(_number, matrix.values[[p, p, q], [q, p, q]])
    yield Formula(Math(definition))
    yield _result(tex(substituted, pq=pq, pp=pp, qq=qq).latex, distance)
    yield Text(matrix.notes[0], note=True)


def _calculation(space: Space, working: Working) -> Iterator[Block]:
    measure = space.measure
    yield Formula(Math(measure.definition))
    yield _result(f"{measure.definition[0]} = {working.substituted}", working.value)
    if measure.similarity:
        yield _result("d = 1 - s", working.distance)


def _result(start: str, value: float) -> Formula:
    is_exact = math.isclose(float(number(value).replace(",", "")), value)
    sign = "=" if is_exact else r"\approx"
    return Formula(Math(f"{start} {sign} {latex_of(value)}"), strong=True)


def _terms(space: Space, working: Working, pair: Pair) -> Table:
    prepared, terms = space.prepared, working.terms
    size = prepared.points.shape[1]
    rows: list[list[str | Math | Marked]] = [
        [
            short(prepared.coordinate_name(k)),
            *(_cell(space, point, k) for point in pair),
            *(_number(column.values[k]) for column in terms),
        ]
        for k in range(min(size, _MOST_ROWS))
    ]
    if size > _MOST_ROWS:
        rows.append([f"+{signed(size - _MOST_ROWS)} …", "", "", *("" for _ in terms)])
    if any(column.summed for column in terms):
        totals: list[str | Math] = ["Σ", "", ""]
        totals += (_number(column.total) if column.summed else "" for column in terms)
        rows.append([Marked(cell, strong=True) for cell in totals])
    return Table(["", Math("P"), Math("Q"), *(Math(column.heading) for column in terms)], rows)


def _number(value: float) -> Math:
    return Math(r"\text{–}") if math.isnan(value) else Math(latex_of(value), float(value))


def _cell(space: Space, point: int, coordinate: int) -> str | Math:
    value = space.prepared.points[point, coordinate]
    if (
        space.measure.domain is Domain.MIXED
        and (column := space.prepared.columns[coordinate]).levels
    ):
        return short(column.spell(value)) or "–"
    return _number(value)


def _counts(prepared: Prepared, working: Working) -> Table:
    """The table of a, b, c and d, each with the columns that it counts."""

    def cell(terms: Terms) -> tuple[Math, str]:
        counted = np.flatnonzero(terms.values == 1)
        names = [short(prepared.coordinate_name(k)) for k in counted[:_MOST_ITEMS]]
        listed = ", ".join(names + ["…"] * (len(counted) > _MOST_ITEMS))
        return Math(f"{terms.heading} = {len(counted)}"), f"\n{listed}"

    a, b, c, d = map(cell, working.terms)
    rows = [(Math("P = 1"), a, b), (Math("P = 0"), c, d)]
    return Table(["", Math("Q = 1"), Math("Q = 0")], rows)


def _range(space: Space) -> Message:
    farthest = space.measure.farthest(space.points.shape[1])
    if space.measure.similarity:
        return msg(
            "s runs from {low} to 1, and large means near. Clustering uses the distance 1 − s, "
            "from 0 to {high}, where large means far.",
            low=signed(1 - farthest),
            high=farthest,
        )
    if farthest == math.inf:
        return msg("The distance runs from 0 without limit, and large means far.")
    return msg("The distance runs from 0 to {high}, and large means far.", high=farthest)


def _about_scale(prepared: Prepared) -> list[Message]:
    if prepared.axes:
        return [msg("P and Q are scores on the principal components.")]
    return {
        "zscore": [msg("P and Q are z-scores (divided by n). Set Scaling to None for raw values.")],
        "minmax": [msg("P and Q are scaled to 0–1. Set Scaling to None for raw values.")],
    }.get(prepared.scale, [])
