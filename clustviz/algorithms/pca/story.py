"""PCA, told as frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property, partial

import numpy as np

from clustviz.algorithms.pca.analysis import Analysis
from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg, plural
from clustviz.core.timeline import READY, Chapter, Frame, Phase, StepEnds, unassigned

PSEUDOCODE = (
    msg("centre each column, and scale it if asked"),
    msg("work out the covariance matrix S"),
    msg("for each axis in turn"),
    msg("    take the direction of most remaining variance"),
    msg("project each point onto the kept axes"),
    msg("rebuild each point from its scores"),
)
SHOWN_COLUMNS = 64  # of the covariance matrix

_SINGLE_AXES = 3  # a whole Step finds the rest together
_CENTRING = {
    "none": "z_{ij} = x_{ij} − m_{j}",
    "zscore": "z_{ij} = (x_{ij} − m_{j}) / s_{j}",
    "minmax": "z_{ij} = (x_{ij} − m_{j}) / (max_{j} − min_{j})",
}
_COVARIANCE = Phase(
    "covariance", msg("find the covariances"), 1, "S_{ab} = Σ_{i} z_{ia} z_{ib} / (n − 1)"
)
_AXIS = Phase("axis", msg("find an axis"), 3, "S v_{k} = λ_{k} v_{k},   ‖v_{k}‖ = 1")
_PROJECT = Phase("project", msg("project"), 4, "t_{ik} = z_{i} · v_{k}")
_REBUILD = Phase(
    "reconstruct",
    msg("rebuild"),
    5,
    "ẑ_{i} = Σ_{k} t_{ik} v_{k}\nE = Σ_{i} ‖z_{i} − ẑ_{i}‖^{2} / (n − 1)",
)


class Stage(IntEnum):
    READY = auto()
    CENTRED = auto()
    COVARIANCE = auto()
    AXES = auto()
    PROJECTED = auto()
    REBUILT = auto()


@dataclass(frozen=True, eq=False)
class Principal:
    """The detail of a PCA frame."""

    analysis: Analysis
    stage: Stage
    found: int = 0  # how many axes are known so far
    used: int = 0  # how many the points are projected onto, or rebuilt from


class PrincipalInPlane(Principal):
    """The detail where there are just two columns, so that other lines can be tried."""


def chapters(analysis: Analysis) -> Iterator[Chapter]:
    teller, count = _Teller(analysis), len(analysis.variances)
    centre = Phase("centre", msg("centre and scale"), 0, _CENTRING[analysis.prepared.scale])
    single = min(count, _SINGLE_AXES)
    yield Chapter.of(READY, teller.ready)
    yield Chapter.of(centre, teller.centred)
    yield Chapter.of(_COVARIANCE, teller.covariance)
    yield Chapter(_AXIS, single, partial(teller.axis, 0))
    yield Chapter(_AXIS, count - single, partial(teller.axis, single), StepEnds.LAST)
    yield Chapter.of(_PROJECT, teller.projected)
    yield Chapter(_REBUILD, analysis.kept, teller.rebuilt)


@dataclass(frozen=True, eq=False)
class _Teller:
    analysis: Analysis

    @cached_property
    def _labels(self) -> Ints:
        return unassigned(len(self.analysis.prepared.points))

    @cached_property
    def _names(self) -> list[str]:
        return self.analysis.prepared.names

    def _frame(
        self, message: Message, stage: Stage, found: int = 0, used: int = 0
    ) -> Frame[Principal]:
        detail = PrincipalInPlane if len(self._names) == 2 else Principal
        return Frame(self._labels, message, detail(self.analysis, stage, found, used))

    def ready(self) -> Frame[Principal]:
        message = plural(
            "{points} points in {n} dimension. Which direction holds the most spread?",
            "{points} points in {n} dimensions. Which direction holds the most spread?",
            n=len(self._names),
            points=len(self._labels),
        )
        return self._frame(message, Stage.READY)

    def centred(self) -> Frame[Principal]:
        prepared = self.analysis.prepared
        means = prepared.to_original(self.analysis.axes.mean).tolist()
        values = {"means": means, "spreads": prepared.scaling.spread.tolist()}
        if prepared.scale == "none":
            message = msg(
                "The origin moved to the mean ({means}). Nothing is scaled, so a wide column "
                "counts for more.",
                **values,
            )
        elif prepared.scale == "zscore":
            message = msg(
                "The origin moved to the mean ({means}), and each column was divided by its "
                "standard deviation ({spreads}).",
                **values,
            )
        else:
            message = msg(
                "The origin moved to the mean ({means}), and each column was divided by its "
                "range ({spreads}).",
                **values,
            )
        return self._frame(message, Stage.CENTRED)

    def covariance(self) -> Frame[Principal]:
        analysis = self.analysis
        matrix = analysis.covariance(SHOWN_COLUMNS)
        pairs = np.triu(matrix, 1)
        a, b = np.unravel_index(np.abs(pairs).argmax(), pairs.shape)
        if pairs.any() and len(self._names) <= SHOWN_COLUMNS:
            message = msg(
                "The variances on the diagonal of S add up to {total}. The strongest covariance "
                "is {value}, between “{one}” and “{other}”.",
                total=analysis.errors[0],
                value=pairs[a, b],
                one=self._names[a],
                other=self._names[b],
            )
        else:
            message = msg(
                "The variances on the diagonal of S add up to {total}.", total=analysis.errors[0]
            )
        return self._frame(message, Stage.COVARIANCE)

    def axis(self, first: int, offset: int) -> Frame[Principal]:
        index, axes = first + offset, self.analysis.axes
        heaviest = int((np.abs(axes.components[index]).round(9)).argmax())
        values = {
            "k": index + 1,
            "variance": self.analysis.variances[index],
            "share": axes.shares[index],
            "so_far": axes.shares[: index + 1].sum(),
            "name": self._names[heaviest],
            "loading": axes.components[index, heaviest],
        }
        if index == 0:
            message = msg(
                "PC1 is the direction of most spread: its variance is {variance}, {share:.1%} of "
                "the total. Its largest loading is {loading:.3f}, on “{name}”.",
                **values,
            )
        elif values["variance"]:
            message = msg(
                "PC{k} has the most spread at right angles to the axes before it: variance "
                "{variance}, or {share:.1%}. That makes {so_far:.1%} so far.",
                **values,
            )
        else:
            message = msg("PC{k} has variance 0: the axes before it hold all the spread.", **values)
        return self._frame(message, Stage.AXES, index + 1)

    def projected(self) -> Frame[Principal]:
        analysis = self.analysis
        scores = analysis.axes.scores(analysis.prepared.points[0], analysis.kept)
        message = plural(
            "Each point drops onto PC1 at right angles. How far along it lands is its score: "
            "point {name} scores {scores}.",
            "Each point drops onto each of the {n} kept axes at right angles. How far along it "
            "lands is its score: point {name} scores {scores}.",
            n=analysis.kept,
            name=analysis.prepared.point_name(0),
            scores=np.where(analysis.variances[: analysis.kept], scores, 0.0).tolist(),
        )
        return self._frame(message, Stage.PROJECTED, len(analysis.variances), analysis.kept)

    def rebuilt(self, index: int) -> Frame[Principal]:
        errors, used = self.analysis.errors, index + 1
        if errors[used]:
            message = plural(
                "Rebuilt from {n} component, the points keep {share:.1%} of the variance. "
                "The error E is {error}, the variance of the axes left out.",
                "Rebuilt from {n} components, the points keep {share:.1%} of the variance. "
                "The error E is {error}, the variance of the axes left out.",
                n=used,
                share=1 - errors[used] / errors[0],
                error=errors[used],
            )
        else:
            message = plural(
                "Rebuilt from {n} component, every point is exactly where it was: the error E "
                "is 0.",
                "Rebuilt from {n} components, every point is exactly where it was: the error E "
                "is 0.",
                n=used,
            )
        return self._frame(message, Stage.REBUILT, len(errors) - 1, used)
