"""Running our K-means on the rows of the eigenvectors."""

import numpy as np

from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.kmeans.algorithm import ALGORITHM as KMEANS
from clustviz.core.arrays import Floats
from clustviz.core.parameters import resolve
from clustviz.core.timeline import Chapter
from clustviz.data import preparation
from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES
from clustviz.space import Space


def kmeans_on(embedding: Floats, seed: int) -> tuple[list[Chapter], Outcome]:
    """The chapters of K-means with one cluster for each column, and its outcome."""
    # With fewer digits, the mean of equal rows is exact, so that J is 0 rather than 1e-33.
    table = Table.of_points(embedding.astype(np.float32).astype(float))
    unscaled = resolve(preparation.PARAMETERS, {"scale": "none"}, KMEANS.label)
    settings = resolve(KMEANS.parameters, {"n_clusters": embedding.shape[1]}, KMEANS.label)
    story = KMEANS.run(Space.of(table, MEASURES["euclidean"], unscaled), seed, **settings)
    chapters = []
    try:
        while True:
            if isinstance(part := next(story), Chapter):
                chapters.append(part)
    except StopIteration as end:
        return chapters, end.value
