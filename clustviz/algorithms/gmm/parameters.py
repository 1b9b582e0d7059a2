"""The settings of a Gaussian mixture, and the check on its size."""

from dataclasses import replace

from clustviz.algorithms.contract import N_CLUSTERS
from clustviz.algorithms.gmm.mixture import Family
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import msg
from clustviz.core.parameters import Choice, Integer, Number

MOST_ENTRIES = 2_000_000  # in the covariance matrices of one iteration

PARAMETERS = (
    replace(N_CLUSTERS, name="n_components", label=msg("Gaussians K")),
    Choice(
        "covariance_type",
        msg("Covariance"),
        msg(
            "The shape that a Gaussian may have: any ellipse (full), the same ellipse for all "
            "(tied), an ellipse along the axes (diagonal), or a circle (spherical)."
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
        msg(
            "How many starts are tried. The one with the highest log-likelihood is shown. "
            "By default, ten starts are compared in short runs."
        ),
        None,
        high=1000,
        advanced=True,
    ),
    Integer(
        "max_iter",
        msg("Iterations"),
        msg("Stop after this many iterations, even if the log-likelihood still rises."),
        500,
        high=10_000,
        advanced=True,
    ),
    Number(
        "tol",
        msg("Tolerance"),
        msg("Stop when an iteration raises the log-likelihood by less than this per point."),
        1e-6,
        high=1.0,
        slider=(1e-10, 1e-2),
        advanced=True,
    ),
)


def require_few_columns(family: Family, count: int) -> None:
    width = len(family.columns)
    if not family.diagonal and count * width**2 > MOST_ENTRIES:
        raise InputError(
            msg(
                "With K = {count}, covariance matrices are limited to {limit} columns, but this "
                "data has {width}. Use diagonal covariances, or the first principal components.",
                count=count,
                limit=int((MOST_ENTRIES / count) ** 0.5),
                width=width,
            ),
            Remedy(msg("Use diagonal covariances"), {"covariance_type": "diag"}),
        )
