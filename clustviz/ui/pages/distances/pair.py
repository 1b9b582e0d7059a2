"""The distance between two points, term by term."""

import math

import numpy as np

from clustviz.core.messages import Message, msg
from clustviz.data.matrix import Content, Matrix
from clustviz.data.preparation import Prepared
from clustviz.distance.explain.terms import (
    Terms,
    Working,
    coordinates,
    distance_between,
    signed,
    work_out,
)
from clustviz.distance.measures import Domain
from clustviz.playback.state import PlayerState
from clustviz.space import Space
from clustviz.ui.kit.text import formula, rich
from clustviz.ui.pages.distances.sheet import Pair, Worksheet, note, short, table, table_row

_SHORT_TABLE, _MOST_ROWS = 20, 64
_MOST_ITEMS = 3


class PairPage(Worksheet):
    def write(self, state: PlayerState, space: Space, pair: Pair) -> None:
        if space.given:
            self.present(
                space, pair, _from_matrix(space.given, pair, distance_between(space, *pair))
            )
            return
        working = work_out(space, *(coordinates(space, point) for point in pair))
        prepared, binary = space.prepared, space.measure.domain is Domain.BINARY
        remarks = *working.remarks, *_about_scale(prepared), _range(space), space.measure.summary
        parts = [
            _counts(prepared, working) if binary else _terms(space, working, pair),
            "".join(map(note, remarks)),
        ]
        if not binary and prepared.points.shape[1] > _SHORT_TABLE:  # it would bury the remarks
            parts.reverse()
        self.present(space, pair, _calculation(space, working) + "".join(parts))


def _from_matrix(matrix: Matrix, pair: Pair, distance: float) -> str:
    p, q = pair
    cell, (s_pp, s_qq) = signed(matrix.values[p, q]), map(signed, matrix.values[[p, q], [p, q]])
    definition, substituted = {
        Content.DISTANCES: ("d = D_{PQ}", ""),
        Content.SIMILARITIES: ("d = 1 − s_{PQ}", f"1 − ({cell}) = "),
        Content.COVARIANCES: (
            "d = 1 − S_{PQ} / √(S_{PP} S_{QQ})",
            f"1 − ({cell}) / √({s_pp} × {s_qq}) = ",
        ),
    }[matrix.content]
    return (
        f'<p class="formula">{formula(definition)}</p>'
        f'<p class="result">d = {substituted}<b>{signed(distance)}</b></p>{note(matrix.notes[0])}'
    )


def _calculation(space: Space, working: Working) -> str:
    measure, value = space.measure, signed(working.value)
    lines = [f"{measure.definition[0]} = {formula(working.substituted)} = <b>{value}</b>"]
    if measure.similarity:
        lines.append(f"d = 1 − s = <b>{signed(working.distance)}</b>")
    results = "".join(f'<p class="result">{line}</p>' for line in lines)
    return f'<p class="formula">{formula(measure.definition)}</p>{results}'


def _terms(space: Space, working: Working, pair: Pair) -> str:
    prepared, terms = space.prepared, working.terms
    size = prepared.points.shape[1]
    rows = [table_row(["", "P", "Q", *(formula(column.heading) for column in terms)], "head")]
    for k in range(min(size, _MOST_ROWS)):
        texts = [short(prepared.coordinate_name(k)), *(_cell(space, point, k) for point in pair)]
        rows.append(table_row([*map(rich, texts), *(_number(t.values[k]) for t in terms)]))
    if size > _MOST_ROWS:
        rows.append(table_row([f"+{signed(size - _MOST_ROWS)} …"], "note"))
    if any(column.summed for column in terms):
        totals = (_number(column.total) if column.summed else "" for column in terms)
        rows.append(table_row(["Σ", "", "", *totals], "strong"))
    return table(rows)


def _number(value: float) -> str:
    return "–" if math.isnan(value) else signed(value)


def _cell(space: Space, point: int, coordinate: int) -> str:
    value = space.prepared.points[point, coordinate]
    if (
        space.measure.domain is Domain.MIXED
        and (column := space.prepared.columns[coordinate]).levels
    ):
        return short(column.spell(value)) or "–"
    return _number(value)


def _counts(prepared: Prepared, working: Working) -> str:
    """The table of a, b, c and d, each with the columns that it counts."""

    def cell(terms: Terms) -> str:
        counted = np.flatnonzero(terms.values == 1)
        names = [short(prepared.coordinate_name(k)) for k in counted[:_MOST_ITEMS]]
        listed = rich(", ".join(names + ["…"] * (len(counted) > _MOST_ITEMS)))
        return (
            f'<td class="items" width="42%"><b>{terms.heading} = {signed(len(counted))}</b>'
            f'<br><span class="note">{listed}</span></td>'
        )

    a, b, c, d = map(cell, working.terms)
    return (
        '<table width="100%" cellspacing="3" cellpadding="3">'
        '<tr><td></td><td class="note">Q = 1</td><td class="note">Q = 0</td></tr>'
        f'<tr><td class="note">P = 1</td>{a}{b}</tr>'
        f'<tr><td class="note">P = 0</td>{c}{d}</tr></table>'
    )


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
