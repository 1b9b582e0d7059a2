"""Gaussian mixtures against R 4.2.2 (mclust 6.0.0), scikit-learn and SciPy."""

import tracemalloc

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import clustviz
from clustviz.data.samples import sample

every_type = pytest.mark.parametrize("kind", ["full", "tied", "diag", "spherical"])


def overlapping(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    groups = [
        rng.normal(size=(rows // 3, columns)) @ rng.normal(size=(columns, columns)) + 2 * k
        for k in range(3)
    ]
    return np.vstack(groups) + rng.normal(size=(rows // 3 * 3, columns)) / 2


def likelihoods(result):
    return np.array([r.log_likelihood for r in result.steps[-1].detail.replay.iterations])


def test_the_defaults_give_the_values_of_r_on_old_faithful():
    """From Mclust(faithful, G = 2, modelNames = "VVV"), which stops 1e-4 short of the top."""
    scaled = clustviz.run(sample("faithful"), "gmm", n_components=2)
    raw = clustviz.run(sample("faithful"), "gmm", n_components=2, scale="none")
    for value in (raw.log_likelihood, scaled.original_log_likelihood):
        assert value == pytest.approx(-1130.26406828685, abs=2e-4)
    for value in (raw.bic, scaled.original_bic):
        assert value == pytest.approx(2322.19195930296, abs=4e-4)
    np.testing.assert_allclose(scaled.means, raw.means, rtol=1e-4)
    np.testing.assert_allclose(scaled.covariances, raw.covariances, rtol=1e-2)
    assert "-1,130.26" in str(scaled.steps[-1].message)


@every_type
@pytest.mark.parametrize("shape", [(90, 1), (30_000, 2), (900, 7)])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_from_the_same_start_every_field_equals_scikit_learns(kind, shape):
    points = overlapping(*shape) * np.arange(1, shape[1] + 1)
    ours = clustviz.run(points, "gmm", covariance_type=kind, max_iter=8, tol=0)
    start = ours.steps[1].detail.mixture
    full = np.linalg.inv(start.covariances(np.eye(shape[1])))
    precisions = {"full": full, "tied": full[0], "diag": 1 / start.variances}
    peer = GaussianMixture(3, covariance_type=kind, max_iter=8, tol=0, reg_covar=0)
    peer.set_params(weights_init=start.weights, means_init=start.means, random_state=0)
    peer.set_params(precisions_init=precisions.get(kind, full[:, 0, 0])).fit(points)
    for field in ("weights", "means", "covariances", "n_iter"):
        expected = getattr(peer, field + "_")
        assert np.shape(ours.fields[field]) == np.shape(expected)
        np.testing.assert_allclose(ours.fields[field], expected, rtol=1e-8)
    assert ours.log_likelihood == pytest.approx(peer.score(points) * len(points), rel=1e-11)
    assert ours.bic == pytest.approx(peer.bic(points), rel=1e-11)
    np.testing.assert_allclose(ours.responsibilities, peer.predict_proba(points), atol=1e-9)
    np.testing.assert_array_equal(ours.labels, peer.predict(points))


@every_type
@pytest.mark.parametrize("init", ["kmeans", "random"])
def test_the_log_likelihood_never_falls_even_on_the_floor(kind, init):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        points = rng.integers(0, 3, (24, 3)) * 10.0 ** rng.integers(-3, 4, 3)
        result = clustviz.run(
            points, "gmm", n_components=5, covariance_type=kind, init=init, seed=seed
        )
        assert np.diff(likelihoods(result)).min() > -1e-7


@every_type
def test_means_and_covariances_are_in_the_original_units(kind):
    points = overlapping(150, 3) * [1, 100, 0.01] + 50
    result = clustviz.run(points, "gmm", covariance_type=kind, scale="zscore")
    matrices = {"full": result.covariances, "tied": [result.covariances] * 3}
    matrices = matrices.get(kind, [np.diag(row) for row in result.covariances])
    parts = zip(result.weights, result.means, matrices, strict=True)
    density = sum(w * multivariate_normal(mean, matrix).pdf(points) for w, mean, matrix in parts)
    assert result.original_log_likelihood == pytest.approx(np.log(density).sum())


def test_a_reduced_mixture_is_reported_among_the_original_columns():
    points = overlapping(150, 3) * [1, 100, 0.01]
    result = clustviz.run(points, "gmm", n_components=1, scale="zscore", reduce=3)
    np.testing.assert_allclose(result.covariances[0], np.cov(points.T, ddof=0))


@every_type
@pytest.mark.parametrize("unit", [1, 1e-6, 1e6])
def test_a_collapsed_gaussian_rests_on_a_floor_relative_to_the_column(kind, unit):
    points = np.array([0, 0, 0, 5, 6, 7, 8]) * unit
    result = clustviz.run(points, "gmm", n_components=2, covariance_type=kind)
    assert result.labels.tolist() == [0, 0, 0, 1, 1, 1, 1]
    assert np.isfinite(result.bic)
    if kind != "tied":
        np.testing.assert_allclose(
            result.covariances.ravel(), [1e-6 * points.var(), 1.25 * unit**2], rtol=1e-5
        )
        assert "Gaussian 0 has no spread" in result.notes[0]


def test_an_e_step_moves_only_the_shares_and_an_m_step_only_the_gaussians():
    steps = clustviz.run(overlapping(150, 2), "gmm", init="random").steps
    assert [step.phase for step in steps[:5]] == ["ready", "start", "expect", "maximise", "expect"]
    expect, maximise, again = steps[2:5]
    assert maximise.detail.colouring is expect.detail.colouring
    assert maximise.detail.mixture is again.detail.mixture is not expect.detail.mixture
    for step in steps[2:]:
        shares = step.detail.colouring.blend(np.eye(3))
        np.testing.assert_array_equal(step.labels, shares.argmax(axis=1))


def test_values_whose_squares_vanish_are_refused_unscaled_and_fitted_when_scaled():
    points = np.array([0, 1, 2, 10, 11, 12]) * 1e-170
    with pytest.raises(clustviz.InputError, match="too little to measure"):
        clustviz.run(points, "gmm", n_components=1)
    result = clustviz.run(points, "gmm", n_components=1, scale="zscore")
    assert result.means[0, 0] / 1e-170 == pytest.approx(6)


def test_a_far_point_still_has_shares_and_a_density():
    mixture = clustviz.run(overlapping(90, 2), "gmm").steps[-1].detail.mixture
    far = np.array([[1e5, -1e5]])
    assert mixture.responsibilities(far).sum() == pytest.approx(1)
    assert -np.inf < mixture.log_density(far)[0] < -1e6


def test_more_starts_keep_the_likeliest():
    found = [
        clustviz.run(sample("wine"), "gmm", init="random", n_init=n).log_likelihood
        for n in (1, 3, 12)
    ]
    assert found == sorted(found)
    assert found[0] < found[-1]


def test_memory_does_not_grow_with_the_iterations():
    points = overlapping(9_000, 2)
    clustviz.run(points[:50], "gmm")
    tracemalloc.start()
    result = clustviz.run(points, "gmm", n_components=6, max_iter=100, tol=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * result.responsibilities.nbytes
    assert "limit of 100 iterations" in result.notes[0]


def test_huge_covariance_matrices_are_refused_with_a_way_out():
    points = np.random.default_rng(0).normal(size=(20, 3000))
    with pytest.raises(clustviz.InputError, match="limited to 816 columns") as refusal:
        clustviz.run(points, "gmm")
    assert clustviz.run(points, "gmm", **refusal.value.remedy.settings).covariances.shape[1] == 3000


def test_by_default_several_starts_find_groups_that_one_start_can_miss():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(16), 200)  # enough points for the starts to use a sample
    points = np.column_stack(np.divmod(groups, 4)) * 7 + rng.normal(size=(len(groups), 2))

    def worst_agreement(**given):
        runs = (clustviz.run(points, "gmm", n_components=16, seed=s, **given) for s in range(8))
        return min(adjusted_rand_score(groups, result.labels) for result in runs)

    assert worst_agreement(n_init=1) < 0.95 < worst_agreement()


def test_a_sample_with_too_few_distinct_points_is_not_used():
    points = np.zeros(50_000)
    points[[7, 11]] = 5, 9
    assert sorted(np.bincount(clustviz.run(points, "gmm").labels)) == [1, 1, 49_998]


def test_a_few_points_with_many_features_take_memory_in_proportion():
    table = np.random.default_rng(0).normal(size=(50_000, 6))
    settings = {"cluster": "columns", "covariance_type": "diag", "n_components": 2}
    clustviz.run(table[:50], "gmm", **settings)
    tracemalloc.start()
    clustviz.run(table, "gmm", **settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * table.nbytes


def test_a_small_distant_group_is_found_although_a_sample_misses_it():
    points = np.random.default_rng(0).normal(size=(60_000, 2))
    points[30_000:, 0] += 10
    points[:5] += 3000
    sizes = np.bincount(clustviz.run(points, "gmm").labels)
    assert sorted(sizes) == pytest.approx([5, 30_000, 30_000], rel=0.01)
