"""A small neural network: its layers, the forward pass and backpropagation."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np


class Layer(NamedTuple):
    weights: np.ndarray  # inputs by outputs
    biases: np.ndarray
    is_hidden: bool  # tanh follows a hidden layer; the code and the output are linear


@dataclass(frozen=True, eq=False)
class Network:
    """The first half of its layers is the encoder, and the second half is the decoder."""

    sizes: tuple[int, ...]  # the number of units, from the input to the output
    parameters: np.ndarray  # all weights and biases, of which the layers are views

    @staticmethod
    def random(columns: int, hidden: int, code: int, rng: np.random.Generator) -> "Network":
        """With the starting weights of Glorot and Bengio (2010), and biases of 0."""
        sizes = (columns, hidden, code, hidden, columns) if hidden else (columns, code, columns)
        count = sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))
        network = Network(sizes, np.zeros(count, np.float32))
        for weights, _, _ in network.layers:
            weights[:] = rng.uniform(-1, 1, weights.shape) * np.sqrt(6 / sum(weights.shape))
        return network

    @cached_property
    def layers(self) -> list[Layer]:
        layers, start = [], 0
        for index, (inputs, outputs) in enumerate(pairwise(self.sizes)):
            block = self.parameters[start : start + (inputs + 1) * outputs].reshape(-1, outputs)
            layers.append(Layer(block[:-1], block[-1], not self.is_linear and index % 2 == 0))
            start += block.size
        return layers

    @property
    def is_linear(self) -> bool:
        return len(self.sizes) == 3

    @property
    def code_size(self) -> int:
        return self.sizes[len(self.sizes) // 2]

    def copy(self) -> "Network":
        return Network(self.sizes, self.parameters.copy())

    def encode(self, rows: np.ndarray) -> np.ndarray:
        return forward(self.layers[: len(self.layers) // 2], rows)[-1]

    def decode(self, codes: np.ndarray) -> np.ndarray:
        return forward(self.layers[len(self.layers) // 2 :], codes)[-1]


def forward(layers: list[Layer], rows: np.ndarray) -> list[np.ndarray]:
    """The input, and then the output of each layer."""
    outputs = [rows]
    for weights, biases, is_hidden in layers:
        sums = np.dot(outputs[-1], weights)
        sums += biases
        outputs.append(np.tanh(sums, out=sums) if is_hidden else sums)
    return outputs


def backpropagate(network: Network, batch: np.ndarray, gradient: Network) -> None:
    """Fill `gradient` with the slopes of the batch's mean squared distance from its output."""
    outputs = forward(network.layers, batch)
    slopes = (outputs[-1] - batch) * (2 / len(batch))
    ones = np.ones(len(batch), batch.dtype)  # a product adds up rows faster than `sum` does
    for index in reversed(range(len(network.layers))):
        layer, result = network.layers[index], gradient.layers[index]
        if layer.is_hidden:
            slopes *= 1 - outputs[index + 1] ** 2  # the derivative of tanh
        np.dot(outputs[index].T, slopes, out=result.weights)
        np.dot(ones, slopes, out=result.biases)
        if index:
            slopes = np.dot(slopes, layer.weights.T)
