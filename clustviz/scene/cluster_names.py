"""The names that a user gives to clusters.

A rerun may number its clusters differently, so a name is tied to the members of its cluster. It
is shown on the cluster that has nearly the same members, and is hidden while there is none.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.timeline import cluster_name
from clustviz.data.preparation import Prepared
from clustviz.data.table import Table
from clustviz.quality.agreement import jaccard_indices
from clustviz.scene.run import Run

LONGEST_NAME = 60  # characters
_CLEAR_MATCH = 0.75  # the least Jaccard index; above 0.5, at most one cluster can reach it
_NOT_CLUSTERED, _OUTSIDE, _INSIDE = range(3)


@dataclass(frozen=True)
class ClusterName:
    text: str
    membership: bytes  # a code for each row that the table had when the name was given
    of_columns: bool = False  # the codes are for the table's columns instead

    def codes(self, count: int) -> np.ndarray:
        """For this many rows. Those that were added later were not clustered at the time."""
        return np.frombuffer(self.membership.ljust(count, bytes([_NOT_CLUSTERED])), np.uint8)

    def moved(self, count: int, earlier: Ints) -> Self:
        """For an edited table, given where each of its rows was among `count` earlier ones."""
        return replace(self, membership=self.codes(count)[earlier].tobytes())

    def match(self, prepared: Prepared, labels: Ints) -> tuple[int, float] | None:
        """The cluster that clearly has the same members, and its Jaccard index."""
        if self.of_columns != prepared.by_columns:
            return None
        places, count = _places(prepared)
        codes = self.codes(count)[places]
        compared = codes != _NOT_CLUSTERED
        indices = jaccard_indices(codes[compared] == _INSIDE, labels[compared])
        if indices.max(initial=0) < _CLEAR_MATCH:
            return None
        return int(indices.argmax()), float(indices.max())


@dataclass(frozen=True)
class ClusterNames:
    given: tuple[ClusterName, ...] = ()

    def match(self, prepared: Prepared, labels: Ints) -> dict[int, str]:
        """The name of each cluster that has one. Of two names for a cluster, the closer wins."""
        found = [(m, name.text) for name in self.given if (m := name.match(prepared, labels))]
        return {label: text for (label, _), text in sorted(found, key=lambda pair: pair[0])}

    def in_result(self, run: Run) -> dict[int, str]:
        """The same for the end of a run."""
        labels = run.compute().labels
        return {} if labels is None else self.match(run.prepare().prepared, labels)

    def renamed(self, prepared: Prepared, labels: Ints, texts: Mapping[int, str]) -> Self:
        """With these names for these clusters. An empty name removes the one that it had."""
        matches = ((name, name.match(prepared, labels)) for name in self.given)
        kept = [name for name, match in matches if not (match and match[0] in texts)]
        places, count = _places(prepared)
        for label, text in texts.items():
            if not isinstance(label, int | np.integer) or label < 0 or label not in labels:
                raise InputError(msg("There is no cluster {k} to name.", k=label))
            if len(text := " ".join(str(text).split())) > LONGEST_NAME:
                raise InputError(msg("A name can have at most {n} characters.", n=LONGEST_NAME))
            if text:
                codes = np.full(count, _NOT_CLUSTERED, np.uint8)
                codes[places] = np.where(labels == label, _INSIDE, _OUTSIDE)
                kept.append(ClusterName(text, codes.tobytes(), prepared.by_columns))
        return replace(self, given=tuple(kept))

    def after_edit(self, before: Table, after: Table) -> Self:
        """The names for the next version of the table. Other data starts without names."""
        if after.identity is not before.identity:
            return replace(self, given=())
        given = self.given
        if given and len(after) < len(before):
            rows = _earlier_rows(before, after)
            given = tuple(n if n.of_columns else n.moved(len(before), rows) for n in given)
        if given and (count := len(before.columns)) != len(after.columns):
            places = {column.name: place for place, column in enumerate(before.columns)}
            columns = np.array([places.get(column.name, count) for column in after.columns])
            given = tuple(n.moved(count + 1, columns) if n.of_columns else n for n in given)
        return replace(self, given=given)


def with_name_column(
    columns: Mapping[str, np.ndarray], names: Mapping[int, str]
) -> dict[str, np.ndarray]:
    """The columns of an export, with `cluster_name` after `cluster` if any cluster has a name."""
    if not names:
        return dict(columns)
    labels, each = np.unique(columns["cluster"], return_inverse=True)
    texts = np.array([str(cluster_name(k, names)) for k in labels.tolist()], object)
    return {"cluster": columns["cluster"], "cluster_name": texts[each], **columns}


def _places(prepared: Prepared) -> tuple[Ints, int]:
    """Each point's row or column in the table, and how many of those the table has."""
    if not prepared.by_columns:
        return prepared.rows, len(prepared.table)
    places = {column.name: place for place, column in enumerate(prepared.table.columns)}
    return np.array([places[column.name] for column in prepared.columns]), len(places)


def _earlier_rows(before: Table, after: Table) -> Ints:
    """For each row that a deletion has left, an earlier row with the same values."""
    old, new = _row_hashes(before), _row_hashes(after)
    order = old.argsort()
    return np.asarray(order[old.searchsorted(new, sorter=order).clip(max=len(old) - 1)])


def _row_hashes(table: Table) -> np.ndarray:
    from pandas.util import hash_array

    hashes = np.zeros(len(table), np.uint64)
    for column in table.columns:
        hashes = hash_array(hashes ^ hash_array(column.values))
    return hashes
