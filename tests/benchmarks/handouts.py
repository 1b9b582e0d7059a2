"""Documents, each as a whole command in a new process, since that is what a lecturer waits for."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.harness import Row

EIGHT = "name,x,y\nA,2,9\nB,1,4\nC,8,3\nD,5,8\nE,7,5\nF,6,3\nG,1,1\nH,4,10\n"
SETTINGS = {
    "kmeans": ["init=A,D,G"],
    "kmedoids": [],
    "agglomerative": [],
    "divisive": [],
    "dbscan": ["eps=2.5", "min_samples=2"],
    "pca": [],
}


def _timed(*words):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "clustviz", *words], check=True, capture_output=True)
    return time.perf_counter() - start


def rows():
    from clustviz.handouts.exercises.variants import KINDS

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (data := folder / "eight.csv").write_text(EIGHT)
        for algorithm, settings in SETTINGS.items():
            words = "run", data, algorithm, *settings, "--solution", folder / "solution.pdf"
            yield Row(f"Solution of 8 points, {algorithm}", min(_timed(*words) for _ in range(2)))
        for kind in KINDS:
            yield Row(f"30 exercises, {kind}", _timed("exercises", kind, folder / kind))
