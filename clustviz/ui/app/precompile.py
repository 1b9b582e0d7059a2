"""Compiling every kernel ahead of its first use, so that no first run has to wait."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.api.judging import scores, stability
from clustviz.core.errors import InputError
from clustviz.core.files import replacing
from clustviz.core.jit.cache import Store, digest, own_folder, prune
from clustviz.core.jobs import with_progress
from clustviz.core.messages import RESOURCES
from clustviz.core.parameters import Choice
from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES, Domain
from clustviz.scene.projection import project
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.ui.plot import rasteriser

_SHAPES = (40, 2), (40, 12), (10, 2)  # methods change course in many dimensions, or for few points
_WIDE = 20_000, 64  # enough work for K-means to screen points by matrix products
_TALL = 12_000, 2  # enough points for Ward linkage to merge them in rounds
_MOST_TAUGHT = "kmeans", "dbscan", "agglomerative", "gmm"


def warm_up() -> None:
    """Run everything on tiny tables, compiling for this processor whatever is not yet on disk."""
    Store.use_shipped = False
    tasks = list(_tasks())
    for index in with_progress(len(tasks)):
        with suppress(InputError):  # not every algorithm takes every metric
            tasks[index]()
    with replacing(_receipt()):
        pass
    prune()  # only now, when every kernel that this copy needs has just been used


def is_due() -> bool:
    """False once it is done, and where its work could not be kept."""
    with suppress(OSError):
        own_folder().mkdir(parents=True, exist_ok=True)
        return os.access(own_folder(), os.W_OK) and not _receipt().exists()
    return False


def _receipt() -> Path:
    sources = sorted(RESOURCES.parent.rglob("*.py"))
    return own_folder() / f"complete-{digest(*map(Path.read_bytes, sources))}"


def _tasks() -> Iterator[Callable[[], object]]:
    """First what a user is likeliest to wait for: each algorithm as it opens."""
    random = np.random.default_rng(0)
    for name in dict.fromkeys([*_MOST_TAUGHT, *ALGORITHMS]):
        yield partial(_play, Table.of_points(random.random(_SHAPES[0])), Setup.of(name))
    yield rasteriser.compile_now
    yield partial(stability, random.random(_SHAPES[0]), resamples=1)
    for setup, shape in product(_variants(), _SHAPES):
        points = random.random(shape)
        binary = setup.measure.domain is Domain.BINARY
        yield partial(_use, Table.of_points(points.round() if binary else points), setup)
    yield partial(
        _play,
        Table.of_points(random.random(_WIDE)),
        Setup.of("kmeans", n_clusters=8, n_init=1, max_iter=2),
    )
    tall = Table.of_points(random.random(_TALL))
    yield Run(tall, Setup.of("agglomerative", linkage="ward")).compute


def _variants() -> Iterator[Setup]:
    """Each algorithm as it opens, then with each of its choices and each metric."""
    yield from map(Setup.of, ALGORITHMS)
    for name, algorithm in ALGORITHMS.items():
        for parameter in algorithm.parameters:
            if isinstance(parameter, Choice):
                yield from (Setup.of(name, None, **{parameter.name: o}) for o in parameter.options)
        if algorithm.takes_metric:
            yield from (Setup.of(name, metric) for metric in MEASURES)


def _play(table: Table, setup: Setup) -> Run:
    """Some kernels are needed only once a frame is asked for."""
    run = Run(table, setup)
    run.compute()
    list(run.timeline)
    return run


def _use(table: Table, setup: Setup) -> None:
    run = _play(table, setup)
    project(run.prepare(), None)
    if (labels := run.compute().labels) is not None:
        scores(table, labels, metric=setup.metric)
