"""Through the window, from the action to the painted frame, against the stock scatter item."""

import statistics
import time
from functools import cache

import numpy as np

import clustviz
from clustviz.scene.box import Angles
from tests.benchmarks.harness import Row, blobs

STOCK = "ScatterPlotItem"
RUNS = [
    ("kmeans", {"n_clusters": 20, "n_init": 1, "max_iter": 40}, (100_000, 1_000_000)),
    ("kmedoids", {"n_clusters": 10}, (5_000,)),
    ("agglomerative", {"n_clusters": 20}, (100_000,)),
    ("divisive", {"method": "bisecting", "n_clusters": 20}, (100_000,)),
    ("dbscan", {"eps": 0.1, "min_samples": 10}, (100_000, 1_000_000)),
    ("hdbscan", {"min_cluster_size": 200, "min_samples": 10}, (100_000,)),
    ("gmm", {"n_components": 10, "max_iter": 20}, (100_000,)),
    ("spectral", {"n_clusters": 5}, (100_000,)),
    ("pca", {}, (100_000, 1_000_000)),
    ("tsne", {"max_iter": 100, "perplexity": 10}, (100_000,)),
    ("autoencoder", {"n_components": 1, "epochs": 15}, (100_000,)),
]


def flush():
    from PySide6.QtWidgets import QApplication

    for _ in range(2):  # a layout request leads to the paint
        QApplication.sendPostedEvents()


def settle(window, act=None, *arguments, until=lambda: True):
    """Act, then run the event loop until no work is left. Returns its longest pause."""
    from PySide6.QtWidgets import QApplication

    from clustviz.playback.worker import Worker

    longest, quiet, start = 0.0, 0, time.perf_counter()
    if act:
        act(*arguments)
    while quiet < 3:
        QApplication.processEvents()
        time.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
        busy = any(worker.busy for worker in window.findChildren(Worker))
        quiet = quiet + 1 if until() and not busy else 0
        start = time.perf_counter()
    return longest


def waited(work, window, *action, **condition):
    """Two rows for what `settle` takes: the whole wait, and its longest pause."""
    start = time.perf_counter()
    pause = settle(window, *action, **condition)
    return Row(work, time.perf_counter() - start), Row(f"{work}: longest pause", pause)


def slowest(rows, count=3):
    return sorted(rows, key=lambda row: -row.ours)[:count]


def typical(act, arguments):
    return statistics.median(_painted(act, arguments))


def _painted(act, arguments):
    times = []
    for argument in arguments:
        start = time.perf_counter()
        act(argument)
        flush()
        times.append(time.perf_counter() - start)
    return times


def opened(points, algorithm, **settings):
    window = clustviz.show(points, algorithm, block=False, **settings)
    window.resize(1366, 768)
    settle(window, until=lambda: not window.workspace.player.busy)
    return window


@cache
def stock(count):
    """Recolouring and painting, with shared brushes and no outlines: its quickest way."""
    import pyqtgraph as pg

    rng, plot = np.random.default_rng(0), pg.PlotWidget()
    brushes = np.array([pg.mkBrush(pg.intColor(k, 20)) for k in range(20)])
    item = pg.ScatterPlotItem(pos=blobs(count, 2), size=3, pen=None)
    plot.addItem(item)
    plot.resize(680, 620)
    plot.show()

    def recolour(_):
        item.setBrush(brushes[rng.integers(20, size=count)])
        plot.viewport().repaint()

    seconds = typical(recolour, range(3 if count <= 100_000 else 1))
    plot.close()
    return seconds


def _stepping(name, settings, count):
    window = opened(blobs(count, 2), name, **settings)
    player = window.workspace.player
    positions = np.linspace(1, len(player.step_ends) - 1, 15, dtype=int).tolist()
    times = _painted(player.go_to, dict.fromkeys(positions))
    window.close()
    where = f"{name}, {count:,} points"
    yield Row(f"Step or scrub, {where}", statistics.median(times), STOCK, stock(count))
    yield Row(f"Slowest step, {where}", max(times))


def _handling(count):
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    window = opened(blobs(count, 2), "kmeans", n_clusters=20, n_init=1, max_iter=20)
    window.workspace.player.seek(-1)
    canvas = window.canvas_area.canvas
    canvas.hold_glide(1)
    work = {
        "Recolour and paint": (lambda _: canvas.restyle(), range(15)),
        "Pan or zoom": (canvas.zoom, [1.05, 1 / 1.05] * 8),
        "Hover": (
            lambda x: QTest.mouseMove(canvas.viewport(), QPoint(x, 300)),
            range(200, 500, 20),
        ),
    }
    times = {name: typical(*task) for name, task in work.items()}
    window.close()
    return [Row(f"{name}, {count:,} points", times[name], STOCK, stock(count)) for name in times]


def _turning(count):
    window = opened(blobs(count, 3), "kmeans", n_clusters=20, n_init=1, max_iter=20)
    window.workspace.player.seek(-1)
    seconds = typical(window.workspace.turn_to, [Angles(turn, 20) for turn in range(0, 90, 6)])
    window.close()
    return Row(f"Turn in 3D, {count:,} points", seconds)


def rows():
    yield _turning(100_000)
    for count in (100_000, 1_000_000):
        yield from _handling(count)
    for name, settings, counts in RUNS:
        for count in counts:
            yield from _stepping(name, settings, count)
