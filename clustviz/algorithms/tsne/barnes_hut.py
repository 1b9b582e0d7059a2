"""The repulsion between all pairs of points, after Barnes and Hut (1986).

A far cell of a tree acts as one heavy point at its centre of mass. The points of a leaf share one
list of the points and cells that push them, so the innermost loop is a plain sum that vectorises.
"""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.distance.formulas import EUCLIDEAN, Rule
from clustviz.neighbours.float32_bounds import Float32s
from clustviz.neighbours.kdtree import build_tree

_PLANE = Rule(EUCLIDEAN, 2.0, np.empty(0), np.empty(0, np.intp), np.empty((0, 0)), None)
_THETA = 0.7  # a cell is far if its diagonal is below this share of its distance
_LARGEST_EXACT = 400  # points; so few are quick without the approximation
_SMOOTH = 0.1  # added to the squared distance, since w hardly changes within a much smaller cell
_LANES = 32  # a list is padded to a multiple of this, so that no slow remainder is left
_ONE = np.float32(1)
_X, _Y, _DIAGONAL, _LEFT, _BOTTOM, _RIGHT, _TOP = range(7)


class Cells(NamedTuple):
    """The shape of a kd-tree, whose cells follow their points as those move."""

    order: Ints
    start: Ints
    stop: Ints
    child: Ints
    leaves: Ints
    depth: int
    theta: float
    points: Float32s  # a row of x and a row of y, in the tree's order
    shapes: Float32s  # for each cell: its centre of mass, its squared diagonal and its box

    @staticmethod
    def of(positions: Float32s) -> "Cells":
        tree = build_tree(positions.astype(float), _PLANE)
        links = tree.order, tree.start, tree.stop, tree.child, tree.leaves, tree.depth
        points = np.empty((2, len(positions)), np.float32)
        theta = _THETA if len(positions) > _LARGEST_EXACT else 0.0
        return Cells(*links, theta, points, np.empty((len(tree.child), 7), np.float32))


@kernel(reorder=True)
def update_cells(cells: Cells, positions: Float32s) -> None:
    for node in range(len(cells.child) - 1, -1, -1):
        start, stop, child = cells.start[node], cells.stop[node], cells.child[node]
        if child:
            one, other = cells.shapes[child], cells.shapes[child + 1]
            share = (cells.stop[child] - start) / (stop - start)
            x = other[_X] + share * (one[_X] - other[_X])
            y = other[_Y] + share * (one[_Y] - other[_Y])
            left, bottom = min(one[_LEFT], other[_LEFT]), min(one[_BOTTOM], other[_BOTTOM])
            right, top = max(one[_RIGHT], other[_RIGHT]), max(one[_TOP], other[_TOP])
        else:
            x = y = 0.0
            left = bottom = np.float32(np.inf)
            right = top = -left
            for place in range(start, stop):
                across, up = positions[cells.order[place], 0], positions[cells.order[place], 1]
                cells.points[0, place], cells.points[1, place] = across, up
                x, y = x + across, y + up
                left, bottom = min(left, across), min(bottom, up)
                right, top = max(right, across), max(top, up)
            x, y = x / (stop - start), y / (stop - start)
        shape = cells.shapes[node]
        shape[_X], shape[_Y], shape[_DIAGONAL] = x, y, (right - left) ** 2 + (top - bottom) ** 2
        shape[_LEFT], shape[_BOTTOM], shape[_RIGHT], shape[_TOP] = left, bottom, right, top


def repel(cells: Cells, first: int, last: int, pushes: Float32s, totals: Floats) -> None:
    """For the points of these leaves, fill in Σ w² (yᵢ − yⱼ) and Σ w over all the others."""
    sources = np.empty((3, len(cells.order) + _LANES), np.float32)
    stack = np.empty(cells.depth + 2, np.int32)
    _repel(cells, cells.leaves[first:last], stack, sources, pushes, totals)


@kernel(reorder=True)
def _repel(
    cells: Cells, leaves: Ints, stack: Ints, sources: Float32s, pushes: Float32s, totals: Floats
) -> None:
    x, y, mass = sources[0], sources[1], sources[2]
    for leaf in leaves:
        count = _list_sources(cells, leaf, stack, x, y, mass)
        for place in range(cells.start[leaf], cells.stop[leaf]):
            own_x, own_y = cells.points[0, place], cells.points[1, place]
            across = up = total = np.float32(0)
            for source in range(count):
                dx, dy = own_x - x[source], own_y - y[source]
                w = _ONE / (_ONE + dx * dx + dy * dy)
                weight = mass[source] * w
                push = weight * w
                total += weight
                across += push * dx
                up += push * dy
            point = cells.order[place]
            pushes[point, 0], pushes[point, 1] = across, up
            totals[point] = total - _ONE  # its own w is 1


@kernel(inline=True)
def _list_sources(
    cells: Cells, leaf: int, stack: Ints, x: Float32s, y: Float32s, mass: Float32s
) -> int:
    """List the far cells and the near points of a leaf, its own included. Returns how many."""
    own = cells.shapes[leaf]
    stack[0], height, count = 0, 1, 0
    while height:
        height -= 1
        node = stack[height]
        shape, start, stop = cells.shapes[node], cells.start[node], cells.stop[node]
        dx = max(own[_LEFT] - shape[_X], shape[_X] - own[_RIGHT], np.float32(0))
        dy = max(own[_BOTTOM] - shape[_Y], shape[_Y] - own[_TOP], np.float32(0))
        if shape[_DIAGONAL] < cells.theta**2 * (dx * dx + dy * dy + _SMOOTH):
            x[count], y[count], mass[count] = shape[_X], shape[_Y], stop - start
            count += 1
        elif cells.child[node]:
            stack[height], stack[height + 1] = cells.child[node], cells.child[node] + 1
            height += 2
        else:
            for member in range(stop - start):
                place, source = np.uint64(start + member), np.uint64(count + member)
                x[source], y[source] = cells.points[0, place], cells.points[1, place]
                mass[source] = 1
            count += stop - start
    while count % _LANES:
        x[count] = y[count] = mass[count] = 0
        count += 1
    return count
