"""PCA against R 4.2.2, scikit-learn and hand calculations."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

import clustviz
from clustviz.data.principal import principal_axes
from clustviz.data.samples import sample


def tilted(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns)) + 5


def test_us_arrests_gives_the_values_of_r():
    """From prcomp(USArrests, scale. = TRUE)."""
    result = clustviz.run(sample("usarrests"), "pca")
    ratio = [0.6200603947874, 0.247441288135, 0.08914079514521, 0.04335752193246]
    first = [0.5358994749382, 0.5831836349097, 0.2781908746194, 0.5434320914457]
    np.testing.assert_allclose(result.explained_variance_ratio, ratio, rtol=1e-10)
    np.testing.assert_allclose(result.components[0], first, rtol=1e-10)


@pytest.mark.parametrize("shape", [(40, 2), (70_001, 3), (9_013, 50), (4_500, 100), (12, 300)])
def test_every_field_equals_scikit_learns(shape):
    points, kept = tilted(*shape), min(shape[1], 8)
    ours, peer = clustviz.run(points, "pca", n_components=kept), PCA(kept, svd_solver="full")
    np.testing.assert_allclose(ours.scores, peer.fit_transform(points), atol=1e-8)
    for field in ("components", "explained_variance", "explained_variance_ratio", "mean"):
        np.testing.assert_allclose(ours.fields[field], getattr(peer, field + "_"), atol=1e-9)
    lost = ((points - peer.inverse_transform(ours.scores)) ** 2).sum() / (len(points) - 1)
    assert ours.reconstruction_error == pytest.approx(lost, abs=1e-9)
    assert "labels" not in ours.fields


@pytest.mark.parametrize("share", [0.3, 0.8, 0.95, 0.999])
def test_a_share_keeps_as_many_components_as_scikit_learn(share):
    points = tilted(200, 12)
    result = clustviz.run(points, "pca", n_components=share)
    assert result.n_components == result.scores.shape[1] == PCA(share).fit(points).n_components_


@pytest.mark.parametrize("wanted", [0, -1, 1.5, 3, "many", np.inf])
def test_impossible_counts_are_refused(wanted):
    with pytest.raises(clustviz.InputError):
        clustviz.run(tilted(20, 2), "pca", n_components=wanted)


@pytest.mark.parametrize("shape", [(1, 2), (3, 2), (3, 9)])
def test_equal_points_are_refused(shape):
    with pytest.raises(clustviz.InputError, match="two different points"):
        clustviz.run(np.full(shape, 0.1), "pca")


@pytest.mark.parametrize("seed", range(4))
def test_shuffling_two_z_scored_columns_keeps_the_signs(seed):
    points, rng = tilted(50, 2, seed), np.random.default_rng(seed)
    for _ in range(10):
        components = clustviz.run(rng.permutation(points), "pca", scale="zscore").components
        np.testing.assert_allclose(components[:, 0], 0.5**0.5)


def test_a_large_offset_changes_nothing():
    points = tilted(500, 3).round(2)
    np.testing.assert_allclose(
        principal_axes(points + 1.7e9).variances, principal_axes(points).variances, rtol=1e-5
    )


def test_a_very_wide_column_does_not_drown_the_narrow_ones():
    points = tilted(300, 4) * [1, 1, 1e9, 1]
    analysis = clustviz.run(points, "pca").steps[-1].detail.analysis
    expected = PCA(svd_solver="full").fit(points).explained_variance_
    np.testing.assert_allclose(analysis.variances, expected, rtol=1e-5)


def test_scores_line_up_with_the_rows():
    points = tilted(20, 3)
    points[4, 1] = np.nan
    scores = clustviz.run(points, "pca").scores
    assert np.isnan(scores[4]).all()
    np.testing.assert_allclose(
        np.delete(scores, 4, 0), PCA().fit_transform(np.delete(points, 4, 0))
    )


def test_without_scaling_one_wide_column_takes_over_and_it_says_so():
    raw, scaled = (clustviz.run(sample("wine"), "pca", scale=s) for s in ("none", "zscore"))
    assert raw.explained_variance_ratio[0] > 0.99 > 0.4 > scaled.explained_variance_ratio[0]
    assert any("proline" in note.lower() for note in raw.notes)
    assert not scaled.notes


def test_the_steps_carry_the_numbers_of_a_hand_calculation():
    steps = clustviz.run([[0, 0], [2, 1], [1, 2], [3, 3]], "pca").steps
    told = [(step.phase, str(step.message)) for step in steps[1:]]
    expected = [
        ("centre", "(1.5, 1.5)"),
        ("covariance", "add up to 3.333. The strongest covariance is 1.333"),
        ("axis", "eigenvalue, 3. This is the variance along PC1, and is 90.0%"),
        ("axis", "eigenvalue is 0.3333, which is 10.0%"),
        ("project", "that gives -2.121, 0."),
        ("reconstruct", "E is 0.3333"),
        ("reconstruct", "E is 0."),
    ]
    for (phase, sentence), (wanted_phase, words) in zip(told, expected, strict=True):
        assert phase == wanted_phase
        assert words in sentence


def test_the_rival_lines_agree_with_numpy():
    points = tilted(80, 2)
    analysis = clustviz.run(points, "pca").steps[-1].detail.analysis
    direction = np.array([0.6, -0.8])
    np.testing.assert_allclose(analysis.covariance(2), np.cov(points.T))
    assert analysis.variance_along(direction) == pytest.approx((points @ direction).var(ddof=1))
    assert analysis.least_squares_slope(np.eye(2)) == pytest.approx(np.polyfit(*points.T, 1)[0])


def test_points_on_a_line_have_a_second_variance_of_exactly_nothing():
    steps = clustviz.run(np.outer(np.arange(12) / 7, [0.3, 1.7]), "pca").steps
    assert "PC2 has variance 0" in str(steps[4].message)


@pytest.mark.parametrize("name", ["kmeans", "gmm"])
def test_clustering_on_the_first_components_equals_clustering_the_scores(name):
    wine = sample("wine")
    scores = clustviz.run(wine, "pca", n_components=2).scores
    reduced = clustviz.run(wine, name, reduce=2)
    np.testing.assert_array_equal(reduced.labels, clustviz.run(scores, name).labels)
    assert any("55.4%" in note for note in reduced.notes)


def wide_tables():
    rng = np.random.default_rng(0)
    plain = rng.normal(size=(12, 40))
    yield "plain", plain
    yield "square", plain[:, :12]
    yield "repeated rows", plain[rng.integers(4, size=12)]
    yield "two columns that vary", np.pad(plain[:, :2], ((0, 0), (0, 30)), constant_values=0.1)
    yield "one very wide column", plain * np.append(1e9, np.ones(39))
    yield "ever narrower", np.linalg.qr(plain.T)[0].T * 0.1 ** np.arange(12.0)[:, None]
    yield "huge", plain * 1e149
    yield "many blocks", rng.normal(size=(30, 4000)) + 1e6


@pytest.mark.parametrize("points", [pytest.param(p, id=name) for name, p in wide_tables()])
def test_more_columns_than_rows_give_the_axes_of_a_singular_value_decomposition(points):
    result = clustviz.run(points, "pca")
    centred = points - points.mean(axis=0)
    singular = np.linalg.svd(centred, compute_uv=False)
    found = np.sqrt(result.explained_variance * (len(points) - 1))
    close = {"rtol": 1e-8, "atol": 1e-14 * max(singular[0], np.abs(points).max() * 10)}
    np.testing.assert_allclose(found, singular, **close)
    np.testing.assert_allclose(np.linalg.norm(result.scores, axis=0), singular, **close)
    products = result.components @ result.components.T
    np.testing.assert_allclose(products, np.eye(len(points)), atol=1e-10)


@pytest.mark.parametrize("offset", [0, 2, 1.7e9])
def test_large_data_gives_the_same_scores_whether_or_not_it_needs_centring(offset):
    points = np.random.default_rng(0).normal(size=(30_001, 4)) * [4, 3, 2, 1] + offset
    expected = PCA(2, svd_solver="full").fit_transform(points - offset)
    np.testing.assert_allclose(
        clustviz.run(points, "pca", n_components=2).scores, expected, atol=1e-9 + offset * 1e-15
    )


@pytest.mark.parametrize("seed", range(40))
def test_small_tables_with_constant_or_repeated_columns_have_axes_at_right_angles(seed):
    rng = np.random.default_rng(seed)
    rows = rng.integers(3, 6)
    pool = np.column_stack(
        [rng.permutation(rows) * 10, rng.integers(9, size=(rows, 2)), [0] * rows]
    )
    points = pool[:, [0, *rng.integers(4, size=rows - 1 + rng.integers(3))]]
    result = clustviz.run(points, "pca")
    np.testing.assert_allclose(result.components @ result.components.T, np.eye(rows), atol=1e-10)
    np.testing.assert_allclose(
        result.scores.var(axis=0, ddof=1), result.explained_variance, atol=1e-9
    )


def test_axes_whose_variance_is_too_small_for_a_float_are_still_at_right_angles():
    noise = np.random.default_rng(0).normal(size=(12, 40))
    axes = clustviz.run((noise[:, :1] * noise[:1] + noise * 1e-13) * 1e-150, "pca").components
    np.testing.assert_allclose(axes @ axes.T, np.eye(12), atol=1e-10)
