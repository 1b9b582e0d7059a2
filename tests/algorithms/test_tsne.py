"""t-SNE, against scikit-learn and against its formulas worked out for every pair."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.special import rel_entr
from scipy.stats import entropy
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities_nn
from sklearn.neighbors import kneighbors_graph

import clustviz
from clustviz.algorithms.tsne import probabilities
from clustviz.algorithms.tsne.algorithm import embed, tsne
from clustviz.algorithms.tsne.divergence import Divergence
from clustviz.algorithms.tsne.probabilities import neighbour_probabilities
from clustviz.core.jobs import Job
from clustviz.data.table import Table
from clustviz.scene.run import space_for
from clustviz.scene.setup import Setup

RANDOM = np.random.default_rng(0)
DIGITS = load_digits().data[:500] + RANDOM.normal(0, 0.01, (500, 64))  # without tied distances


def space_of(points):
    return space_for(Table.of_points(points), Setup.of("tsne", scale="none"))


def run(points, **settings):
    return clustviz.run(points, "tsne", scale="none", **settings)


def weights_of(positions):
    weights = 1 / (1 + cdist(positions, positions, "sqeuclidean"))
    np.fill_diagonal(weights, 0)
    return weights


@pytest.mark.parametrize("perplexity", [2.5, 30])
def test_each_gaussian_has_the_perplexity_that_was_asked_for(perplexity):
    p = neighbour_probabilities(space_of(DIGITS), perplexity)
    np.testing.assert_allclose(np.exp(entropy(p.conditional, axis=1)), perplexity, rtol=1e-4)
    squares = cdist(DIGITS[[7]], DIGITS[p.neighbours[7]], "sqeuclidean")[0]
    gaussian = np.exp(-squares / (2 * p.sigmas[7] ** 2))
    np.testing.assert_allclose(p.conditional[7], gaussian / gaussian.sum(), atol=1e-6)


def test_the_joint_probabilities_are_scikit_learns():
    squares = kneighbors_graph(DIGITS, 90, mode="distance").power(2)
    ours = neighbour_probabilities(space_of(DIGITS), 30).joint()
    theirs = _joint_probabilities_nn(squares, 30, 0)
    np.testing.assert_allclose(ours.toarray(), theirs.toarray(), atol=1e-7)


@pytest.mark.parametrize("spread", [1e-4, 1, 30])
def test_the_forces_are_close_to_those_of_every_pair(spread):
    joint = neighbour_probabilities(space_of(DIGITS), 10).joint()
    positions = RANDOM.normal(0, spread, (500, 2)).astype(np.float32)
    divergence = Divergence(joint)
    divergence.forces(positions[::-1].copy())  # its cells must follow points that have moved
    attraction, repulsion = divergence.forces(positions)
    w, differences = weights_of(positions), positions[:, None] - positions
    for ours, pairs, error in (
        (attraction, joint.toarray() * w, 1e-5),
        (repulsion, w * w / w.sum(), 0.03),
    ):
        exact = np.einsum("ij,ijk->ik", pairs, differences)
        assert np.linalg.norm(ours - exact) < error * np.linalg.norm(exact)


def divergence_of(points, positions):
    w, p = weights_of(positions), neighbour_probabilities(space_of(points), 30).joint()
    return rel_entr(p.toarray(), w / w.sum()).sum()


def test_the_layout_is_as_good_as_scikit_learns():
    ours, theirs = run(DIGITS).embedding, TSNE(random_state=0).fit_transform(DIGITS)
    assert trustworthiness(DIGITS, ours) > trustworthiness(DIGITS, theirs) - 0.003
    assert divergence_of(DIGITS, ours) < 1.03 * divergence_of(DIGITS, theirs)


@pytest.mark.parametrize(("count", "error"), [(100, 1e-5), (500, 0.01)])
def test_the_divergence_is_that_of_the_layout(count, error):
    result = run(DIGITS[:count])
    assert abs(result.kl_divergence - divergence_of(DIGITS[:count], result.embedding)) < error


def test_the_plain_function_gives_the_last_frame_and_the_seed_matters():
    points = DIGITS[:100]
    result = run(points, seed=3, max_iter=300)
    np.testing.assert_array_equal(embed(space_of(points), 3, max_iter=300), result.embedding)
    assert not np.array_equal(run(points, seed=4, max_iter=300).embedding, result.embedding)


def test_the_first_250_iterations_are_exaggerated():
    steps = run(DIGITS[:50]).steps
    assert [step.phase for step in steps[:3]] == ["ready", "neighbours", "start"]
    phases = {step.detail.layout.iteration: step.phase for step in steps[3:]}
    assert phases == {n: "exaggerate" if n <= 250 else "settle" for n in range(10, 1001, 10)}


def test_frames_are_yielded_before_the_rest_is_computed():
    job, story = Job(), tsne(space_of(DIGITS[:50]), 0, perplexity=5, max_iter=1000)
    chapters = job.do(lambda: [next(story) for _ in range(5)])
    assert chapters[-1].frame(0).positions.shape == (50, 2)
    assert job.progress < 0.2


def test_a_matrix_of_distances_gives_the_probabilities_of_its_points():
    points = DIGITS[:60]
    results = run(points), run(pd.DataFrame(cdist(points, points)), metric="precomputed")
    ours, given = (result.steps[1].detail.replay.probabilities for result in results)
    np.testing.assert_allclose(given.conditional, ours.conditional, atol=1e-5)
    assert trustworthiness(points, results[1].embedding) > 0.95


def test_a_perplexity_that_cannot_be_reached_is_lowered_with_a_notice():
    assert "so 6 is used" in run(DIGITS[:20]).notes[-1]


def test_too_many_rows_are_refused_with_the_offer_of_a_sample(monkeypatch):
    monkeypatch.setattr(probabilities, "MOST_POINTS", 100)
    with pytest.raises(clustviz.InputError, match="sample=100"):
        run(DIGITS)
    assert np.isfinite(run(DIGITS, sample=100).embedding).all(axis=1).sum() == 100
