"""An autoencoder: a neural network that learns to reconstruct each point from a few numbers."""

from collections.abc import Iterator

import numpy as np

from clustviz.algorithms.autoencoder.adam import Adam
from clustviz.algorithms.autoencoder.model import TrainingSet
from clustviz.algorithms.autoencoder.network import Network, backpropagate
from clustviz.algorithms.autoencoder.outcome import outcome_of
from clustviz.algorithms.autoencoder.parameters import (
    EPOCHS,
    HIDDEN,
    LEARNING_RATE,
    N_COMPONENTS,
    batch_size,
)
from clustviz.algorithms.autoencoder.story import PSEUDOCODE, Replay
from clustviz.algorithms.contract import Algorithm, Story
from clustviz.core.blas import one_thread
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.space import Space


def train(
    network: Network, rows: np.ndarray, epochs: int, rng: np.random.Generator
) -> Iterator[int]:
    """Mini-batch gradient descent. It changes the network, and yields the epochs done so far."""
    optimiser, gradient = Adam(network.parameters), network.copy()
    size = batch_size(len(rows))
    yield 0
    for epoch in range(epochs):
        order = rng.permutation(len(rows))
        with one_thread():
            for start in range(0, len(rows), size):
                backpropagate(network, rows[order[start : start + size]], gradient)
                optimiser.step(gradient.parameters, LEARNING_RATE * (1 - epoch / epochs))
                checkpoint(epoch / epochs)
        yield epoch + 1


def autoencoder(space: Space, seed: int, *, n_components: int, hidden: int, epochs: int) -> Story:
    data, rng = TrainingSet.of(space), np.random.default_rng(seed)
    network = Network.random(data.rows.shape[1], hidden, n_components, rng)
    replay = Replay(data, epochs)
    yield from replay.opening(network)
    for epoch in train(network, data.rows, epochs, rng):
        yield from replay.add(epoch, network)
    return outcome_of(replay.models[-1])


ALGORITHM = Algorithm(
    "autoencoder",
    msg("Autoencoder"),
    msg("Trains a small neural network to compress each point and to reconstruct it."),
    rank=88,
    run=autoencoder,
    parameters=(N_COMPONENTS, HIDDEN, EPOCHS),
    pseudocode=lambda measure, values: PSEUDOCODE,
    takes_metric=False,
    is_random=lambda values: True,
    finds_clusters=False,
)
