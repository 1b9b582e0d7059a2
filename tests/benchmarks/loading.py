import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import clustviz
from clustviz.scene.scene import Scene
from clustviz.scene.snapshot import Snapshot
from clustviz.scene.storage import read_scene, write_scene
from tests.benchmarks.harness import Row, blobs, fastest, race


def _csv(name, frame):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        frame.to_csv(path, index=False)
        return race(
            f"Load a CSV, {len(frame):,} x {frame.shape[1]}, {name}",
            lambda: clustviz.load(path),
            {"pandas.read_csv": lambda: pd.read_csv(path)},
            lambda ours, theirs: np.array_equal(ours["b"].values, theirs["b"]),
        )


def _scene(frame):
    """Only the first save compares the cells with their values."""
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(source := Path(folder) / "table.csv", index=False)
        snapshot, path = Snapshot(Scene(clustviz.load(source))), source.with_suffix(".clustviz")
        save, where = partial(write_scene, path, snapshot), f"a CSV of {len(frame):,} x 4"
        yield Row(f"Save a scene of {where}", fastest(save, budget=1e-9)[0])
        yield Row("Save it again", fastest(save)[0])
        yield Row("Open it", fastest(partial(read_scene, path))[0])


def rows():
    points = pd.DataFrame(blobs(1_000_000, 4), columns=list("abcd"))
    yield _csv("17 digits", points)
    yield _csv("4 decimals", points.round(4))
    yield _csv("whole numbers", (points * 100).astype(int))
    yield _csv("a name in each row", points.round(4).assign(a="P" + points.index.astype(str)))
    words = np.random.default_rng(0).choice(["red", "green", "blue"], len(points))
    yield _csv("a column of words", points.round(4).assign(a=words))
    yield from _scene(points.round(4))
