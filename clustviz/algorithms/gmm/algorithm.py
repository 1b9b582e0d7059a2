"""Gaussian mixtures: share the points among the Gaussians, refit those, and repeat.

The loop is `em.climb`, its E step `passes.expect`, and its M step `mixture.Family.maximise`.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from clustviz.algorithms.contract import (
    N_CLUSTERS,
    Algorithm,
    Outcome,
    Story,
    require_distinct,
)
from clustviz.algorithms.gmm.em import Round, first_mixture, fit_em
from clustviz.algorithms.gmm.mixture import Family, Mixture
from clustviz.algorithms.gmm.script import write_script
from clustviz.algorithms.gmm.story import PSEUDOCODE, Ascent
from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError, Remedy
from clustviz.core.jobs import progress_between
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Choice, Integer, Number
from clustviz.data.preparation import Prepared
from clustviz.space import Space

_MOST_ENTRIES = 2_000_000  # in the covariance matrices of one iteration
_MOST_RESPONSIBILITIES = 20_000_000
_SAME_FIT = 1e-9  # per point; within it, the earlier start stays the best


def gmm(
    space: Space,
    seed: int,
    *,
    n_components: int,
    covariance_type: str,
    init: str,
    n_init: int,
    max_iter: int,
    tol: float,
) -> Story:
    require_distinct(space, n_components)
    family = Family.over(space.columns, covariance_type)
    _require_room(family, n_components)

    best: list[Round] = []
    for attempt in range(n_init):
        with progress_between(attempt / n_init, (attempt + 1) / n_init):
            rng = np.random.default_rng([seed, attempt])
            start = first_mixture(family, space.points, n_components, init, rng)
            rounds = fit_em(start, max_iter, tol)
        if not best or rounds[-1].log_likelihood > best[-1].log_likelihood + _SAME_FIT * len(space):
            best = rounds

    ascent, n_iter, mixture = Ascent(space, init, best), len(best) - 1, best[-1].mixture
    mixture.responsibilities(space.points[:1])  # compiled here, not when first drawn
    yield from _notices(ascent)
    yield from ascent.chapters()
    fields = {
        "weights": mixture.weights,
        "means": space.prepared.to_original(mixture.means),
        "covariances": _original_covariances(mixture, space.prepared),
        **ascent.scores(n_iter),
        "n_iter": n_iter,
        "responsibilities": _responsibilities(mixture, space),
    }
    script = partial(write_script, start=best[0].mixture, max_iter=max_iter, tol=tol)
    return Outcome(
        ascent.labels_after(n_iter), fields, bic=ascent.scores(n_iter)["bic"], script=script
    )


def _require_room(family: Family, count: int) -> None:
    width = len(family.columns)
    if not family.diagonal and count * width**2 > _MOST_ENTRIES:
        raise InputError(
            msg(
                "With K = {count}, covariance matrices can span at most {limit} columns; this data "
                "has {width}. Use diagonal covariances, or the first principal components.",
                count=count,
                limit=int((_MOST_ENTRIES / count) ** 0.5),
                width=width,
            ),
            Remedy(msg("Use diagonal covariances"), {"covariance_type": "diag"}),
        )


def _notices(ascent: Ascent) -> Iterator[Message]:
    n_iter, last = len(ascent.rounds) - 1, ascent.rounds[-1]
    if not last.converged:
        yield msg("The limit of {n} iterations was reached before convergence.", n=n_iter)
    if floored := np.flatnonzero(last.mixture.floored).tolist():
        yield plural(
            "Gaussian {which} has no spread in some direction, so its variance there is held at "
            "a millionth of the data's. That inflates the log-likelihood.",
            "Gaussians {which} have no spread in some direction, so their variance there is held "
            "at a millionth of the data's. That inflates the log-likelihood.",
            n=len(floored),
            which=floored,
        )
    sizes = np.bincount(ascent.labels_after(n_iter), minlength=ascent.size)
    if empty := np.flatnonzero(sizes == 0).tolist():
        yield plural(
            "Gaussian {which} is the likeliest for no point, so its cluster is empty.",
            "Gaussians {which} are the likeliest for no point, so their clusters are empty.",
            n=len(empty),
            which=empty,
        )


def _responsibilities(mixture: Mixture, space: Space) -> Floats | None:
    count = len(mixture.weights)
    if count * len(space.prepared.table) > _MOST_RESPONSIBILITIES:
        return None
    return space.prepared.per_row(mixture.blend(np.eye(count)), np.nan)


def _original_covariances(mixture: Mixture, prepared: Prepared) -> Floats | None:
    """In scikit-learn's shapes, widened where undoing the preparation needs more numbers."""
    kind = mixture.family.covariance_type
    spread = 1.0 if prepared.by_columns else prepared.scaling.spread
    if prepared.axes and prepared.axes.mean.size**2 * len(mixture.weights) > _MOST_ENTRIES:
        return None  # thousands of columns, reduced: the matrices would take gigabytes
    if mixture.family.diagonal and not prepared.axes:
        variances = mixture.variances * spread**2
        return variances[:, 0] if kind == "spherical" and prepared.scale == "none" else variances
    width = prepared.points.shape[1]
    directions = prepared.axes.components[:width] if prepared.axes else np.eye(width)
    covariances = mixture.covariances(directions * spread)
    return covariances[0] if kind == "tied" else covariances


ALGORITHM = Algorithm(
    "gmm",
    msg("Gaussian mixture"),
    msg("Fits K overlapping ellipses, and shares each point among them."),
    rank=70,
    run=gmm,
    parameters=(
        replace(N_CLUSTERS, name="n_components", label=msg("Gaussians K")),
        Choice(
            "covariance_type",
            msg("Covariance"),
            msg(
                "The shapes allowed: any ellipse (full), one ellipse for all (tied), "
                "ellipses along the axes (diagonal), or circles (spherical)."
            ),
            "full",
            {
                "full": msg("Full"),
                "tied": msg("Tied"),
                "diag": msg("Diagonal"),
                "spherical": msg("Spherical"),
            },
        ),
        Choice(
            "init",
            msg("Start"),
            msg("How the first Gaussians are chosen."),
            "kmeans",
            {"kmeans": msg("K-means"), "random": msg("Random points")},
        ),
        Integer(
            "n_init",
            msg("Starts"),
            msg("How many starts are tried. The one with the highest log-likelihood plays."),
            1,
            high=1000,
            advanced=True,
        ),
        Integer(
            "max_iter",
            msg("Iterations"),
            msg("Stop after this many rounds, even if the log-likelihood still rises."),
            500,
            high=10_000,
            advanced=True,
        ),
        Number(
            "tol",
            msg("Tolerance"),
            msg("Stop when a round raises the log-likelihood by less than this per point."),
            1e-6,
            high=1.0,
            slider=(1e-10, 1e-2),
            advanced=True,
        ),
    ),
    pseudocode=lambda measure, values: PSEUDOCODE,
    takes_metric=False,
    is_random=lambda values: True,
    count="n_components",
    fine_steps=msg("Half-steps"),
    fine_by_default=True,
)
