"""A union-find forest: which group each item belongs to, while groups are joined."""

from clustviz.core.arrays import Ints
from clustviz.core.jit.kernel import kernel


@kernel(inline=True)
def root_of(parents: Ints, node: int) -> int:
    """The root of this node's group. The path to it is halved on the way, to speed later calls."""
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
