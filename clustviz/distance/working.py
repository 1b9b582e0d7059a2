"""The working of the distances: the measure, some pairs in full, and the whole matrix."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from clustviz.core.messages import msg
from clustviz.data.matrix import Content
from clustviz.data.principal import Covariance, mean_of
from clustviz.distance.explain.pair import WorkedPair
from clustviz.distance.notation import Notation
from clustviz.distance.points import MeasuredPoints
from clustviz.documents import Block, Formula, Math, Request, Text, tex
from clustviz.documents.notes import MOST_COLUMNS

_MOST_PAIRS = 10  # that are all worked out
_EXAMPLES = 3  # pairs that are worked out when there are more


def distances(space: MeasuredPoints, request: Request) -> Iterator[Block]:
    write = Notation(space, request)
    shown = write.shown
    if len(shown) == 1 < len(space):  # one selected point is compared with the first other one
        write = Notation(space, replace(request, selected=(shown[0], int(shown[0] == 0))))
    pairs = [WorkedPair(write, *pair) for pair in combinations(write.shown, 2)]
    if not pairs:
        return
    if space.given:
        yield Text(space.given.notes[0])
        if space.given.content is not Content.DISTANCES:
            yield from pairs[0].from_matrix(space.given)
    else:
        yield from _measured(write, pairs)
        yield Text(msg("The distance matrix lists the distance between each pair of points."))
    yield write.distance_table()
    yield from write.note()


def _measured(write: Notation, pairs: list[WorkedPair]) -> Iterator[Block]:
    measure, first = write.space.measure, pairs[0]
    yield Text(msg("{metric}: {summary}", metric=measure.label, summary=measure.summary))
    yield Formula(Math(measure.definition))
    if write.space.transform.whitening.size:
        yield from _covariance(write)
    if not first.is_expanded:
        p, q = write.name(first.one), write.name(first.other)
        yield Text(msg("For example, let P be point {p} and Q be point {q}.", p=p, q=q))
        yield first.table()
        yield from (Text(remark, note=True) for remark in first.working.remarks)
    for pair in pairs if len(pairs) <= _MOST_PAIRS else pairs[:_EXAMPLES]:
        yield from pair.calculation()
    if len(pairs) > _MOST_PAIRS:
        yield Text(msg("The other pairs are worked out in the same way."))


def _covariance(write: Notation) -> Iterator[Block]:
    """Mahalanobis distance needs S and its inverse."""
    numbers, whitening = write.numbers, write.space.transform.whitening
    size, rank = whitening.shape
    if size > MOST_COLUMNS:
        yield Text(msg("S and its inverse have {n} rows, too many to show.", n=size), note=True)
        return
    points = write.space.prepared.points
    mean = mean_of(points)
    covariance, inverse = Covariance(points, mean), whitening @ whitening.T
    yield Text(
        msg(
            "Subtract the mean m from each point. With these as the rows of X, the covariance "
            "matrix is:"
        )
    )
    yield Formula(tex("m $sign $m", sign=numbers.relation(*mean), m=write.position(mean)))
    yield Formula(
        tex(
            r"S = \frac{1}{n - 1} X^\top X = \frac{1}{$n} $products $end",
            n=covariance.divisor,
            products=write.matrix(covariance.matrix * covariance.divisor),
            end=numbers.equals_matrix(covariance.matrix),
        )
    )
    steps = tex("")
    if size == rank == 2:
        (a, b), (c, d) = s = covariance.matrix
        determinant = np.linalg.det(s)
        yield Formula(
            tex(
                r"\det(S) = $a \times $d - $b \times $c $end",
                **dict(zip("abcd", map(numbers.factor, s.flat), strict=True)),
                end=numbers.equals(determinant, *s.flat),
            )
        )
        steps = tex(
            r"= \frac{1}{\det(S)} $adjugate", adjugate=write.matrix(np.array([[d, -b], [-c, a]]))
        )
    yield Formula(tex("S^{-1} $steps $end", steps=steps, end=numbers.equals_matrix(inverse)))
