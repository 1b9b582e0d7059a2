"""The Linux bundle, if it is built, against the source: as shipped, and after its warm-up."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import blobs, race

ROOT = Path(__file__).parents[2]
SOURCE = [sys.executable, "-m", "clustviz"]
BUNDLE = ROOT / "build/linux/bundle/clustviz/clustviz"
LARGE = {"kmeans": "n_clusters=20", "gmm": "n_components=10", "hdbscan": "min_cluster_size=100"}


def _launch(command, **variables):
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | variables)


def _against_source(title, data, home):
    for algorithm, setting in LARGE.items():
        words = ["run", data, algorithm, setting]
        _launch([*SOURCE, *words])  # compiling is measured apart
        yield race(
            f"{title}: `clustviz run` {algorithm}, 200,000 x 2",
            partial(_launch, [BUNDLE, *words], CLUSTVIZ_HOME=home),
            {"from source": partial(_launch, [*SOURCE, *words])},
            lambda ours, theirs: ours == theirs,
        )


def rows():
    if not BUNDLE.exists():
        return
    with tempfile.TemporaryDirectory() as home:
        np.save(data := Path(home, "blobs.npy"), blobs(200_000, 2))
        yield from _against_source("Installed, as shipped", data, home)
        _launch([BUNDLE, "warm-up"], CLUSTVIZ_HOME=home)
        yield from _against_source("Installed, warmed up", data, home)
