"""Principal component analysis: find the directions of most spread, and keep the first few."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from clustviz.algorithms.contract import Algorithm, Outcome, Story
from clustviz.algorithms.pca.analysis import Analysis, count_for_share
from clustviz.algorithms.pca.script import write_script
from clustviz.algorithms.pca.story import PSEUDOCODE, chapters
from clustviz.core.errors import InputError, Remedy
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Number
from clustviz.data.principal import Axes, principal_axes
from clustviz.space import Space

_TAKES_OVER = 0.9  # one column's share of all the variance


def pca(space: Space, seed: int, *, n_components: float | None) -> Story:
    prepared = space.prepared
    axes = space.memo("principal axes", None, lambda: principal_axes(space.points))
    checkpoint()
    if not axes.variances.any():
        raise prepared.too_few(
            msg("PCA looks for spread, so it needs at least two different points.")
        )
    analysis = Analysis(prepared, axes, _kept(axes, n_components))

    shares = analysis.column_variances / axes.variances.sum()
    unscaled = prepared.scale == "none" and prepared.keeps_columns and prepared.table.needs_scaling
    if unscaled and len(shares) > 1 and shares.max() > _TAKES_OVER:
        yield msg(
            "Without scaling, “{name}” holds {share:.1%} of all the variance, so PC1 is little "
            "more than that column. Z-scores give every column an equal say.",
            name=prepared.names[shares.argmax()],
            share=shares.max(),
        )
    yield from chapters(analysis)

    kept = analysis.kept
    scores = axes.scores(space.points, kept)
    fields = {
        "n_components": kept,
        "components": axes.components[:kept].copy(),
        "explained_variance": axes.variances[:kept].copy(),
        "explained_variance_ratio": axes.shares[:kept],
        "mean": prepared.to_original(axes.mean),
        "reconstruction_error": float(analysis.errors[kept]),
        "scores": prepared.per_row(scores, np.nan),
    }
    return Outcome(
        None,
        fields,
        coordinates={f"PC{i + 1}": column for i, column in enumerate(scores.T)},
        automatic={"n_components": kept},
        script=partial(write_script, components=axes.components[:kept]),
    )


def _kept(axes: Axes, wanted: float | None) -> int:
    available = len(axes.variances)
    if wanted is None:
        return available
    if wanted < 1:
        return count_for_share(axes, wanted)
    if wanted > available:
        raise InputError(
            plural(
                "This data has only {n} principal component, so {wanted} cannot be kept.",
                "This data has only {n} principal components, so {wanted} cannot be kept.",
                n=available,
                wanted=wanted,
            ),
            Remedy(msg("Keep every component"), {"n_components": None}),
        )
    return int(wanted)


@dataclass(frozen=True)
class CountOrShare(Number):
    def parse(self, value: Any) -> float:
        parsed = super().parse(value)
        if parsed >= 1 and not parsed.is_integer():
            raise self.refusal(value, self._expected())
        return parsed if parsed < 1 else int(parsed)

    def _expected(self) -> Message:
        return msg("a whole number from 1, or a share between 0 and 1")


ALGORITHM = Algorithm(
    "pca",
    msg("Principal components (PCA)"),
    msg("Finds the directions along which the points spread most."),
    rank=80,
    run=pca,
    parameters=(
        CountOrShare(
            "n_components",
            msg("Keep"),
            msg("How many components to keep, or the share of the variance, such as 0.95."),
            None,
            above_low=True,
        ),
    ),
    pseudocode=lambda measure, values: PSEUDOCODE,
    takes_metric=False,
    finds_clusters=False,
    fine_steps=msg("Every axis"),
)
