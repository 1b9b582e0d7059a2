"""The working of PCA: centring, the covariance matrix, the scores Z = XV and the reconstruction.

`working_eigen.py` has the eigenvalues and eigenvectors.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from clustviz.algorithms.pca.analysis import Analysis
from clustviz.core.arrays import Floats
from clustviz.core.mathematics import MOST_TERMS
from clustviz.core.messages import msg
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    NumberStyle,
    Request,
    Table,
    Text,
    abridged,
    added,
    divided,
    selection_note,
    tex,
)
from clustviz.documents.notes import MOST_COLUMNS, columns_note

MOST_BY_HAND = 3  # columns, for which every entry of S and its eigenvalues are worked out


def numbers_for(analysis: Analysis, request: Request) -> NumberStyle:
    given = analysis.given
    return request.numbers.suited_to(analysis.prepared.points if given is None else given)


def centred(analysis: Analysis, request: Request) -> Iterator[Block]:
    step = _Step(analysis, request)
    numbers, points, mean = step.numbers, analysis.prepared.points, analysis.axes.mean
    if analysis.prepared.is_standardised:
        yield Text(msg("Z-scores already have mean 0, so they are the centred data X."))
    else:
        yield Text(
            msg("Subtract each column's mean from its values. This gives the centred data X.")
        )
        for j, name in enumerate(step.names):
            yield Formula(
                tex(
                    "m_{$name} = $mean $end",
                    name=name,
                    mean=divided(step.terms(points[:, j]), len(points)),
                    end=numbers.equals(mean[j], *points[:MOST_TERMS, j]),
                )
            )
    headings = [tex("X_{$name}", name=name) for name in step.names]
    yield from step.table(headings, step.centred(step.shown)[:, :MOST_COLUMNS])
    yield from columns_note(len(mean))


def covariance(analysis: Analysis, request: Request) -> Iterator[Block]:
    step, matrix = _Step(analysis, request), analysis.covariance(MOST_COLUMNS)
    if analysis.given is None:
        yield Text(
            msg(
                "For each entry of the covariance matrix S, multiply two columns of X, add up "
                "the products, and divide by n − 1."
            )
        )
        pairs = list(combinations_with_replacement(range(len(matrix)), 2))
        for a, b in pairs if len(matrix) <= MOST_BY_HAND else pairs[:2]:
            yield step.entry(a, b, matrix[a, b])
        if len(matrix) > MOST_BY_HAND:
            yield Text(msg("The other entries are worked out in the same way."))
    start = r"S = \frac{1}{n - 1} X^\top X" if analysis.given is None else "S"
    yield Formula(tex(start + " $end", end=step.numbers.equals_matrix(matrix)), strong=True)
    yield from columns_note(len(analysis.names))


def projected(analysis: Analysis, request: Request) -> Iterator[Block]:
    step, kept = _Step(analysis, request), min(analysis.kept, MOST_COLUMNS)
    vectors, scores = analysis.axes.components[:kept], step.scores(step.shown, kept)
    yield Text(
        msg(
            "The kept eigenvectors are the columns of V. A point's score on a component is the "
            "dot product of its row of X with that eigenvector."
        )
    )
    numbers = step.numbers.uniform(vectors[:, :MOST_COLUMNS])
    v = numbers.equals_matrix(vectors[:, :MOST_COLUMNS].T)
    yield Formula(tex(r"Z = XV, \quad V $v", v=v))
    if len(analysis.names) <= MOST_COLUMNS:
        point, x = step.shown[0], step.centred(step.shown)[0]
        yield Text(msg("For example, for point {name}:", name=step.name(point)))
        for k, vector in enumerate(vectors):
            line = tex(
                "z_{$k} = $products $end",
                k=k + 1,
                products=added(map(numbers.product, x, vector)),
                end=numbers.equals(scores[0, k], *x, *vector),
            )
            yield Formula(line, [point])
    yield from step.table([tex("z_{$k}", k=k + 1) for k in range(kept)], scores, numbers)
    yield from columns_note(len(analysis.names))


def reconstructed(analysis: Analysis, used: int, request: Request) -> Iterator[Block]:
    step, axes = _Step(analysis, request), analysis.axes
    points, numbers = analysis.prepared.points, replace(step.numbers, exact=False)
    estimates = analysis.reconstructed(points[step.shown], used)
    terms = abridged(used, lambda k: tex("z_{$k} v_{$k}", k=k + 1))
    yield Text(
        msg(
            "Multiply each eigenvector by the point's score on it, and add the mean m. The error "
            "e is the distance from the result to the point."
        )
    )
    yield Formula(tex(r"\hat{x} = m + $terms", terms=added(terms)))
    if len(analysis.names) <= MOST_COLUMNS:
        point, scores = step.shown[0], step.scores(step.shown, used)[0]
        parts = (
            tex(r"$z \, $v", z=numbers.factor(z), v=numbers.vector(v))
            for z, v in zip(scores, axes.components, strict=False)
        )
        yield Text(msg("For example, for point {name}:", name=step.name(point)))
        line = tex(
            r"\hat{x} = $sum $sign $x",
            sum=added([numbers.vector(axes.mean), *parts]),
            sign=numbers.relation(*axes.mean, *scores, *axes.components[:used].flat, *estimates[0]),
            x=numbers.vector(estimates[0]),
        )
        yield Formula(line, [point])

    errors = step.errors(step.shown, used)
    values = np.column_stack([estimates[:, :MOST_COLUMNS], errors])
    yield from step.table([*step.names, tex("e^2")], values, numbers)
    yield from columns_note(len(analysis.names))
    if analysis.prepared.scale != "none":
        yield Text(msg("These values are in the scaled units."), note=True)
    if analysis.errors[used]:
        squares = abridged(len(points), lambda i: numbers(step.errors([i], used)[0]).about(i))
        yield Text(msg("The total error E equals the sum of the eigenvalues that are left out."))
        end = numbers.equals(analysis.errors[used], *errors)
        yield Formula(tex("E = $e $end", e=divided(squares, len(points) - 1), end=end), strong=True)


@dataclass(frozen=True, eq=False)
class _Step:
    analysis: Analysis
    request: Request

    @cached_property
    def numbers(self) -> NumberStyle:
        return numbers_for(self.analysis, self.request)

    @cached_property
    def shown(self) -> list[int]:
        return self.request.shown(len(self.analysis.prepared.points))

    @property
    def names(self) -> list[str]:
        return self.analysis.names[:MOST_COLUMNS]

    def name(self, point: int) -> Marked:
        return Marked(self.analysis.prepared.point_name(point), [point])

    def centred(self, points: list[int]) -> Floats:
        return np.asarray(self.analysis.prepared.points[points] - self.analysis.axes.mean)

    def scores(self, points: list[int], count: int) -> Floats:
        scores = self.analysis.axes.scores(self.analysis.prepared.points[points], count)
        return np.where(self.analysis.variances[:count], scores, 0.0)

    def errors(self, points: list[int], used: int) -> Floats:
        """Each point's e²: the sum of its squared scores on the components that are left out."""
        return np.asarray((self.scores(points, len(self.analysis.variances))[:, used:] ** 2).sum(1))

    def terms(self, values: Floats) -> list[Math]:
        return abridged(len(values), lambda i: self.numbers(values[i]).about(i))

    def entry(self, a: int, b: int, value: float) -> Formula:
        numbers, pair = self.numbers, [a, b]
        columns = self.analysis.prepared.points[:, pair] - self.analysis.axes.mean[pair]

        def product(i: int) -> Math:
            x, y = columns[i]
            return (numbers.squared(x) if a == b else numbers.product(x, y)).about(i)

        return Formula(
            tex(
                "S_{$a,$b} = $sum $end",
                a=self.names[a],
                b=self.names[b],
                sum=divided(abridged(len(columns), product), len(columns) - 1),
                end=numbers.equals(value, *columns[:MOST_TERMS].flat),
            )
        )

    def table(
        self, headings: Sequence[Content], values: Floats, style: NumberStyle | None = None
    ) -> Iterator[Block]:
        """A row for each point shown."""
        numbers = (style or self.numbers).uniform(values)
        rows = [
            [self.name(i), *(Marked(numbers(value), [i]) for value in row)]
            for i, row in zip(self.shown, values, strict=True)
        ]
        yield Table([msg("Point"), *headings], rows)
        yield from selection_note(self.request, len(rows), len(self.analysis.prepared.points))
