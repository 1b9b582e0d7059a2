"""What each shipped lesson claims, checked on the runs that the window shows.

Each generator is resumed once at every stop. It asserts what the words say, and yields the real
value of every number in the English text and its task, in order.
"""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.svm import SVC

import clustviz


class Pane:
    """What one canvas shows just now."""

    def __init__(self, app, index=0):
        self._player = app.workspace.players[index]

    state = property(lambda self: self._player.state)
    table = property(lambda self: self.state.run.table)
    values = property(lambda self: self.state.run.setup.values)
    fields = property(lambda self: self.state.run.outcome.fields)
    detail = property(lambda self: self.state.detail)
    labels = property(lambda self: self.state.labels)
    points = property(lambda self: self.state.projection.positions)
    classes = property(lambda self: self.table.classes.values.astype(int))
    clusters = property(lambda self: self.labels.max() + 1)
    noise = property(lambda self: (self.labels == -1).sum())
    cost = property(lambda self: ((self.points - self.detail.positions[self.labels]) ** 2).sum())
    agreement = property(lambda self: adjusted_rand_score(self.classes, self.labels))
    silhouette = property(lambda self: silhouette_score(self.points, self.labels))
    crossed = property(lambda self: contingency_matrix(self.classes, self.labels))
    homes = property(lambda self: [commonest(self.labels[self.classes == c]) for c in range(3)])

    def rerun(self, **changes):
        setup = self.state.run.setup.changed(**changes)
        return clustviz.run(self.table, setup.algorithm_name, metric=setup.metric, **setup.given)

    def distance(self, a, b):
        return self.state.projection.space.matrix(np.array([a, b]))[0, 1]


def commonest(values):
    return max(set(values), key=list(values).count)


def without_labels(app):
    it = Pane(app)
    assert app.workspace.scene.switches["classes"]
    yield [len(it.table)]
    assert not app.workspace.scene.switches["classes"] and it.clusters < 0
    yield []
    yield [it.clusters, it.crossed.max(axis=1).sum(), len(it.table)]
    halves, setosa = it.rerun(n_clusters=2).labels, it.classes == 0
    assert it.table.classes.levels[0] == "setosa" and adjusted_rand_score(setosa, halves) == 1
    yield [setosa.sum()]
    assert it.homes[0] != it.homes[1] == it.homes[2]
    yield [it.clusters]


def k_means(app):
    it = Pane(app)
    yield [len(it.detail.positions)]
    assigned = it.cost
    assert (cdist(it.points, it.detail.positions).argmin(axis=1) == it.labels).all()
    yield [assigned]
    means = [it.points[it.labels == k].mean(axis=0) for k in range(3)]
    np.testing.assert_allclose(it.detail.positions, means)
    yield [assigned, it.cost]
    assert app.canvas.tool.name == "predict"
    yield [(cdist(it.points, it.detail.positions).argmin(axis=1) != it.labels).sum()]
    assert (np.diff(it.detail.replay.costs) <= 0).all()
    yield [it.fields["n_iter"], it.cost]


def starts(app):
    it = Pane(app)
    landed = it.classes[cdist(it.detail.positions, it.points).argmin(axis=1)]
    assert sorted(np.bincount(landed, minlength=3)) == [0, 1, 2]
    yield []
    assert len(set(it.homes)) == 2 and sorted((it.crossed > 20).sum(axis=1)) == [1, 1, 2]
    yield [it.cost]

    def stuck(costs):
        return (costs > it.cost * 1.001).sum()

    costs = it.fields["start_inertias"]
    yield [len(costs), stuck(costs), it.cost]
    squares = cdist(it.points, it.detail.positions, "sqeuclidean")[:, 0]
    np.testing.assert_allclose(it.detail.weights, squares)
    assert squares[it.classes != it.classes[squares.argmin()]].sum() > 0.9 * squares.sum()
    yield []
    costs = it.fields["start_inertias"]
    yield [len(costs), stuck(costs), stuck(it.rerun(init="random").start_inertias)]


def choosing_k(app):
    it = Pane(app)
    yield [
        it.clusters,
        3,
        it.cost,
        it.rerun(n_clusters=3).inertia,
        4,
        it.rerun(n_clusters=4).inertia,
    ]
    yield [1, 0, it.clusters, it.silhouette]
    assert sorted((it.crossed > 35).sum(axis=1)) == [1, 2, 2]
    yield [it.clusters, it.silhouette]
    scores = [silhouette_score(it.points, it.rerun(n_clusters=k).labels) for k in range(2, 11)]
    assert max(scores) <= 0.42
    yield [10, max(scores)]


def where_k_means_fails(app):
    it = Pane(app)
    assert it.crossed.min() > 25
    assert SVC(kernel="linear", C=1000).fit(it.points, it.classes).score(it.points, it.classes) < 1
    yield []
    right = Pane(app, 1)
    assert it.crossed.min() > 25 and right.agreement == 1
    yield []
    right = Pane(app, 1)
    assert it.crossed.min() > 40 and right.agreement == 1
    yield []
    right_cost = sum(it.points[it.classes == c].var(axis=0).sum() * 100 for c in range(3))
    assert it.agreement < 0.5 and it.cost < right_cost and right.agreement == 1
    yield [len(it.table)]
    big, small, other = np.bincount(it.classes)
    assert small == other and it.homes[1] == it.homes[2] and (it.crossed[0] > 100).sum() == 2
    assert len(set(right.homes) - {-1}) == right.clusters == 3
    yield [big, small]
    assert len(set(it.labels[:16])) == 1 and it.labels[16] != it.labels[0]
    assert adjusted_rand_score(right.labels[:16], [0] * 8 + [1] * 8) == 1
    yield []


def dbscan(app):
    it = Pane(app)
    assert it.state.phase.name == "start"
    yield [it.values["eps"], it.values["min_samples"]]
    assert [b.text() for b in app.window.canvas_area.bars["predict"].choices] == [
        "Core",
        "Not core",
    ]
    yield [it.values["min_samples"]]
    core = it.fields["core"]
    yield [it.clusters, core.sum(), (~core & (it.labels >= 0)).sum(), it.noise]
    right = Pane(app, 1)
    assert set(right.labels) == {0}
    yield [it.values["eps"], it.noise, len(it.table), right.values["eps"]]
    yield [it.fields["eps"], it.clusters, it.noise]


def hdbscan(app):
    it, right = Pane(app), Pane(app, 1)
    assert it.homes[0] == -1 and len(set(it.homes)) == 3
    assert -1 != right.homes[0] != right.homes[1] == right.homes[2]
    for eps in np.arange(0.2, 0.9, 0.02):  # below, most loose points are noise; above, as at 0.8
        labels = it.rerun(eps=eps).labels
        homes = [commonest(labels[it.classes == c]) for c in range(3)]
        whole = homes[0] >= 0 and (labels[it.classes == 0] == homes[0]).mean() > 0.6
        assert not whole or homes[1] == homes[2]
    (size,) = set(np.bincount(it.classes))
    yield [size, it.values["eps"], (it.labels[it.classes == 0] == -1).sum(), right.values["eps"]]
    least = it.values["min_samples"]
    cores = np.sort(cdist(it.points, it.points))[:, least - 1]
    yield [least, round(cores[it.classes == 0].mean() / cores[it.classes > 0].mean())]
    assert it.state.phase.name == "span"
    yield []
    assert len(set(it.homes) - {-1}) == 3
    yield [it.clusters, it.noise, size]


def distances(app):
    it = Pane(app)
    a, b, c, d, e, f = range(6)
    yield [*(it.points[b] - it.points[a]), it.distance(a, b)]
    assert clustviz.distances(it.points, "minkowski", p=1)[a, b] == 7
    yield [1, it.values["p"], it.distance(a, b)]
    assert clustviz.distances(it.points, "minkowski", p=100)[a, b] < 4.001
    yield [it.distance(a, b)]
    assert (it.points[d] - it.points[a] == it.points[f] - it.points[e]).all()
    yield [it.distance(a, d), it.distance(e, f)]
    pair = it.points[[b, c]]
    yield [*pair.ravel(), *pair.min(axis=0), pair.sum(), 1 - it.distance(b, c), it.distance(b, c)]
    rows = app.workspace.selection.rows
    step = np.diff(it.points[rows], axis=0)[0]
    variances, axes = np.linalg.eigh(np.cov(it.points.T))
    length = np.linalg.norm(step)
    assert abs(step @ axes[:, 0]) > 0.99 * length
    yield [length, it.distance(*rows), length / np.sqrt(variances[1])]


def binary_and_mixed(app):
    it = Pane(app)
    products = np.array([column.name for column in it.table.features])
    bought = np.column_stack([column.values for column in it.table.features]) == 1
    yuna, sujin = app.workspace.selection.rows
    assert [*products[bought[yuna]], *products[bought[sujin]]] == ["kimchi", "nappies"]
    yield [(bought[yuna] == bought[sujin]).sum(), len(products), 1 - it.distance(yuna, sujin)]
    assert "kimchi" in products[bought[it.table["name"].levels.index("Seoyeon")]]
    yield [(bought[yuna] | bought[sujin]).sum(), 1 - it.distance(yuna, sujin)]

    def usual(labels, row):
        return set(products[bought[labels == labels[row]].mean(axis=0) > 0.5])

    assert {"rice", "kimchi"} <= usual(it.labels, yuna) and "nappies" in usual(it.labels, sujin)
    matched = it.rerun(metric="matching").labels
    assert matched[yuna] == matched[sujin] and "cola" in usual(matched, yuna)
    assert (bought[matched == matched[yuna]] & (bought[yuna] | bought[sujin])).sum() == 2
    yield []
    home = dict(zip(products, it.labels, strict=True))
    pairs = [("cola", "crisps"), ("rice", "kimchi"), ("nappies", "wipes")]
    assert sorted((home[a], home[b]) for a, b in pairs) == [(0, 0), (1, 1), (2, 2)]
    yield []
    yield [0, 1, len(it.table.features), 1 - it.distance(*app.workspace.selection.rows)]


def linkages(app):
    it = Pane(app)
    a, b, c, d, e, f = range(6)
    assert it.fields["tree"][:2, :2].tolist() == [[a, b], [c, 6]] and it.detail.row == 1
    yield [it.fields["tree"][1, 2]]
    assert it.fields["tree"][1, :2].tolist() == [d, e] and app.canvas.tool.name == "predict"
    yield [it.fields["tree"][2, 2]]
    assert cdist(it.points, it.points).mean(axis=1).argmax() == e
    timeline = it.state.run.timeline
    assert timeline[timeline.frames_of("move")[-1]].detail.splinter.tolist() == [e, d, f]
    yield []
    right = Pane(app, 1)
    assert it.agreement == 1 and (right.crossed > 0).sum() == 3
    yield []
    left_group, right_group = right.labels[:8], right.labels[13:21]
    assert len({*left_group}) == len({*right_group}) == 1 and left_group[0] != right_group[0]
    assert it.labels[21] not in it.labels[:21]
    unbridged = np.delete(it.points, 10, axis=0)
    parted = clustviz.run(unbridged, "agglomerative", linkage="single", n_clusters=2).labels
    assert parted[0] != parted[12]
    yield [np.bincount(it.labels).max()]


def mixtures(app):
    it = Pane(app)
    yield it.fields["responsibilities"][app.workspace.selection.rows[0]]
    assert (it.state.phase.name, it.values["init"]) == ("expect", "random")
    yield []
    assert it.state.phase.name == "maximise"
    assert (np.diff([each.log_likelihood for each in it.detail.replay.iterations]) >= 0).all()
    yield []
    assert it.agreement == 1 and Pane(app, 1).agreement < 0.4
    assert adjusted_rand_score(it.classes, it.rerun(covariance_type="tied").labels) == 1
    yield []
    curves = app.window.chart_tabs.current.curves
    yield [curves.best(curves.judge), *sorted(it.fields["means"][:, 0])]


def pca(app):
    it = Pane(app)
    assert it.fields["explained_variance"][0] >= 4.5
    yield [it.fields["explained_variance"][0]]
    (share,) = it.fields["explained_variance_ratio"]
    yield [share, 1 - share]
    columns, loadings = it.table.features, it.fields["components"][0]
    assert columns[loadings.argmax()].name == "proline" and loadings.max() > 0.999
    assert max(columns, key=lambda column: column.values.mean()).name == "proline"
    unscaled = silhouette_score(it.points, it.classes)
    yield [len(columns), it.fields["explained_variance_ratio"][0]]
    assert silhouette_score(it.points, it.classes) > 2 * unscaled
    shares = it.fields["explained_variance_ratio"]
    assert shares[:-1].sum() < 0.95 <= shares.sum()
    yield [shares[0], it.values["n_components"], len(shares), len(columns)]
    shares = it.fields["explained_variance_ratio"]
    yield [len(it.table.features), len(shares), shares.sum()]
    shares = it.fields["explained_variance_ratio"]
    yield [len(shares), shares.sum()]


def best_fitting_plane(app):
    assert app.canvas.context.projection.axes == ("x", "y", "z")
    yield []
    it = Pane(app)
    assert it.detail.found == 2
    yield [it.fields["explained_variance_ratio"][:2].sum()]
    assert abs(app.workspace.angles.rotation[:, 2] @ it.fields["components"][2]) < 0.02
    yield []
    assert app.canvas.context.projection.axes == (1, 2)
    np.testing.assert_allclose(np.corrcoef(it.fields["scores"].T), np.eye(3), atol=1e-9)
    yield []
    yield [it.fields["explained_variance_ratio"][2]]


CLAIMS = {
    "01-without-labels": without_labels,
    "02-k-means": k_means,
    "03-starts": starts,
    "04-choosing-k": choosing_k,
    "05-where-k-means-fails": where_k_means_fails,
    "06-dbscan": dbscan,
    "07-hdbscan": hdbscan,
    "08-distances": distances,
    "09-binary-and-mixed": binary_and_mixed,
    "10-linkages": linkages,
    "11-mixtures": mixtures,
    "12-pca": pca,
    "13-best-fitting-plane": best_fitting_plane,
}
