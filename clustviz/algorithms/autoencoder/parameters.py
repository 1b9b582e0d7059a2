"""What the user can set for the autoencoder, and the size of a batch."""

import math

from clustviz.core.messages import msg
from clustviz.core.parameters import Integer

LEARNING_RATE = 0.015  # in the first epoch; it then falls evenly towards 0

_BATCHES = 16  # in an epoch, so that a small table gets enough updates too
_LARGEST_BATCH = 512

N_COMPONENTS = Integer(
    "n_components",
    msg("Code size"),
    msg("How many numbers each point is compressed to."),
    2,
    high=256,
)
HIDDEN = Integer(
    "hidden",
    msg("Hidden units"),
    msg(
        "The number of units in the non-linear layer on each side of the code. With 0, the "
        "network is linear."
    ),
    32,
    low=0,
    high=512,
)
EPOCHS = Integer(
    "epochs",
    msg("Epochs"),
    msg("How many times the training passes through all the points."),
    60,
    high=5000,
)


def batch_size(points: int) -> int:
    return min(math.ceil(points / _BATCHES), _LARGEST_BATCH)
