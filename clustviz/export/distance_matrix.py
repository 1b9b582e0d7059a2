"""The distance matrix as a file."""

import os
from typing import TextIO

from clustviz.core.arrays import Ints
from clustviz.core.jobs import progress_between
from clustviz.data.export import write_rows
from clustviz.space import Space


def write_matrix(target: str | os.PathLike[str] | TextIO, space: Space, chosen: Ints) -> None:
    """The chosen points' names run along the top and down the side."""
    names = [space.prepared.point_name(point) for point in chosen]
    with progress_between(0, 0.05):
        matrix = space.matrix(chosen)
    with progress_between(0.05, 1):
        write_rows(target, ["", *names], [names, *matrix])  # by symmetry, rows serve as columns
