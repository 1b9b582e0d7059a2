"""Whole commands, start-up included, on a small and a large table of skewed, heavy-tailed data."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.harness import Row, fastest

COMMANDS = [
    "run data.csv kmeans --transform log --scale robust --save scene.clustviz",
    "run scene.clustviz --json",
    "run data.csv kmeans --assign data.csv --output new.csv",
    "run data.csv kmeans --report report.pdf",
    "run data.csv spectral",
    "run data.csv autoencoder",
    "render scene.clustviz chart.pdf --view outliers",
    "stability data.csv kmeans",
]


def _table(count):
    rng = np.random.default_rng(5)
    centres = rng.normal(size=(4, 7))[rng.integers(4, size=count)]
    values = np.exp(centres + 0.3 * rng.standard_t(6, size=centres.shape))
    return pd.DataFrame(values.round(3), columns=list("abcdefg"))


def rows():
    with tempfile.TemporaryDirectory() as folder:
        python = [sys.executable, "-m", "clustviz"]
        for count in (60, 50_000):
            _table(count).to_csv(Path(folder, "data.csv"), index=False)
            for command in COMMANDS:
                words = [*python, *command.split()]
                start = partial(subprocess.run, words, cwd=folder, check=True, capture_output=True)
                yield Row(f"`clustviz {command}`, {count:,} x 7", fastest(start, budget=2)[0])
