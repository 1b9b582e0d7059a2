"""A point that stands for each cluster of a frame, whatever the algorithm."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.core.timeline import Frame
from clustviz.data.preparation import Prepared


@runtime_checkable
class WithCentres(Protocol):
    """The detail of a method that has centres of its own."""

    @property
    def cluster_centres(self) -> Floats:
        """One for each cluster so far, in prepared coordinates."""


class ClusterCentres(NamedTuple):
    clusters: Ints
    points: Floats
    are_means: bool  # the method has none of its own


def centres_of(frame: Frame[object], prepared: Prepared, most: int) -> ClusterCentres | None:
    """None if there are more than `most` clusters."""
    if isinstance(frame.detail, WithCentres) and len(own := frame.detail.cluster_centres):
        return ClusterCentres(np.arange(len(own)), own, False) if len(own) <= most else None
    clusters = np.unique(frame.labels[frame.labels >= 0])
    if len(clusters) > most:
        return None
    means = np.empty((len(clusters), prepared.points.shape[1]))
    for mean, cluster in zip(means, clusters, strict=True):
        checkpoint()
        mean[:] = prepared.points[frame.labels == cluster].mean(axis=0)
    return ClusterCentres(clusters, means, True)
