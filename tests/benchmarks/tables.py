"""Every algorithm on the files that match the pattern in TABLES: data that nothing was tuned to."""

import glob
import os
from pathlib import Path

import numpy as np

import clustviz
from clustviz.data.preparation import sample_of
from tests.benchmarks.breadth import CONTESTS, contest


def rows():
    """Where a table is too large for the peer, both sides take a sample of it."""
    for path in sorted(glob.glob(os.environ.get("TABLES", ""))):  # noqa: PTH207
        points = np.column_stack([column.values for column in clustviz.load(path).features])
        # Such tables often lie on a grid, and under ties SciPy's trees depend on the rows' order.
        points += np.random.default_rng(0).normal(size=points.shape) * points.std(axis=0) * 1e-6
        for name, (_, large, _) in CONTESTS.items():
            most = len(points) if large >= 10_000 else 2 * large
            yield contest(
                name, Path(path).name.partition(".")[0], points[sample_of(len(points), most)]
            )
