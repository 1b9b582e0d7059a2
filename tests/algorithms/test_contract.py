"""What every algorithm in the registry must do."""

import re
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.api.running import Result
from clustviz.core.jobs import Cancelled, Job
from clustviz.core.parameters import Choice
from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES, Domain
from clustviz.export.script import script_for
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.scene.storage import read_scene

VARIANTS = [(name, {}) for name in ALGORITHMS] + [
    (name, {parameter.name: option})
    for name, algorithm in ALGORITHMS.items()
    for parameter in algorithm.parameters
    if isinstance(parameter, Choice)
    for option in parameter.options
    if option != parameter.default
]
every_variant = pytest.mark.parametrize(("name", "given"), VARIANTS, ids=str)
every_algorithm = pytest.mark.parametrize("name", ALGORITHMS)

CLUSTERERS = [name for name, algorithm in ALGORITHMS.items() if algorithm.finds_clusters]
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b")

# Only these may be refused. Every algorithm must find an answer for the other shapes.
TOO_LITTLE = {"no points", "one point", "two points", "equal points", "an infinity"}
DEGENERATE = {
    "no points": np.empty((0, 2)),
    "one point": [[1.0, 2.0]],
    "two points": [[0.0, 0.0], [1.0, 1.0]],
    "equal points": np.ones((12, 2)),
    "a line": np.outer(np.arange(12.0), [1, 2]),
    "a constant column": np.column_stack([np.arange(12.0) ** 2, np.full(12, 0.1)]),
    "one column": np.arange(12.0) ** 2,
    "more columns than rows": np.random.default_rng(0).normal(size=(8, 60)),
    "an infinity": [[0, 0], [1, np.inf], [2, 2], [3, 1]],
    "huge": np.random.default_rng(0).normal(size=(12, 2)) * 1e150,
    "tiny": np.random.default_rng(0).normal(size=(12, 2)) * 1e-150,
}


@pytest.fixture
def points():
    rng = np.random.default_rng(1)
    return np.repeat([[0, 0], [6, 1], [2, 7]], 20, axis=0) + rng.normal(size=(60, 2))


def told(result, order):
    return {i: (result.steps[i].labels.tolist(), str(result.steps[i].message)) for i in order}


@every_variant
def test_the_same_seed_gives_the_same_run_and_leaves_the_input_alone(name, given, points):
    original = points.copy()
    first, second = (clustviz.run(points, name, seed=5, **given) for _ in range(2))
    np.testing.assert_equal(first.fields, second.fields)
    np.testing.assert_array_equal(points, original)


@every_variant
def test_seeking_equals_playing(name, given, points):
    played, sought = (clustviz.run(points, name, **given) for _ in range(2))
    shuffled = np.random.default_rng(0).permutation(len(sought.steps)).tolist()
    assert told(played, range(len(played.steps))) == told(sought, shuffled)


@every_variant
def test_every_step_is_explained(name, given, points):
    run = Run(Table.of_points(points), Setup.of(name, **given))
    run.compute()
    lines = run.setup.algorithm.pseudocode(run.setup.measure, run.setup.values)
    assert len(run.timeline) > 2
    for index in range(1, len(run.timeline)):
        phase, sentence = run.timeline.phase(index), str(run.timeline[index].message)
        assert phase.formula
        assert phase.line in range(len(lines))
        assert sentence.endswith(".")
        assert not NOT_A_NUMBER.search(sentence), sentence


def test_the_check_for_nan_sees_one_before_a_full_stop():
    assert NOT_A_NUMBER.search("J is nan.") and not NOT_A_NUMBER.search("The dominant axis.")


@every_variant
def test_the_last_frame_shows_the_outcome_and_lines_up_with_the_rows(name, given, points):
    points[7, 0] = np.nan
    run = Run(Table.of_points(points), Setup.of(name, **given))
    outcome, last = run.compute(), run.timeline[-1]
    assert Result(run).steps[-1].labels[7] == -2
    assert (outcome.labels is not None) == ALGORITHMS[name].finds_clusters
    if outcome.labels is None:
        assert {len(column) for column in outcome.coordinates.values()} == {59}
    else:
        np.testing.assert_array_equal(last.labels, outcome.labels)
        clusters = set(outcome.labels) - {-1}
        assert clusters == set(range(len(clusters)))


@pytest.mark.parametrize("name", CLUSTERERS)
def test_three_plain_groups_are_found(name, points):
    labels = clustviz.run(points, name).labels
    assert adjusted_rand_score(np.repeat(range(3), 20)[labels >= 0], labels[labels >= 0]) == 1
    assert (labels >= 0).mean() > 0.7


@every_variant
def test_a_frame_cannot_be_changed(name, given, points):
    run = Run(Table.of_points(points), Setup.of(name, **given))
    run.compute()
    arrays = [a for frame in run.timeline for a in (frame.labels, frame.positions) if a is not None]
    assert not any(array.flags.writeable for array in arrays)


def can_be_cancelled(algorithm, values, points):
    """The story is read directly, since a Run has checkpoints of its own between chapters."""
    space, job = Run(Table.of_points(points), Setup()).prepare(), Job()

    def work():
        job.cancel()
        return list(algorithm(space, 0, **values))

    try:
        job.do(work)
    except Cancelled:
        return True
    return False


@every_variant
def test_an_algorithm_notices_that_it_was_cancelled(name, given, points):
    setup = Setup.of(name, **given)
    assert can_be_cancelled(
        setup.algorithm.run, setup.values_of(setup.algorithm.parameters), points
    )


def test_the_check_for_cancelling_fails_without_a_checkpoint(points):
    assert not can_be_cancelled(lambda space, seed: iter(range(100)), {}, points)


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if ALGORITHMS[name].count])
def test_a_sweep_scores_the_runs_that_each_k_gives(name, points):
    sweep = clustviz.sweep(points, name, k_min=2, k_max=4)
    runs = [clustviz.run(points, name, **{ALGORITHMS[name].count: k}) for k in (2, 3, 4)]
    np.testing.assert_allclose(sweep.silhouette, [silhouette_score(points, r.labels) for r in runs])
    assert np.isfinite(sweep.cost).all()
    assert sweep.suggested == 3


@every_algorithm
def test_an_export_and_a_scene_hold_the_outcome(name, points, tmp_path):
    run = Run(Table.of_points(points), Setup.of(name))
    outcome = run.compute()
    added = outcome.coordinates if outcome.labels is None else {"cluster": outcome.labels}
    Result(run).export(tmp_path / "rows.csv")
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert list(rows) == ["x", "y", *added]
    np.testing.assert_allclose(rows, np.column_stack([points, *added.values()]))
    Result(run).save(tmp_path / "run.clustviz")
    scene = read_scene(tmp_path / "run.clustviz").scene
    np.testing.assert_equal(Run(scene.table, scene.setup).compute().fields, outcome.fields)


@every_variant
def test_the_script_runs_and_agrees(name, given, points, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)  # the plot has its own test
    namespace = {}
    exec(script_for(Run(Table.of_points(points), Setup.of(name, **given))), namespace)
    assert namespace["same"]


@every_variant
@pytest.mark.parametrize("shape", DEGENERATE)
def test_degenerate_data_gets_a_finite_answer_or_a_refusal(name, given, shape):
    try:
        result = clustviz.run(DEGENERATE[shape], name, **given)
    except clustviz.InputError as refusal:
        assert shape in TOO_LITTLE, refusal
        assert str(refusal).endswith(".")
    else:
        assert not any(NOT_A_NUMBER.search(str(step.message)) for step in result.steps)
        assert all(len(step.labels) == len(DEGENERATE[shape]) for step in result.steps)
        for field, value in result.fields.items():
            assert value is None or np.isfinite(value).all(), field


@every_algorithm
@pytest.mark.parametrize("metric", MEASURES)
def test_each_metric_runs_or_is_declared_invalid(name, metric):
    algorithm, measure = ALGORITHMS[name], MEASURES[metric]
    points = np.random.default_rng(2).random((30, 6))
    points = points.round() if measure.domain is Domain.BINARY else points
    invalid = algorithm.check_compatible(measure, Setup.of(name, metric).values)
    if invalid or not (algorithm.takes_metric or metric == "euclidean"):
        with pytest.raises(clustviz.InputError):
            clustviz.run(points, name, metric=metric)
    else:
        assert len(clustviz.run(points, name, metric=metric).steps[-1].labels) == 30


@pytest.mark.parametrize("name", CLUSTERERS)
@pytest.mark.parametrize(("factor", "offset"), [(1, 1.7e9), (1e-4, 0)])
def test_units_do_not_change_the_clusters(name, factor, offset):
    given = {
        "dbscan": {"eps": 1.5 * factor, "min_samples": 2},
        "hdbscan": {"min_cluster_size": 3},
    }.get(name) or {ALGORITHMS[name].count: 2}
    labels = clustviz.run(np.array([0, 1, 2, 10, 11, 12]) * factor + offset, name, **given).labels
    assert labels.tolist() in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])
