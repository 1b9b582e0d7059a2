"""From each point's list of neighbours to the weights of a graph."""

from typing import Any

import numpy as np

from clustviz.core.arrays import Floats, Ints


def symmetric_weights(neighbours: Ints, weights: Floats) -> Any:
    """(A + Aᵀ) / 2 as a SciPy CSR array, where row i of A has these weights at i's neighbours."""
    from scipy.sparse import csr_array

    count, each = neighbours.shape
    row_starts = np.arange(count + 1, dtype=np.int32) * each
    halves = csr_array((weights.ravel() / 2, neighbours.ravel(), row_starts), (count, count))
    return halves + halves.T
