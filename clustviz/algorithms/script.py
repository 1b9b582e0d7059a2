"""A Python script under construction. Each algorithm adds the lines that repeat its run.

Users' text enters it only through `repr`, so it is always a string and never code.
"""

import pprint
import textwrap
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.space import Space

_SCIPY_NAMES = {
    "manhattan": "cityblock",
    "czekanowski": "braycurtis",
    "matching": "hamming",
    "rogers-tanimoto": "rogerstanimoto",
    "russell-rao": "russellrao",
}


class Script:
    """The lines so far leave the prepared points in `X`.

    An algorithm's lines must set `labels`, or `coordinates` if it finds no clusters.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self.imports = {"import numpy as np"}
        self.lines: list[str] = []
        self.explanations: list[Message] = []  # why the library's result might differ from ours

    def add(self, *lines: str) -> None:
        self.lines += lines

    def comment(self, text: Message) -> None:
        self.add(f"# {text}")

    def match_signs(self, name: str, scores: Floats) -> None:
        """Give each principal component in the variable `name` the same sign as ours."""
        rows = np.abs(scores).argmax(axis=0)
        signs = np.where(scores[rows, range(len(rows))] < 0, -1, 1).tolist()
        self.comment(msg("A component's sign is arbitrary. Choose the same signs as clustviz."))
        self.add(
            f"largest = {name}[{wrapped(rows.tolist())}, range({len(rows)})]",
            f"{name} *= np.where(largest < 0, -1, 1) * {wrapped(signs)}",
        )

    def use(self, module: str, name: str) -> str:
        self.imports.add(f"from {module} import {name}")
        return name

    def distances(self) -> str:
        """An expression for the condensed distances between the rows of X."""
        measure = self.space.measure
        if self.space.given:
            return f"{self.use('scipy.spatial.distance', 'squareform')}(X, checks=False)"
        extra = ""
        if measure.name == "minkowski":
            extra = f", {keywords(p=self.space.rule.order)}"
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


def keywords(**values: Any) -> str:
    return ", ".join(f"{name}={literal(value)}" for name, value in values.items())


def wrapped(items: list[Any] | dict[int, int]) -> str:
    """A list or a dictionary as code, broken into lines only between its items."""
    return pprint.pformat(items, width=100, compact=True, sort_dicts=False).replace("\n", "\n   ")


def literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        text = repr(value.tolist()).replace("nan", "np.nan").replace(".0,", ",").replace(".0]", "]")
        lines = textwrap.wrap(text[1:-1], 92, break_long_words=False, break_on_hyphens=False)
        return "np.array([\n    " + "\n    ".join(lines) + "\n], float)"
    value = value.item() if isinstance(value, np.generic) else value
    return "np.inf" if value == np.inf else repr(value)
