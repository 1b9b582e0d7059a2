"""Gaussian mixtures by expectation–maximisation (EM): alternate an E step and an M step."""

import numpy as np

from clustviz.algorithms.contract import Algorithm, Story, require_distinct
from clustviz.algorithms.gmm.mixture import Family, Mixture
from clustviz.algorithms.gmm.outcome import outcome_of
from clustviz.algorithms.gmm.parameters import PARAMETERS, require_few_columns
from clustviz.algorithms.gmm.passes import e_step
from clustviz.algorithms.gmm.starts import Starts
from clustviz.algorithms.gmm.story import PSEUDOCODE, Iteration, Replay, notices
from clustviz.core.blas import factorising
from clustviz.core.jobs import checkpoint, with_progress
from clustviz.core.messages import msg
from clustviz.core.timeline import unassigned
from clustviz.distance.precomputed import needs_coordinates
from clustviz.space import Space

_SAME_FIT = 1e-9  # per point; within it, the earlier start stays the best


def fit_em(mixture: Mixture, max_iter: int, tol: float) -> list[Iteration]:
    """Improve the mixture until its log-likelihood gains less than `tol` for each point."""
    family, iterations = mixture.family, list[Iteration]()
    previous_labels, previous_likelihood = unassigned(family.n_points), -np.inf
    while True:
        # E step: find each Gaussian's responsibility for each point, and the weighted sums.
        log_likelihood, labels, moments = e_step(family.columns, mixture.gaussians)
        converged = abs(log_likelihood - previous_likelihood) < tol * family.n_points
        iterations.append(Iteration.of(mixture, log_likelihood, previous_labels, labels, converged))
        if converged or len(iterations) > max_iter:
            return iterations

        # M step: estimate each Gaussian's weight, mean and covariance from those sums.
        mixture = family.m_step(mixture.standard_means, moments)
        previous_labels, previous_likelihood = labels, log_likelihood
        checkpoint(len(iterations) / min(max_iter, len(iterations) + 50))


def gmm(
    space: Space,
    seed: int,
    *,
    n_components: int,
    covariance_type: str,
    init: str,
    n_init: int | None,
    max_iter: int,
    tol: float,
) -> Story:
    """Run `fit_em` from each start, and play the one with the highest log-likelihood."""
    require_distinct(space, n_components)
    family = Family.over(space.columns, covariance_type)
    require_few_columns(family, n_components)

    best: list[Iteration] = []
    starts = Starts(family, space.points, n_components, init, seed)
    for attempt in with_progress(n_init or 1):
        with factorising(len(family.columns)):
            start = starts.numbered(attempt) if n_init else starts.most_promising(fit_em)
            fit = fit_em(start, max_iter, tol)
        if not best or fit[-1].log_likelihood > best[-1].log_likelihood + _SAME_FIT * len(space):
            best = fit

    replay = Replay(space, init, best)
    yield from notices(replay)
    yield from replay.chapters()
    return outcome_of(replay)


ALGORITHM = Algorithm(
    "gmm",
    msg("Gaussian mixture"),
    msg("Fits K Gaussians, and gives each point a probability of belonging to each Gaussian."),
    rank=70,
    run=gmm,
    parameters=PARAMETERS,
    pseudocode=lambda measure, values: PSEUDOCODE,
    check_compatible=lambda measure, values: (
        None if measure.has_coordinates else needs_coordinates(msg("A Gaussian mixture"))
    ),
    takes_metric=False,
    is_random=lambda values: True,
    count="n_components",
    fine_steps=msg("Half-steps"),
    fine_by_default=True,
)
