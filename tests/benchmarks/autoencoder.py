"""The peer is trained for just the epochs that it needs to keep as much of the variance."""

import warnings
from functools import partial

import numpy as np
from sklearn.datasets import load_digits
from sklearn.neural_network import MLPRegressor

import clustviz
from tests.benchmarks.harness import race

DIGITS = load_digits().data
CENTRED = DIGITS - DIGITS.mean(axis=0)
ROWS = (CENTRED / CENTRED.std()).astype(np.float32)
SETTINGS = {"as it comes": {}, "tuned": {"learning_rate_init": 0.01, "batch_size": 113}}
_MOST_EPOCHS = 2000


def _network(**settings):
    return MLPRegressor(hidden_layer_sizes=(32, 2, 32), activation="tanh", **settings)


def _kept(network):
    return 1 - ((network.predict(ROWS) - ROWS) ** 2).mean()


def _epochs_for(share, settings):
    network = _network(random_state=np.random.RandomState(0), **settings)
    epochs = range(1, _MOST_EPOCHS)
    return next((n for n in epochs if _kept(network.partial_fit(ROWS, ROWS)) >= share), epochs.stop)


def _peer(epochs, settings):
    network = _network(random_state=0, max_iter=epochs, n_iter_no_change=epochs, **settings)
    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        return _kept(network.fit(ROWS, ROWS))


def _ours():
    return clustviz.run(DIGITS, "autoencoder").explained_variance_ratio


def rows():
    share = _ours()
    for name, settings in SETTINGS.items():
        yield race(
            f"Autoencoder, the digits, to {share:.0%} of the variance",
            _ours,
            {f"MLPRegressor, {name}": partial(_peer, _epochs_for(share, settings), settings)},
            lambda ours, theirs: ours > theirs - 0.01,
        )
