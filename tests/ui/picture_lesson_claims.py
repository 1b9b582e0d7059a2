"""What the lessons on t-SNE, the autoencoder and photos claim. See lesson_claims.py.

Another processor trains a slightly different layout or network, so those claims are bounds.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from tests.ui.lesson_claims import Pane


def features(pane):
    return np.column_stack([column.values for column in pane.table.features])


def pca_share(pane, count):
    return PCA(count).fit(features(pane)).explained_variance_ratio_.sum()


def beside_their_kind(points, classes):
    return np.mean(classes[KDTree(points).query(points, 2)[1][:, 1]] == classes)


def widths_and_gaps(points, classes):
    groups = [points[classes == k] for k in range(3)]
    return np.array([g.std(axis=0).mean() for g in groups]), pdist([g.mean(axis=0) for g in groups])


def clumping(points):
    """How much nearer the nearest point is than the tenth nearest."""
    distances = KDTree(points).query(points, 11)[0]
    return np.median(distances[:, 10] / distances[:, 1])


def t_sne(app):
    it = Pane(app)
    assert beside_their_kind(it.points, it.classes) < 0.65
    yield [len(it.table.features), pca_share(it, 2)]
    yield [it.values["perplexity"]]
    assert beside_their_kind(it.fields["embedding"], it.classes) > 0.95
    yield [0.95]
    widths, gaps = widths_and_gaps(features(it), it.classes)
    assert gaps[2] < gaps[:2].min() / 3
    yield [round(widths[0] / widths[1:].mean())]
    widths, gaps = widths_and_gaps(it.fields["embedding"], it.classes)
    assert widths.max() < 1.5 * widths.min() and gaps[2] > gaps[:2].min() / 2
    yield []
    other, even = Pane(app, 1), clumping(features(it))
    assert clumping(it.fields["embedding"]) > 3 * even > 2 * clumping(other.fields["embedding"])
    yield [it.values["perplexity"], other.values["perplexity"]]


def autoencoder(app):
    it = Pane(app)
    assert it.detail.model.epoch == 0 and it.detail.model.share < 0.3
    yield []
    assert it.detail.model.angle < 0.5 and abs(it.detail.model.share - pca_share(it, 1)) < 5e-4
    yield [pca_share(it, 1)]
    assert it.values["n_components"] == 1 and it.detail.model.share > 0.98
    yield [it.values["hidden"], 0.98]
    assert it.detail.model.share > 0.5
    yield [len(it.table.features), it.values["n_components"], 0.5, pca_share(it, 2)]
    noisy = it.state.run.space.points

    def error(count):
        pca = PCA(count, svd_solver="full").fit(noisy)
        return np.sqrt(np.mean((pca.inverse_transform(pca.transform(noisy)) - features(it)) ** 2))

    count = it.values["n_components"]
    assert error(40) > error(count)
    yield [it.values["added_noise"], count, error(count)]


def photo(app):
    it = Pane(app)
    pixels = len(it.table.photo)

    def size():
        count = it.values["n_clusters"]
        bits = np.log2(count)
        return [count, bits, (bits * pixels + 24 * count) / (24 * pixels)]

    yield [8 * len(it.table.features), len(it.table), pixels]
    assert (np.ptp(it.fields["centers"], axis=1) < 60).all()  # neither is a strong colour
    yield size()
    assert it.values["init"] == "random" and it.detail.half_step == 0
    yield [len(it.detail.positions)]
    yield size()
    red, _, blue = features(it).T
    assert 0 < np.mean(blue > red + 30) < 0.03
    assert (it.fields["centers"][:, 2] < it.fields["centers"][:, 0]).all()
    yield [it.clusters]


CLAIMS = {"14-t-sne": t_sne, "15-autoencoder": autoencoder, "16-photo": photo}
