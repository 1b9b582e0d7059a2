"""The smallest solutions of L u = λ D u, where L = D − W is the graph's Laplacian.

Each connected piece gives one eigenvalue of 0, whose eigenvector is known. The others are found
piece by piece, because an iterative solver can miss an eigenvalue that several pieces share.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import Any, TypeVar

import numpy as np

from clustviz.algorithms.spectral.graph import Graph
from clustviz.core.arrays import Floats, Ints, frozen
from clustviz.core.blas import one_thread
from clustviz.core.jobs import checkpoint, in_slices
from clustviz.data.preparation import sample_of
from clustviz.data.principal import with_fixed_signs
from clustviz.space import Space

T = TypeVar("T")

_BEYOND_K = 3  # eigenvalues, to show the gap after the first K
_LARGEST_DENSE = 200  # points in a piece
_SHIFT = 1e-8  # makes the Laplacian invertible
_TOLERANCE = 1e-7  # of an eigenvector's residual; the eigenvalue's error is about its square
_LANCZOS_WORK = 60  # for each link and each step across the graph, as a factorisation counts work
_MOST_DISTANCES = 2_000_000
_BETWEEN_CHECKPOINTS = 0.01  # seconds


def smallest_eigenvectors(space: Space, graph: Graph, count: int) -> tuple[Floats, Floats]:
    """A few more than `count` eigenvalues, and `count` eigenvectors as columns, with uᵀDu = 1."""
    wanted = min(count + _BEYOND_K, len(space))
    zeros = min(graph.piece_count, wanted)
    values, vectors = _without_delaying_a_cancel(lambda: _above_zero(graph, wanted - zeros))
    flat = _flat_eigenvectors(_grouped_pieces(space, graph, count), graph.degrees)
    embedding = np.column_stack([flat, *vectors[: count - flat.shape[1]]])
    return frozen(np.append(np.zeros(zeros), values)), frozen(with_fixed_signs(embedding.T).T)


def _without_delaying_a_cancel(work: Callable[[], T]) -> T:
    """SciPy's factorisation cannot be interrupted, so it is left to end on a thread of its own."""
    thread = ThreadPoolExecutor(1)
    future = thread.submit(copy_context().run, work)
    thread.shutdown(wait=False)
    while wait([future], _BETWEEN_CHECKPOINTS).not_done:
        checkpoint()
    return future.result()


def _flat_eigenvectors(groups: Ints, degrees: Floats) -> Floats:
    """Eigenvectors of the eigenvalue 0: any vectors that are constant on each group of pieces.

    The first is the same everywhere, and the next two set the groups apart around a circle.
    """
    roots = np.sqrt(np.bincount(groups, degrees))[:, None]
    angles = np.linspace(0, 2 * np.pi, len(roots), endpoint=False)
    patterns = np.column_stack([np.ones(len(roots)), np.cos(angles), np.sin(angles)])
    orthonormal, _ = np.linalg.qr(patterns * roots, mode="complete")
    return np.asarray((orthonormal / roots)[groups])


def _grouped_pieces(space: Space, graph: Graph, count: int) -> Ints:
    """If there are more than `count` pieces, each small one joins the nearest of the largest."""
    if graph.piece_count <= count:
        return graph.pieces
    _, firsts, sizes = np.unique(graph.pieces, return_index=True, return_counts=True)
    largest = np.lexsort((firsts, -sizes))[:count]
    groups = np.full(graph.piece_count, -1)
    groups[largest] = range(count)
    small, anchors = np.flatnonzero(groups < 0), np.flatnonzero(groups[graph.pieces] >= 0)
    anchors = anchors[sample_of(len(anchors), _MOST_DISTANCES // len(small))]
    distances = space.between(space.points[firsts[small]], space.points[anchors])
    groups[small] = groups[graph.pieces[anchors[distances.argmin(axis=1)]]]
    return groups[graph.pieces]


def _above_zero(graph: Graph, count: int) -> tuple[list[float], list[Floats]]:
    """The `count` smallest positive eigenvalues of the whole graph, and their eigenvectors."""
    if not count:
        return [], []
    pieces = [np.flatnonzero(graph.pieces == piece) for piece in range(graph.piece_count)]

    def solve(start: int, stop: int) -> list[tuple[float, Ints, Floats]]:
        return [
            (value, members, vector)
            for members in pieces[start:stop]
            for value, vector in zip(*_of_piece(graph, members, count), strict=True)
        ]

    with one_thread():
        parts = in_slices(solve, len(pieces), 200 * graph.link_count / len(pieces), report=True)
    smallest = sorted((pair for part in parts for pair in part), key=lambda pair: pair[0])[:count]
    vectors = np.zeros((count, len(graph.pieces)))
    for whole, (_, members, vector) in zip(vectors, smallest, strict=True):
        whole[members] = vector
    return [value for value, _, _ in smallest], list(vectors)


def _of_piece(graph: Graph, members: Ints, count: int) -> tuple[Floats, Floats]:
    """Through the symmetric matrix I − D^(−½) W D^(−½), which has the same eigenvalues."""
    from scipy.sparse import diags_array, eye_array

    roots = np.sqrt(graph.degrees[members])
    scaling = diags_array(1 / roots)
    laplacian = eye_array(len(members)) - scaling @ graph.weights[members][:, members] @ scaling
    if len(members) <= max(_LARGEST_DENSE, 4 * count):
        values, vectors = np.linalg.eigh(laplacian.toarray())
        values, vectors = values[1 : count + 1], vectors[:, 1 : count + 1]
    else:
        vectors = _sparse_eigenvectors(laplacian.tocsr(), roots / np.linalg.norm(roots), count)
        values = (vectors * (laplacian @ vectors)).sum(axis=0)
    return values, vectors.T / roots


def _sparse_eigenvectors(laplacian: Any, known: Floats, count: int) -> Floats:
    """Those of the smallest eigenvalues, apart from the `known` one of 0."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    reverse = _with_order_reversed(laplacian)

    def multiply(vector: Floats) -> Floats:
        checkpoint()
        product = reverse(vector - known * (known @ vector))
        return np.asarray(product - known * (known @ product))

    operator = LinearOperator(laplacian.shape, multiply, dtype=float)
    start = np.random.default_rng(0).standard_normal(len(known))
    return np.asarray(eigsh(operator, count, which="LA", v0=start, tol=_TOLERANCE)[1])


def _with_order_reversed(laplacian: Any) -> Callable[[Floats], Floats]:
    """Multiplies by a matrix with the same eigenvectors, the wanted ones now having the largest λ.

    A long, thin graph has nearly equal eigenvalues and is cheap to factorise, so the inverse is
    used to separate them. For a graph in many dimensions, neither holds, and 2I − L is used.
    """
    from scipy.sparse import eye_array
    from scipy.sparse.csgraph import dijkstra
    from scipy.sparse.linalg import splu

    layers = np.bincount(dijkstra(abs(laplacian), indices=0, unweighted=True).astype(int))
    if float(layers.max()) ** 3 > _LANCZOS_WORK * len(layers) * laplacian.nnz:
        return lambda vector: 2 * vector - laplacian @ vector
    factors = splu(
        (laplacian + _SHIFT * eye_array(laplacian.shape[0])).T,
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    )
    return lambda vector: factors.solve(vector)
