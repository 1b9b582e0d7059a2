"""What every algorithm in the registry must do."""

import numpy as np
import pytest

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.core.jobs import Cancelled, Job
from clustviz.core.parameters import Choice
from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES, Domain
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup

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
        assert "nan" not in sentence.split()


@every_variant
def test_the_last_frame_is_the_result_and_lines_up_with_the_rows(name, given, points):
    points[7, 0] = np.nan
    result = clustviz.run(points, name, **given)
    assert result.steps[-1].labels[7] == -2
    if ALGORITHMS[name].finds_clusters:
        np.testing.assert_array_equal(result.steps[-1].labels, result.labels)
        clusters = set(np.delete(result.labels, 7)) - {-1}
        assert clusters == set(range(len(clusters)))


@every_algorithm
def test_cancelling_stops_a_run_part_way(name, points):
    class Impatient(Job):
        checks = 0
        cancelled = property(lambda self: self.look(), lambda self, value: None)

        def look(self):
            self.checks += 1
            return self.checks > 3

    run = Run(Table.of_points(points), Setup.of(name))
    with pytest.raises(Cancelled):
        Impatient().do(run.compute)
    assert run.outcome is None


@every_variant
@pytest.mark.parametrize("shape", DEGENERATE)
def test_degenerate_data_gets_a_finite_answer_or_a_refusal(name, given, shape):
    try:
        result = clustviz.run(DEGENERATE[shape], name, **given)
    except clustviz.InputError as refusal:
        assert str(refusal).endswith(".")
    else:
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


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if ALGORITHMS[name].finds_clusters])
@pytest.mark.parametrize(("factor", "offset"), [(1, 1.7e9), (1e-4, 0)])
def test_units_do_not_change_the_clusters(name, factor, offset):
    given = {
        "dbscan": {"eps": 1.5 * factor, "min_samples": 2},
        "hdbscan": {"min_cluster_size": 3},
    }.get(name) or {ALGORITHMS[name].count: 2}
    labels = clustviz.run(np.array([0, 1, 2, 10, 11, 12]) * factor + offset, name, **given).labels
    assert labels.tolist() in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])
