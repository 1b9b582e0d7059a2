"""What the working of both kinds of tree shares: the names of clusters, and the cut."""

from collections.abc import Iterator

import numpy as np

from clustviz.algorithms.tree.hierarchy import MOST_LISTED, Cut, Hierarchy
from clustviz.core.arrays import Ints
from clustviz.core.messages import msg, plural
from clustviz.distance.notation import Notation, few_of
from clustviz.documents import Block, Content, Marked, Math, Request, Table, Text, tex


def members_of(tree: Hierarchy, node: int) -> Ints:
    return np.sort(tree.layout.members(node))


def is_listed(write: Notation, tree: Hierarchy, node: int) -> bool:
    """Whether a cluster is named by its points, and not by its number."""
    return len(tree) <= write.request.most or tree.layout.sizes[node] <= MOST_LISTED


def symbol_of(write: Notation, tree: Hierarchy, node: int) -> Math:
    if node < len(tree):
        return write.symbol(node)
    if is_listed(write, tree, node):
        return write.set(members_of(tree, node))
    return tex("C_{$k}", k=int(tree.layout.numbers[node]))


def name_of(write: Notation, tree: Hierarchy, node: int) -> Marked:
    """For a sentence or a table. It marks the cluster's points."""
    if node < len(tree):
        return write.name(node)
    return Marked(symbol_of(write, tree, node).bare, few_of(tree.layout.members(node)))


def nodes_of(write: Notation, tree: Hierarchy, count: int) -> list[int]:
    """When there are `count` clusters: all of a few, or else those of the points shown."""
    made = 2 * len(tree) - count
    nodes = np.flatnonzero(tree.parents[:made] >= made) if count > 1 else np.array([made - 1])
    if count > write.request.most:
        nodes = nodes[np.isin(tree.layout.numbers[nodes], tree.layout.cut(count)[write.shown])]
    return tree.layout.in_row_order(nodes.tolist())


def stopped(tree: Hierarchy, cut: Cut, downwards: bool, request: Request) -> Iterator[Block]:
    """The merges or splits that were made, and the clusters that they leave."""
    write, first_above = Notation(tree.space, request), 2 * len(tree) - cut.count
    splits = range(2 * len(tree) - 2, first_above - 1, -1)
    nodes = splits if downwards else range(len(tree), first_above)
    if nodes and write.shows_all:
        rows: list[list[Content]] = []
        for step, node in enumerate(nodes, 1):
            a, b = tree.layout.in_row_order(tree.layout.children[node - len(tree)])
            height = Marked(write.decimals(tree.heights[node]), tree.layout.members(node))
            rows.append(
                [str(step), (name_of(write, tree, a), ",  ", name_of(write, tree, b)), height]
            )
        yield Table(
            [msg("Split") if downwards else msg("Merge"), msg("Clusters"), msg("Height")], rows
        )
    yield Text(plural("There is now {n} cluster.", "There are now {n} clusters.", n=cut.count))
    yield from write.partition(tree.layout.cut(cut.count))
