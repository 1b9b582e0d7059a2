"""Expectation–maximisation from one start, recording the mixtures and the labels that changed."""

from dataclasses import dataclass, replace

import numpy as np

from clustviz.algorithms.gmm.mixture import Family, Mixture
from clustviz.algorithms.gmm.passes import expect
from clustviz.algorithms.kmeans.lloyd import lloyd
from clustviz.algorithms.kmeans.seeding import choose_centres
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.timeline import unassigned

_KMEANS_ITERATIONS = 300
_USUAL_ROUNDS = 50  # at which the progress shown is a half, since the end is not known


@dataclass(frozen=True, eq=False)
class Round:
    """A mixture, and what the E step made of it."""

    mixture: Mixture
    log_likelihood: float
    changed: Ints  # the points whose likeliest component is new
    joined: Ints  # and that component, for each of them
    converged: bool


def first_mixture(
    family: Family, points: Floats, size: int, method: str, rng: np.random.Generator
) -> Mixture:
    if method == "random":
        picks = [pick.point for pick in choose_centres(points, size, "random", rng)]
        broad = family.of_groups([family.columns] * size)
        return replace(broad, standard_means=family.columns.T[picks].copy())
    picks = [pick.point for pick in choose_centres(points, size, "k-means++", rng)]
    with progress_between(0, 0.1):
        descent = lloyd(points, points[picks], _KMEANS_ITERATIONS)
    # Numbered along the first column, so that colours survive an edit of the points.
    order = descent.half_steps[-1].centres[:, 0].argsort(kind="stable")
    return family.of_groups([family.columns.compress(descent.labels == k, axis=1) for k in order])


def fit_em(mixture: Mixture, max_iter: int, tol: float) -> list[Round]:
    """E and M steps in turn, until the log-likelihood gains less than `tol` for each point."""
    family, rounds = mixture.family, list[Round]()
    size = family.columns.shape[1]
    labels, before = unassigned(size), -np.inf
    while True:
        total, likeliest, moments = expect(family.columns, mixture.gaussians)
        converged = abs(total - before) < tol * size
        changed = np.flatnonzero(likeliest != labels).astype(np.int32)
        log_likelihood = total - size * family.log_volume
        rounds.append(Round(mixture, log_likelihood, changed, likeliest[changed], converged))
        if converged or len(rounds) > max_iter:
            return rounds
        mixture = family.maximise(mixture.standard_means, moments)
        labels, before = likeliest, total
        done = len(rounds)
        checkpoint(max(done / max_iter, done / (done + _USUAL_ROUNDS)))
