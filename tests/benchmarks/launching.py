"""The first runs after a launch, and the Linux bundle (if it is built) against the source."""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import Row, blobs, race

ROOT = Path(__file__).parents[2]
SOURCE = [sys.executable, "-m", "clustviz"]
BUNDLE = ROOT / "build/linux/bundle/clustviz/clustviz"
LARGE = {"kmeans": "n_clusters=20", "gmm": "n_components=10", "hdbscan": "min_cluster_size=100"}


def rows():
    with tempfile.TemporaryDirectory() as home:
        yield from _first_runs("Very first launch from source", home)
        _launch([*SOURCE, "warm-up"], home)
        yield from _first_runs("Later launch", home)
        if BUNDLE.exists():
            np.save(data := Path(home, "blobs.npy"), blobs(200_000, 2))
            yield from _against_source("Installed, as shipped", data, Path(home, "installed"), home)
            _launch([BUNDLE, "warm-up"], Path(home, "installed"))
            yield from _against_source("Installed, warmed up", data, Path(home, "installed"), home)


def _launch(command, home):
    variables = {"CLUSTVIZ_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | variables)


def _first_runs(title, home):
    """With no warm-up behind the window, so at worst."""
    times = json.loads(_launch([sys.executable, "-m", __name__, str(time.time())], home))
    return [Row(f"{title}: {event}", seconds) for event, seconds in times.items()]


def _against_source(title, data, installed_home, source_home):
    for algorithm, setting in LARGE.items():
        words = ["run", data, algorithm, setting]
        yield race(
            f"{title}: `clustviz run` {algorithm}, 200,000 x 2",
            partial(_launch, [BUNDLE, *words], installed_home),
            {"from source": partial(_launch, [*SOURCE, *words], source_home)},
            lambda ours, theirs: ours == theirs,
        )


def _time_the_window(launched):
    import clustviz
    from clustviz.algorithms.registry import ALGORITHMS

    window = clustviz.show(block=False)
    from PySide6.QtWidgets import QApplication

    def since(start):
        while window.workspace.player.busy or not window.workspace.state.frame:
            QApplication.processEvents()
            time.sleep(0.001)
        window.repaint()
        return time.time() - start

    QApplication.processEvents()
    times = {"the window is up": time.time() - launched, "K-means is ready": since(launched)}
    for name in list(ALGORITHMS)[1:]:
        start = time.time()
        window.workspace.change(algorithm=name)
        times[f"first {name}, 300 points"] = since(start)
    window.close()
    return times


if __name__ == "__main__":
    print(json.dumps(_time_the_window(float(sys.argv[1]))))
