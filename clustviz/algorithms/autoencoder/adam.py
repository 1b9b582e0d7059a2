"""Adam (Kingma and Ba, 2015): gradient descent with momentum, and a step size for each weight."""

import numpy as np

from clustviz.core.jit.kernel import kernel

_MOMENTUM = 0.9
_MEMORY = 0.99  # of the squared gradient
_TINY = 1e-12  # keeps the averages away from 0, near which arithmetic is slow


class Adam:
    def __init__(self, parameters: np.ndarray) -> None:
        self._parameters, self._steps = parameters, 0
        self._means, self._squares = np.zeros_like(parameters), np.zeros_like(parameters)

    def step(self, gradient: np.ndarray, learning_rate: float) -> None:
        self._steps += 1
        # Both averages start from 0, so they are too small at first.
        correction = (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        _step(self._parameters, self._means, self._squares, gradient, learning_rate * correction)


@kernel
def _step(
    parameters: np.ndarray,
    means: np.ndarray,
    squares: np.ndarray,
    gradient: np.ndarray,
    rate: float,
) -> None:
    for i in range(len(parameters)):
        slope = gradient[i] + np.float32(_TINY)
        means[i] += np.float32(1 - _MOMENTUM) * (slope - means[i])
        squares[i] += np.float32(1 - _MEMORY) * (slope * slope + np.float32(_TINY) - squares[i])
        parameters[i] -= np.float32(rate) * means[i] / np.sqrt(squares[i])
