"""A short Python script that reproduces a run: with scikit-learn or SciPy where they can.

Users' text enters it only through `repr`, so it is always a string and never code.
"""

import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.files import replacing
from clustviz.core.messages import msg
from clustviz.data.preparation import prepare
from clustviz.distance.measures import Domain
from clustviz.distance.points import gap_rule
from clustviz.scene.run import Run

_MOST_PASTED_VALUES = 5000
_RENUMBERED = msg("The same clusters may have other numbers here than in the window.")
_SCALERS = {"zscore": "StandardScaler", "minmax": "MinMaxScaler"}
_SCIPY_NAMES = {
    "manhattan": "cityblock",
    "czekanowski": "braycurtis",
    "matching": "hamming",
    "rogers-tanimoto": "rogerstanimoto",
    "russell-rao": "russellrao",
}


class _Script:
    def __init__(self, run: Run) -> None:
        self.run, self.space = run, run.prepare()
        self.values = {**run.setup.values, **(run.fields or {})}  # with what was automatic
        self.imports = {"import numpy as np"}
        self.lines: list[str] = []

    def use(self, module: str, name: str) -> str:
        self.imports.add(f"from {module} import {name}")
        return name

    def arguments(self, *names: str) -> str:
        return ", ".join(f"{name}={_literal(self.values[name])}" for name in names)

    def distances(self) -> str:
        """An expression for the condensed distances between the rows of X."""
        measure = self.space.measure
        extra = ""
        if measure.name == "minkowski":
            extra = f", {self.arguments('p')}"
        elif measure.name == "mahalanobis":
            self.lines.append("X = X / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)")
            extra = ", VI=np.linalg.pinv(np.atleast_2d(np.cov(X.T)), 1e-12)"
        pdist = self.use("scipy.spatial.distance", "pdist")
        distances = f"{pdist}(X, {_SCIPY_NAMES.get(measure.name, measure.name)!r}{extra})"
        if measure.name in ("dice", "czekanowski"):  # two rows of zeros are 0 apart
            return f"np.nan_to_num({distances})"
        return distances

    def fitted(self, model: str, arguments: str) -> str:
        """A density model's labels, under the run's metric."""
        points = "X"
        if self.space.measure.name != "euclidean":
            arguments += ", metric='precomputed'"
            points = f"{self.use('scipy.spatial.distance', 'squareform')}({self.distances()})"
        return f"{self.use('sklearn.cluster', model)}({arguments}).fit_predict({points})"


def needs_a_file(run: Run) -> bool:
    prepared = run.prepare().prepared
    return len(prepared.rows) * len(prepared.columns) > _MOST_PASTED_VALUES


def script_for(run: Run, data_file: Path | None = None) -> str:
    """The numbers go into the script itself, or into `data_file`, which this writes."""
    script = _Script(run)
    prepared, measure = script.space.prepared, script.space.measure
    recipe = _recipe(run)
    missing = gap_rule(measure, script.values["missing"])
    numbers = prepare(
        run.table, prepared.columns, scale="none", missing=missing, sample=script.values["sample"]
    ).points
    if recipe and measure.domain is Domain.BINARY:
        numbers = script.space.points.T if prepared.by_columns else script.space.points

    script.lines.append(f"columns = {[column.name for column in prepared.columns]!r}")
    if len(prepared.rows) < len(run.table):
        script.lines.append(f"# {msg('Only the rows that were used are here.')}")
    if data_file:
        with replacing(data_file) as stream:
            np.savetxt(stream, numbers, "%.17g", ",")
        script.lines.append(f"X = np.loadtxt({str(data_file)!r}, delimiter=',', ndmin=2)")
    else:
        script.lines.append(f"X = {_literal(numbers)}")
    script.lines.append("")

    if recipe:
        _prepare(script)
        recipe(script)
    else:
        _with_clustviz(script)
    script.lines.append("print(labels)" if run.setup.algorithm.gives_labels else "print(scores)")
    imports = sorted(script.imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*imports, "", *script.lines, ""])


def _recipe(run: Run) -> Callable[[_Script], None] | None:
    name, metric = run.setup.algorithm_name, run.setup.measure.name
    if metric == "gower" or (name == "kmeans" and metric != "euclidean"):
        return None
    recipes = {"kmeans": _kmeans, "agglomerative": _tree, "dbscan": _dbscan, "hdbscan": _hdbscan}
    return (recipes | {"gmm": _mixture, "pca": _pca}).get(name)


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        text = repr(value.tolist()).replace("nan", "np.nan").replace(".0,", ",").replace(".0]", "]")
        lines = textwrap.wrap(text[1:-1], 92, break_long_words=False, break_on_hyphens=False)
        return "np.array([\n    " + "\n    ".join(lines) + "\n], float)"
    value = value.item() if isinstance(value, np.generic) else value
    return "np.inf" if value == np.inf else repr(value)


def _prepare(script: _Script) -> None:
    prepared = script.space.prepared
    if scaler := _SCALERS.get(prepared.scale):
        script.lines.append(f"X = {script.use('sklearn.preprocessing', scaler)}().fit_transform(X)")
    if prepared.by_columns:
        script.lines.append("X = X.T")
    if prepared.axes:
        pca, count = script.use("sklearn.decomposition", "PCA"), prepared.points.shape[1]
        script.lines.append(f"X = {pca}({count}, svd_solver='full').fit_transform(X)")


def _kmeans(script: _Script) -> None:
    start: Floats = script.run.timeline[-1].detail.replay.path[0]
    model, limit = script.use("sklearn.cluster", "KMeans"), script.arguments("max_iter")
    script.lines += [
        f"start = {_literal(start)}",
        f"labels = {model}({len(start)}, init=start, n_init=1, {limit}, tol=0).fit_predict(X)",
    ]


def _tree(script: _Script) -> None:
    link, cut = (script.use("scipy.cluster.hierarchy", name) for name in ("linkage", "fcluster"))
    clusters = int(script.run.timeline[-1].labels.max()) + 1
    source = "X" if script.space.measure.name == "euclidean" else script.distances()
    script.lines += [
        f"tree = {link}({source}, {script.values['linkage']!r})",
        f"# {msg('Cut by the order of the merges. Tied distances may merge in another order.')}",
        "order = np.arange(len(tree), dtype=float)",
        f"# {_RENUMBERED}",
        f"labels = {cut}(tree, {clusters}, 'maxclust_monocrit', monocrit=order) - 1",
    ]


def _dbscan(script: _Script) -> None:
    arguments = f"{script.arguments('eps')} * (1 + 1e-9), {script.arguments('min_samples')}"
    script.lines.append(f"labels = {script.fitted('DBSCAN', arguments)}")


def _hdbscan(script: _Script) -> None:
    arguments = script.arguments("min_cluster_size", "min_samples") + ", copy=True"
    labels = script.fitted("HDBSCAN", arguments)
    script.lines += [
        f"# {msg('A point with tied distances may go another way.')}",
        f"# {_RENUMBERED}",
        f"labels = {labels}",
    ]


def _mixture(script: _Script) -> None:
    start = script.run.timeline[-1].detail.ascent.rounds[0].mixture
    points, kind = script.space.points, script.values["covariance_type"]
    if kind in ("diag", "spherical"):
        spreads = start.variances if kind == "diag" else start.variances[:, 0]
        precisions = f"1 / {_literal(spreads)}"
    else:
        spreads = start.covariances(np.eye(points.shape[1]))
        precisions = f"np.linalg.inv({_literal(spreads[0] if kind == 'tied' else spreads)})"
    floor = 1e-6 * min((v for v in points.var(axis=0) if v > 0), default=1)
    script.lines += [
        f"weights = {_literal(start.weights)}",
        f"means = {_literal(start.means)}",
        f"precisions = {precisions}",
        f"labels = {script.use('sklearn.mixture', 'GaussianMixture')}(",
        f"    {script.arguments('n_components', 'covariance_type', 'max_iter', 'tol')},",
        "    weights_init=weights, means_init=means, precisions_init=precisions,",
        f"    reg_covar={floor:.3g},",
        ").fit_predict(X)",
    ]


def _pca(script: _Script) -> None:
    pca = script.use("sklearn.decomposition", "PCA")
    script.lines += [
        f"model = {pca}({script.arguments('n_components')}, svd_solver='full')",
        "scores = model.fit_transform(X)",
        "print(model.explained_variance_ratio_)",
    ]


def _with_clustviz(script: _Script) -> None:
    setup, prepared = script.run.setup, script.space.prepared
    script.imports.add("import clustviz")
    data = "X"
    if setup.measure.domain is not Domain.NUMBERS:
        column, kind, table = (
            script.use("clustviz.data.table", n) for n in ("Column", "Kind", "Table")
        )
        described = [(str(c.kind), () if c.kind == "text" else c.levels) for c in prepared.columns]
        script.lines += [
            f"kinds = {described!r}",
            f"table = {table}(tuple(",
            f"    {column}(name, values, {kind}(kind), levels=levels)",
            "    for name, values, (kind, levels) in zip(columns, X.T, kinds)",
            "))",
        ]
        data = "table"
    settings = {**setup.given, "metric": setup.measure.name, "scale": prepared.scale}
    arguments = ", ".join(
        f"{name}={_literal(value)}"
        for name, value in settings.items()
        if name not in ("sample", "missing")
    )
    script.lines.append(
        f"labels = clustviz.run({data}, {setup.algorithm_name!r}, {arguments}).labels"
    )
