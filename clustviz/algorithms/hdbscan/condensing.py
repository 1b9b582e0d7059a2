"""From the hierarchy of the spanning tree to the condensed tree.

Equally long edges are removed together, so the result does not depend on the order of the rows.
A cluster can therefore fall into more than two parts at once.
"""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.hdbscan.condensed import ROUNDING, Changes, Condensed
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel

_NONE = -1


class _Nodes(NamedTuple):
    """By node of the linkage matrix: the points, and then one for each edge, shortest first."""

    level: Ints  # of the edge; none for a point
    size: Ints
    large_parts: Ints  # how many large enough parts its level breaks it into
    branch: Ints
    left_at: Ints  # the level at which its points become noise, if they have by then
    is_whole: Flags  # it is a connected part at some ε, and not just a piece of a tie


def condense(linkage: Floats, min_size: int) -> Condensed:
    count, lengths = len(linkage) + 1, linkage[:, 2].copy()
    starts_level = np.append(True, lengths[1:] > lengths[:-1] * ROUNDING)
    edges_left = np.flatnonzero(starts_level)[::-1]
    level, large_parts, branch, left_at = np.full((4, 2 * count - 1), _NONE, np.int32)
    level[count:], branch[-1] = len(edges_left) - starts_level.cumsum(), 0
    size = np.append(np.ones(count, np.int32), linkage[:, 3].astype(np.int32))
    nodes = _Nodes(level, size, large_parts, branch, left_at, np.ones(len(size), bool))
    _count_large_parts(linkage, min_size, nodes)
    branches = np.empty((count, 3), np.int32)
    branches[0] = 0, _NONE, count
    parents, born_at, sizes = branches[: _remove_edges(linkage, min_size, nodes, branches)].T

    order = np.lexsort((-sizes, parents, born_at))
    renumbered = order.argsort().astype(np.int32)
    changed = count + np.flatnonzero(nodes.is_whole[count:] & (left_at[count:] == _NONE))[::-1]
    return Condensed(
        eps=lengths[edges_left],
        edges_left=edges_left,
        changes=Changes(level[changed], renumbered.take(branch[changed]), size[changed]),
        last_branch=renumbered.take(branch[:count]),
        left_at=left_at[:count],
        parents=renumbered[parents[order]],
        born_at=born_at[order],
        sizes=sizes[order],
    )


@kernel
def _count_large_parts(linkage: Floats, min_size: int, nodes: _Nodes) -> None:
    for row in range(len(linkage)):
        node, parts = len(linkage) + 1 + row, 0
        for child in (int(linkage[row, 0]), int(linkage[row, 1])):
            if nodes.level[child] == nodes.level[node]:
                nodes.is_whole[child] = False
                parts += nodes.large_parts[child]
            else:
                parts += nodes.size[child] >= min_size
        nodes.large_parts[node] = parts


@kernel
def _remove_edges(linkage: Floats, min_size: int, nodes: _Nodes, branches: Ints) -> int:
    """From the longest down. Writes each branch's parent, level and size, and counts them."""
    level, size, large_parts, branch, left_at, is_whole = nodes
    made = 1
    for row in range(len(linkage) - 1, -1, -1):
        node = len(linkage) + 1 + row
        for child in (int(linkage[row, 0]), int(linkage[row, 1])):
            branch[child], left_at[child] = branch[node], left_at[node]
            if left_at[node] != _NONE:  # these points are noise already
                continue
            if not is_whole[child]:  # its edge goes at this level too
                large_parts[child] = large_parts[node]
            elif size[child] < min_size:
                left_at[child] = level[node]
            elif large_parts[node] > 1:  # a true split; a single large part is the same cluster
                branches[made, 0], branches[made, 1] = branch[node], level[node]
                branches[made, 2], branch[child] = size[child], made
                made += 1
    return made
