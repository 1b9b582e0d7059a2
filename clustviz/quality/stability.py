"""How well each cluster comes back when the data is drawn again (Hennig, 2007)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.document import Content, Table
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg, number, plural
from clustviz.core.parameters import SEED, Integer
from clustviz.core.timeline import cluster_name
from clustviz.quality.resampling import Clusterer, repeat, subset
from clustviz.space import Space

RESAMPLES = Integer(
    "resamples", msg("Resamples"), msg("How many bootstrap samples to cluster."), 100, high=10_000
)
HIGHLY_STABLE, STABLE, DOUBTFUL, DISSOLVED = 0.85, 0.75, 0.6, 0.5
_READINGS = {
    HIGHLY_STABLE: msg("highly stable"),
    STABLE: msg("stable"),
    DOUBTFUL: msg("doubtful"),
    0: msg("unstable"),
}
_MOST_PAIRS = 25_000_000  # of a cluster with a sample's cluster


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Each array has one entry for each cluster, in the order of the labels."""

    labels: Ints
    sizes: Ints
    indices: Floats  # a row of Jaccard indices for each sample; NaN where it missed the cluster
    notes: tuple[Message, ...]

    @property
    def jaccard(self) -> Floats:
        drawn = np.count_nonzero(~np.isnan(self.indices), axis=0)
        return np.asarray(np.nansum(self.indices, axis=0) / np.where(drawn, drawn, np.nan))

    @property
    def dissolved(self) -> Ints:
        """In how many samples no cluster was much like it."""
        return np.asarray(np.count_nonzero(self.indices <= DISSOLVED, axis=0))

    @property
    def readings(self) -> list[Message]:
        """A word for each mean, rounded as it is printed, so that 0.75 is never doubtful."""
        return [
            next((word for least, word in _READINGS.items() if mean >= least), msg("never drawn"))
            for mean in self.jaccard.round(2)
        ]

    def verdict(self, names: Mapping[int, str] | None = None) -> Message:
        weak = [cluster_name(k, names) for k in self.labels[~(self.jaccard.round(2) >= STABLE)]]
        if len(self.labels) == 1 and not weak:
            return msg("The only cluster comes back when the data is resampled.")
        if not weak:
            return msg("Every cluster is stable: each comes back when the data is resampled.")
        if len(weak) == len(self.labels):
            return msg("No cluster is stable: another sample would give different clusters.")
        return plural(
            "{n} of the {all} clusters is not stable, so do not rely on it: {names}.",
            "{n} of the {all} clusters are not stable, so do not rely on them: {names}.",
            n=len(weak),
            all=len(self.labels),
            names=weak,
        )

    @property
    def method(self) -> Message:
        return msg(
            "The algorithm was run again on bootstrap samples, {n} in all. The Jaccard index is 1 "
            "if a cluster comes back with the same points. A mean of 0.75 or more is stable, and "
            "below 0.6 is unstable. Data without clusters can also be split in a stable way.",
            n=len(self.indices),
        )

    def table(self, names: Mapping[int, str] | None = None) -> Table:
        columns = self.labels.tolist(), self.sizes, self.jaccard, self.dissolved, self.readings
        rows: list[list[Content]] = [
            [
                cluster_name(k, names),
                number(size),
                f"{mean:.2f}".replace("nan", "–"),
                number(lost),
                word,
            ]
            for k, size, mean, lost, word in zip(*columns, strict=True)
        ]
        header = msg("Cluster"), msg("Size"), msg("Mean Jaccard index"), msg("Times dissolved")
        return Table([*header, msg("Stability")], rows)


def bootstrap(space: Space, labels: Ints, clusterer: Clusterer, resamples: int) -> Bootstrap:
    """Match each cluster with the most similar one in each sample, on the points drawn.

    A point that is drawn twice is used once, as in R's clusterboot.
    """
    sizes = np.bincount(labels[labels >= 0])
    if not len(sizes):
        raise InputError(msg("There are no clusters to test: every point is noise."))
    if len(sizes) ** 2 > _MOST_PAIRS:
        raise InputError(msg("There are too many clusters to test: {n}.", n=len(sizes)))

    def trial(index: int) -> Floats | InputError:
        rng = np.random.default_rng([clusterer.values[SEED.name], index, 2])
        drawn = np.flatnonzero(np.bincount(rng.integers(len(space), size=len(space))))
        sample = subset(space, drawn)
        try:
            return best_jaccard(labels[drawn], clusterer.labels(sample), len(sizes))
        except InputError as refusal:
            return refusal.with_traceback(None)  # which would keep the sample in memory
        finally:
            sample.forget()

    results = repeat(trial, resamples, clusterer.threads(space))
    indices = np.array([result for result in results if not isinstance(result, InputError)])
    notes = []
    if refusals := [result for result in results if isinstance(result, InputError)]:
        note = msg(
            "{n} of the {all} samples could not be clustered. {reason}",
            n=len(refusals),
            all=resamples,
            reason=refusals[0].message,
        )
        if not len(indices):
            raise InputError(note)
        notes.append(note)
    present = np.flatnonzero(sizes)
    return Bootstrap(present, sizes[present], indices[:, present], tuple(notes))


def best_jaccard(labels: Ints, others: Ints, count: int) -> Floats:
    """For each of `count` clusters, its largest Jaccard index with a cluster of `others`."""
    width, both = max(int(others.max()) + 1, 1), (labels >= 0) & (others >= 0)
    pairs = labels[both].astype(np.intp) * width + others[both]
    shared = np.bincount(pairs, minlength=count * width).reshape(count, width)
    sizes = np.bincount(labels[labels >= 0], minlength=count)
    unions = sizes[:, None] + np.bincount(others[others >= 0], minlength=width) - shared
    return np.where(sizes, (shared / unions.clip(min=1)).max(axis=1), np.nan)
