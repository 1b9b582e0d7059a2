"""PCA, told as frames."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property, partial
from typing import Any

import numpy as np

from clustviz.algorithms.pca import working, working_eigen
from clustviz.algorithms.pca.analysis import ROUNDING, Analysis
from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Values
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, Chapter, Frame, Phase, StepEnds, unassigned
from clustviz.data.preparation import Prepared
from clustviz.distance.measures import Measure

SHOWN_COLUMNS = 64  # of the covariance matrix

_SINGLE_AXES = 3  # a whole Step finds the rest together
_DOMINANT = 0.9  # one column's share of all the variance
_CENTRING = {
    "none": "X_{ij} = x_{ij} - m_j",
    "zscore": r"X_{ij} = \frac{x_{ij} - m_j}{s_j}",
    "zscore-sample": r"X_{ij} = \frac{x_{ij} - m_j}{s_j}",
    "robust": r"X_{ij} = \frac{x_{ij} - m_j}{\text{IQR}_j}",
    "minmax": r"X_{ij} = \frac{x_{ij} - m_j}{\text{max}_j - \text{min}_j}",
}
_FINDING = (
    msg("for each principal component in turn"),
    msg("    take the eigenvector of S with the next largest eigenvalue"),
)
_FROM_POINTS = (
    msg("centre each column, and scale it if asked"),
    msg("compute the covariance matrix S"),
    *_FINDING,
    msg("project each point onto the kept eigenvectors"),
    msg("reconstruct each point from its scores"),
)
_FROM_MATRIX = (msg("take the table as the covariance matrix S"), *_FINDING)

COVARIANCE = Phase(
    "covariance", msg("find the covariances"), 1, r"S_{ab} = \frac{1}{n - 1} \sum_i X_{ia} X_{ib}"
)
AXIS = Phase("axis", msg("find an eigenvector"), 3, r"S v_k = \lambda_k v_k, \quad \|v_k\| = 1")
PROJECT = Phase("project", msg("project"), 4, r"z_{ik} = X_i \cdot v_k")
RECONSTRUCT = Phase(
    "reconstruct",
    msg("reconstruct"),
    5,
    r"\hat{X}_i = \sum_k z_{ik} v_k, \quad E = \frac{1}{n - 1} \sum_i \|X_i - \hat{X}_i\|^2",
)


class Stage(IntEnum):
    READY = auto()
    CENTRED = auto()
    COVARIANCE = auto()
    AXES = auto()
    PROJECTED = auto()
    RECONSTRUCTED = auto()


@dataclass(frozen=True, eq=False)
class Principal:
    """The detail of a PCA frame."""

    analysis: Analysis
    stage: Stage
    found: int = 0  # how many axes are known so far
    used: int = 0  # how many the points are projected onto, or reconstructed from

    __repr__ = brief


class PrincipalInPlane(Principal):
    """The detail where there are just two columns, so that other lines can be tried."""


class PrincipalOfMatrix(Principal):
    """The detail where the covariance matrix is given, so that the canvas shows the variables."""


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    return _FROM_POINTS if measure.has_coordinates else _FROM_MATRIX


def tell_points(analysis: Analysis) -> Iterator[Chapter | Message]:
    prepared = analysis.prepared
    shares = analysis.column_variances / analysis.axes.variances.sum()
    unscaled = prepared.scale == "none" and prepared.keeps_columns and prepared.table.needs_scaling
    if unscaled and len(shares) > 1 and shares.max() > _DOMINANT:
        yield msg(
            "Without scaling, “{name}” has {share:.1%} of the total variance, so PC1 is almost "
            "the same as that column. Z-scores give every column the same variance.",
            name=prepared.names[shares.argmax()],
            share=shares.max(),
        )
    frames = _Frames(analysis, PrincipalInPlane if len(shares) == 2 else Principal)
    centre = Phase("centre", msg("centre and scale"), 0, _CENTRING[prepared.scale])
    yield Chapter.of(READY, frames.ready)
    yield Chapter.of(centre, frames.centred)
    yield Chapter.of(COVARIANCE, frames.covariance)
    yield from frames.axes(AXIS)
    yield Chapter.of(PROJECT, frames.projected)
    yield Chapter(RECONSTRUCT, analysis.kept, frames.reconstructed)


def tell_matrix(analysis: Analysis, least_eigenvalue: float) -> Iterator[Chapter | Message]:
    if least_eigenvalue < -analysis.variances[0] * ROUNDING:
        yield msg(
            "This matrix has the negative eigenvalue {value}, which a true covariance matrix "
            "cannot have. Negative eigenvalues are counted as 0.",
            value=least_eigenvalue,
        )
    frames = _Frames(analysis, PrincipalOfMatrix)
    yield Chapter.of(READY, frames.given)
    yield Chapter.of(replace(COVARIANCE, line=0, formula=""), frames.covariance)
    yield from frames.axes(replace(AXIS, line=2))


def _about_scaling(prepared: Prepared) -> Message:
    if prepared.scale == "none":
        return msg("Nothing is scaled, so a column with a large variance has more influence.")
    values = {"spreads": prepared.scaling.spread.tolist()}
    if prepared.scale == "robust":
        return msg("Each column is then divided by its interquartile range ({spreads}).", **values)
    if prepared.is_standardised:
        return msg("Each column is then divided by its standard deviation ({spreads}).", **values)
    return msg("Each column is then divided by its range ({spreads}).", **values)


def _on_the_plane(index: int, values: dict[str, Any]) -> Message:
    """The sentence for PC2 or PC3 when the data has three columns."""
    if index == 1:
        return msg(
            "PC2 is the next eigenvector, at right angles to PC1, with the eigenvalue {variance}. "
            "Together they span the best-fitting plane, which explains {so_far:.1%} of the "
            "variance.",
            **values,
        )
    return msg(
        "PC3 is at right angles to the plane. Its eigenvalue {variance} is the variance that is "
        "lost when the points are projected onto the plane, {share:.1%} of the total.",
        **values,
    )


@dataclass(frozen=True, eq=False)
class _Frames:
    analysis: Analysis
    detail: type[Principal]

    @cached_property
    def _labels(self) -> Ints:
        return unassigned(len(self.analysis.prepared.points))

    def _frame(
        self, message: Message, stage: Stage, found: int = 0, used: int = 0
    ) -> Frame[Principal]:
        analysis = self.analysis
        steps = {
            Stage.CENTRED: partial(working.centred, analysis),
            Stage.COVARIANCE: partial(working.covariance, analysis),
            Stage.AXES: partial(working_eigen.axis, analysis, found - 1),
            Stage.PROJECTED: partial(working.projected, analysis),
            Stage.RECONSTRUCTED: partial(working.reconstructed, analysis, used),
        }.get(stage)
        detail = self.detail(analysis, stage, found, used)
        return Frame(self._labels, message, detail, working=steps)

    def axes(self, phase: Phase) -> Iterator[Chapter]:
        count = len(self.analysis.variances)
        single = min(count, _SINGLE_AXES)
        yield Chapter(phase, single, partial(self.axis, 0))
        yield Chapter(phase, count - single, partial(self.axis, single), StepEnds.LAST)

    def ready(self) -> Frame[Principal]:
        message = plural(
            "There are {points} points in {n} dimension. In which direction do they vary most?",
            "There are {points} points in {n} dimensions. In which direction do they vary most?",
            n=len(self.analysis.names),
            points=len(self._labels),
        )
        return self._frame(message, Stage.READY)

    def given(self) -> Frame[Principal]:
        message = msg(
            "The table is the covariance matrix S, so there are no points to centre or project. "
            "The canvas shows the variables, with correlated ones close together."
        )
        return self._frame(message, Stage.READY)

    def centred(self) -> Frame[Principal]:
        prepared = self.analysis.prepared
        message = msg(
            "Subtracting the mean ({means}) moves the centre of the points to the origin. "
            "{scaling}",
            means=prepared.to_original(self.analysis.axes.mean).tolist(),
            scaling=_about_scaling(prepared),
        )
        return self._frame(message, Stage.CENTRED)

    def covariance(self) -> Frame[Principal]:
        analysis = self.analysis
        matrix = analysis.covariance(SHOWN_COLUMNS)
        pairs = np.triu(matrix, 1)
        a, b = np.unravel_index(np.abs(pairs).argmax(), pairs.shape)
        if pairs.any() and len(self.analysis.names) <= SHOWN_COLUMNS:
            message = msg(
                "The variances on the diagonal of S add up to {total}. The strongest covariance "
                "is {value}, between “{one}” and “{other}”.",
                total=analysis.errors[0],
                value=pairs[a, b],
                one=self.analysis.names[a],
                other=self.analysis.names[b],
            )
        else:
            message = msg(
                "The variances on the diagonal of S add up to {total}.", total=analysis.errors[0]
            )
        return self._frame(message, Stage.COVARIANCE)

    def axis(self, first: int, offset: int) -> Frame[Principal]:
        index, axes = first + offset, self.analysis.axes
        largest = int((np.abs(axes.components[index]).round(9)).argmax())
        values = {
            "k": index + 1,
            "variance": self.analysis.variances[index],
            "share": axes.shares[index],
            "so_far": axes.shares[: index + 1].sum(),
            "name": self.analysis.names[largest],
            "loading": axes.components[index, largest],
        }
        if index == 0:
            message = msg(
                "PC1 is the eigenvector of S with the largest eigenvalue, {variance}. This is the "
                "variance along PC1, and is {share:.1%} of the total. The largest loading is "
                "{loading:.3f}, on “{name}”.",
                **values,
            )
        elif values["variance"] and len(self.analysis.names) == 3 and self.analysis.given is None:
            message = _on_the_plane(index, values)
        elif values["variance"]:
            message = msg(
                "PC{k} is the next eigenvector, at right angles to those before it. Its "
                "eigenvalue is {variance}, which is {share:.1%} of the total variance. The "
                "cumulative share is {so_far:.1%}.",
                **values,
            )
        else:
            message = msg(
                "PC{k} has variance 0. Its eigenvalue is 0, because the components before it "
                "explain all the variance.",
                **values,
            )
        return self._frame(message, Stage.AXES, index + 1)

    def projected(self) -> Frame[Principal]:
        analysis = self.analysis
        scores = analysis.axes.scores(analysis.prepared.points[0], analysis.kept)
        message = plural(
            "Each point is projected onto PC1. Its position along that eigenvector is its score. "
            "For point {name}, that gives {scores}.",
            "Each point is projected onto the {n} kept eigenvectors. Its position along each is "
            "its score. For point {name}, that gives {scores}.",
            n=analysis.kept,
            name=analysis.prepared.point_name(0),
            scores=np.where(analysis.variances[: analysis.kept], scores, 0.0).tolist(),
        )
        return self._frame(message, Stage.PROJECTED, len(analysis.variances), analysis.kept)

    def reconstructed(self, index: int) -> Frame[Principal]:
        errors, used = self.analysis.errors, index + 1
        if errors[used]:
            message = plural(
                "Reconstructed from {n} component, the points keep {share:.1%} of the variance. "
                "The error E is {error}, the sum of the eigenvalues that are left out.",
                "Reconstructed from {n} components, the points keep {share:.1%} of the variance. "
                "The error E is {error}, the sum of the eigenvalues that are left out.",
                n=used,
                share=1 - errors[used] / errors[0],
                error=errors[used],
            )
        else:
            message = plural(
                "Reconstructed from {n} component, every point is exactly where it was: the "
                "error E is 0.",
                "Reconstructed from {n} components, every point is exactly where it was: the "
                "error E is 0.",
                n=used,
            )
        return self._frame(message, Stage.RECONSTRUCTED, len(errors) - 1, used)
