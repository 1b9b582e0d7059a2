"""Spraying onto many points, where each move of the pointer makes a new table and a new run."""

import statistics
import time
import tracemalloc

from tests.benchmarks.harness import Row, blobs
from tests.benchmarks.painting import flush, opened, settle

_SECONDS = 2


def _spray(window, seconds):
    """60 moves a second. Returns the time of each, and the sizes of table that were shown."""
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    viewport, turns, shown = window.canvas_area.canvas.viewport(), [], set()
    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=QPoint(200, 200))
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        QTest.mouseMove(viewport, QPoint(210 - 10 * (len(turns) % 2), 200))
        QApplication.processEvents()
        flush()
        turns.append(time.perf_counter() - start)
        shown.add(len(window.workspace.state.run.table))
        time.sleep(max(0, 1 / 60 - turns[-1]))
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton)
    settle(window)
    return turns, shown


def _peak(window, seconds):
    tracemalloc.start()
    _spray(window, seconds)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:,.0f} MB"


def rows():
    for count in (100_000, 1_000_000):
        window = opened(blobs(count, 2), "kmeans", n_clusters=20, n_init=1, max_iter=20)
        window.workspace.set_tool("spray")
        turns, shown = _spray(window, _SECONDS)
        where = f"Spraying onto {count:,} points"
        yield Row(f"{where}: a move of the pointer, painted", statistics.median(turns))
        yield Row(f"{where}: from one showing of new points to the next", _SECONDS / len(shown))
        brief, long = (_peak(window, seconds) for seconds in (_SECONDS, 3 * _SECONDS))
        memory = f"a peak of {brief} in {_SECONDS} s, and {long} in {3 * _SECONDS} s"
        yield Row(f"{where}: longest pause ({memory})", max(turns))
        window.close()
