"""Running an algorithm again: with each K, on reference data, and on bootstrap samples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.custom.supervising import reusing_processes
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.quality.choose_k import Curves, sweep
from clustviz.quality.gap import REFERENCES, gap_statistic
from clustviz.quality.resampling import Clusterer
from clustviz.quality.silhouette import SAMPLE_SIZE
from clustviz.quality.stability import RESAMPLES, Bootstrap, bootstrap
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup

_COUNTS = 10  # values of K to try
_QUICK_POINTS = 2000


def is_quick_to_rerun(run: Run) -> bool:
    """Whether running its algorithm many more times takes only moments."""
    return run.setup.custom is None and len(run.prepare()) <= _QUICK_POINTS


def counts_to_try(run: Run) -> range:
    """The first values of K, or those around the finished run's own if that is larger."""
    own = len(set(run.timeline[-1].labels.tolist()))
    first = 1 if own <= _COUNTS else own - _COUNTS // 2
    return range(first, first + _COUNTS)


def sweep_of(
    run: Run, counts: Sequence[int], so_far: Curves, sample: int = SAMPLE_SIZE
) -> Iterator[Curves]:
    """Each K is exactly the run that setting it would give, on the same Space."""

    def cluster(count: int) -> Outcome:
        return Run(run.table, with_count(run.setup, count), run).compute()

    return sweep(run.prepare(), cluster, counts, so_far, sample)


@reusing_processes()
def whole_sweep(run: Run, counts: Sequence[int], sample: int = SAMPLE_SIZE) -> Curves:
    *_, curves = sweep_of(run, counts, Curves(), sample)
    return curves


@reusing_processes()
def with_gap(run: Run, curves: Curves, references: int = REFERENCES.default) -> Curves:
    """The curves of a sweep of this run, and the gap statistic for the same K."""
    setup = with_count(run.setup, 1)
    clusterer = Clusterer(setup.algorithm, setup.values)
    return curves.with_gap(
        gap_statistic(run.prepare(), clusterer, curves.counts, curves.within, references)
    )


def labels_to_judge(run: Run) -> Ints:
    """A method that makes no clusters is refused before it runs."""
    algorithm = run.setup.algorithm
    labels = run.compute().labels if algorithm.finds_clusters else None
    if labels is None:
        raise InputError(msg("{algorithm} makes no clusters to judge.", algorithm=algorithm.label))
    return labels


def with_count(setup: Setup, count: int) -> Setup:
    algorithm = setup.algorithm
    if algorithm.count is None:
        raise InputError(
            msg(
                "{algorithm} has no setting for the number of clusters. These methods have one:"
                " {names}.",
                algorithm=algorithm.label,
                names=[name for name, other in ALGORITHMS.items() if other.count],
            )
        )
    settings: dict[str, Any] = {algorithm.count: count}
    return setup.changed(**settings)


@reusing_processes()
def stability_of(run: Run, resamples: int = RESAMPLES.default) -> Bootstrap:
    setup = run.setup.without_points()
    with progress_between(0, 0.01):
        labels = labels_to_judge(run)
    found = bootstrap(run.prepare(), labels, Clusterer(setup.algorithm, setup.values), resamples)
    if setup.values == run.setup.values:
        return found
    note = msg(
        "The samples use the default start, because they may lack the starting points "
        "that you chose."
    )
    return replace(found, notes=(*found.notes, note))
