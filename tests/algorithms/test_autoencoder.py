"""The autoencoder against numerical gradients, PCA and scikit-learn's network."""

import sys

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.metrics import r2_score
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

import clustviz
from clustviz.algorithms.autoencoder import story
from clustviz.algorithms.autoencoder.adam import Adam
from clustviz.algorithms.autoencoder.network import Network, backpropagate
from clustviz.data.generators import generate
from clustviz.export.script import script_for
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup

DIGITS = load_digits().data


@pytest.mark.parametrize("hidden", [0, 5])
def test_backpropagation_gives_the_numerical_gradient(hidden):
    rng = np.random.default_rng(0)
    shape = Network.random(4, hidden, 2, rng)
    weights, batch = rng.normal(size=shape.parameters.size), rng.normal(size=(7, 4))

    def loss(parameters):
        network = Network(shape.sizes, parameters)
        return ((network.decode(network.encode(batch)) - batch) ** 2).sum(axis=1).mean()

    nudges = 1e-6 * np.eye(len(weights))
    numerical = [(loss(weights + nudge) - loss(weights - nudge)) / 2e-6 for nudge in nudges]
    gradient = Network(shape.sizes, np.zeros_like(weights))
    backpropagate(Network(shape.sizes, weights), batch, gradient)
    np.testing.assert_allclose(gradient.parameters, numerical, rtol=1e-5, atol=1e-6)


def test_adam_moves_as_scikit_learns_does():
    ours, theirs = np.zeros(5, np.float32), [np.zeros(5)]
    adam, peer = Adam(ours), AdamOptimizer(theirs, 0.01, beta_2=0.99)
    for gradient in np.random.default_rng(0).normal(size=(30, 5)):
        adam.step(gradient.astype(np.float32), 0.01)
        peer.update_params(theirs, [gradient])
    np.testing.assert_allclose(ours, theirs[0], atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_two_numbers_keep_half_of_the_digits_variance(seed):
    result = clustviz.run(DIGITS, "autoencoder", seed=seed)
    kept = r2_score(DIGITS, result.reconstruction, multioutput="variance_weighted")
    assert result.embedding.shape == (1797, 2)
    assert result.explained_variance_ratio == pytest.approx(kept, abs=1e-3)
    assert kept > 0.5


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_linear_network_finds_the_subspace_of_pca(size):
    result = clustviz.run(DIGITS, "autoencoder", hidden=0, n_components=size)
    pca, learnt = PCA(size).fit(DIGITS), PCA(size).fit(result.reconstruction)
    angle = np.degrees(subspace_angles(pca.components_.T, learnt.components_.T).max())
    assert angle < 2
    assert f"subspaces is {angle:.1f}°" in str(result.steps[-1].message)
    best = pca.explained_variance_ratio_.sum()
    assert best - 1e-3 < result.explained_variance_ratio < best + 1e-6


@pytest.mark.parametrize("seed", range(3))
def test_one_number_follows_a_curve_that_pca_cannot(seed):
    arch = generate("arch", seed=seed)
    result = clustviz.run(arch, "autoencoder", n_components=1, seed=seed)
    assert clustviz.run(arch, "pca").explained_variance_ratio[0] < 0.8
    assert result.explained_variance_ratio > 0.98


def test_the_reconstruction_is_in_the_original_units_and_lines_up_with_the_rows():
    wine = load_wine(as_frame=True).data
    wine.loc[3, "ash"] = np.nan
    result = clustviz.run(wine, "autoencoder", n_components=8)
    assert result.scale == "zscore"
    assert np.isnan(result.reconstruction[3]).all() and np.isnan(result.embedding[3]).all()
    assert r2_score(wine.dropna(), np.delete(result.reconstruction, 3, axis=0)) > 0.9


def test_there_is_a_step_for_each_epoch_unless_the_weights_would_fill_the_memory(monkeypatch):
    def epochs():
        steps = clustviz.run(DIGITS[:50], "autoencoder", epochs=7).steps
        return [step.detail.model.epoch for step in steps[1:]]

    assert epochs() == list(range(8))
    monkeypatch.setattr(story, "_MOST_WEIGHTS", 12_000)
    assert epochs() == [0, 3, 6, 7]


def test_new_rows_are_encoded_and_a_row_off_the_curve_is_the_outlier():
    arch = np.column_stack([column.values for column in generate("arch").features])
    points = np.vstack([arch, arch.mean(axis=0) - [0, 2]])
    result = clustviz.run(points, "autoencoder", n_components=1)
    np.testing.assert_allclose(result.predict(points[:5]), result.embedding[:5], atol=1e-5)
    misses = np.linalg.norm(points - result.reconstruction, axis=1)
    np.testing.assert_allclose(result.outlier_scores, misses, atol=1e-9)
    assert result.outlier_scores.argmax() == len(arch)


def test_the_copied_script_trains_the_same_network(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    run = Run(generate("arch"), Setup.of("autoencoder", n_components=1, epochs=5, seed=3))
    exec(script_for(run), {})
    assert "The result is the same" in capsys.readouterr().out


def test_a_code_that_compresses_nothing_is_pointed_out():
    assert "Set the code size to 1" in clustviz.run(generate("arch"), "autoencoder").notes[0]


def test_a_matrix_is_refused_with_a_way_out():
    distances = clustviz.distances(DIGITS[:6])
    with pytest.raises(clustviz.InputError, match="needs coordinates") as refusal:
        clustviz.run(distances, "autoencoder", metric="precomputed")
    assert refusal.value.remedy
