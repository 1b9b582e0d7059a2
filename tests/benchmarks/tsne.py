"""The peers compute the same 1,000 iterations. "Same answer" compares the neighbours kept."""

import tracemalloc
from contextlib import suppress
from functools import partial
from time import perf_counter

from openTSNE import TSNE as OpenTSNE
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

import clustviz
from tests.benchmarks.harness import Row, blobs, race

PEERS = {
    "scikit-learn": lambda points: TSNE(random_state=0, n_jobs=-1).fit_transform(points),
    "openTSNE": lambda points: OpenTSNE(n_iter=750, n_jobs=-1, random_state=0).fit(points),
}
with suppress(ImportError):  # it is built for x86 processors only
    from sklearnex.manifold import TSNE as IntelTSNE

    PEERS["scikit-learn-intelex"] = lambda points: IntelTSNE(random_state=0).fit_transform(points)


def _kept(points, layout):
    """The share of each point's 10 nearest neighbours that are still so in the layout."""
    before, after = (
        NearestNeighbors(n_neighbors=10).fit(places).kneighbors(return_distance=False)
        for places in (points, layout)
    )
    return (before[:, :, None] == after[:, None]).sum() / before.size


def _race(points, peer):
    return race(
        f"t-SNE, {len(points):,} x {points.shape[1]}",
        lambda: clustviz.run(points, "tsne", scale="none").embedding,
        {peer: partial(PEERS[peer], points)},
        lambda ours, theirs: _kept(points, ours) > _kept(points, theirs) - 0.01,
    )


def rows():
    for points in (load_digits().data, blobs(5000, 50), blobs(20_000, 16)):
        yield from (_race(points, peer) for peer in PEERS)
    points, start = blobs(100_000, 16), perf_counter()
    tracemalloc.start()
    clustviz.run(points, "tsne")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row(f"t-SNE, 100,000 x 16, {peak / 1e6:.0f} MB at most", perf_counter() - start)
