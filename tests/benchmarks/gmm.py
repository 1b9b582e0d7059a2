import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

import clustviz
from tests.benchmarks.harness import blobs, race


def _race(name, points, kind="full", iterations=30):
    """Each side is timed from its own K-means start; then the peer continues from our answer."""
    settings = {"n_components": 10, "covariance_type": kind, "max_iter": iterations, "tol": 0}
    settings["n_init"] = 1  # the same work as the peer

    def agree(ours, peer):
        spreads = ours.covariances
        precisions = np.linalg.inv(spreads) if kind in ("full", "tied") else 1 / spreads
        peer.set_params(max_iter=1, init_params="random_from_data", weights_init=ours.weights)
        peer.set_params(means_init=ours.means, precisions_init=precisions)
        return np.isclose(peer.fit(points).lower_bound_ * len(points), ours.log_likelihood, 1e-9)

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return race(
            f"Mixture, {name}, K=10, {kind}, {iterations} iterations",
            lambda: clustviz.run(points, "gmm", **settings),
            {"scikit-learn": lambda: GaussianMixture(**settings, random_state=0).fit(points)},
            agree,
        )


def rows():
    yield _race("100,000 x 2", blobs(100_000, 2))
    yield _race("uniform 20,000 x 8", np.random.default_rng(0).random((20_000, 8)))
    for kind in ("full", "tied", "diag"):
        yield _race("10,000 x 50", blobs(10_000, 50), kind)
