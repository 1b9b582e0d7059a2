import time

import numpy as np
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import clustviz
from clustviz.data.generators import generate
from tests.benchmarks.harness import Row, blobs, race


def _race(name, points, kept=None, scale="none"):
    """Both sides find the axes and the scores."""
    peer = PCA(kept) if scale == "none" else make_pipeline(StandardScaler(), PCA(kept))
    return race(
        f"PCA, {name}, {kept or 'all'} components",
        lambda: clustviz.run(points, "pca", n_components=kept, scale=scale),
        {"scikit-learn": lambda: peer.fit_transform(points)},
        lambda ours, theirs: np.allclose(np.abs(ours.scores), np.abs(theirs), atol=1e-6),
    )


def _drag():
    """The median time from a move of the pointer to the painted axes."""
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest

    window = clustviz.show(generate("ellipse", count=100_000), "pca", block=False)
    workspace, canvas = window.workspace, window.canvas_area.canvas
    workspace.set_tool("select")
    while not workspace.state.is_last:
        workspace.player.seek(-1)
        QTest.qWait(50)
    QTest.qWait(1000)
    spot = QPoint(*canvas.view.to_pixels(canvas.points.places[0]).astype(int).tolist())
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    times = []
    for pixels in range(10, 100, 2):
        before, start = workspace.state, time.perf_counter()
        QTest.mouseMove(canvas.viewport(), spot + QPoint(pixels, pixels))
        while workspace.state is before:
            time.sleep(2e-4)  # lets the worker have the interpreter
            QTest.qWait(0)
        QTest.qWait(0)
        times.append(time.perf_counter() - start)
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton)
    window.close()
    return Row("PCA, dragging a point among 100,000", float(np.median(times)))


def rows():
    points = blobs(200_000, 50)
    yield _race("200,000 x 50", points)
    yield _race("200,000 x 50", points, 2)
    yield _race("200,000 x 50, z-scores", points, scale="zscore")
    yield _race("1,000,000 x 2", blobs(1_000_000, 2))
    yield _race("uniform 100,000 x 8", np.random.default_rng(0).random((100_000, 8)))
    yield _race("20,000 x 300", blobs(20_000, 300))
    yield _race("100 x 5,000", blobs(100, 5_000))
    yield _race("500 x 10,000", blobs(500, 10_000))
    yield _drag()
