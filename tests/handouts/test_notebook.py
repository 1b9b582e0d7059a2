import base64
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.core.messages import RESOURCES

FRAME = pd.DataFrame(
    {"x": [1, 2, 1, 9, 8, np.nan], "y": [1, 1, 2, 9, 9, 3], "cluster": list("aabbab")},
    index=[10, 20, 30, 40, 50, 60],
)


@pytest.fixture
def result():
    return clustviz.run(FRAME, "kmeans", n_clusters=2, columns=["x", "y"])


def test_a_result_shows_a_picture_and_a_summary(qapp, result):
    html = result.with_names(["<b>Near"])._repr_html_()
    assert b"&lt;b&gt;Near" in base64.b64decode(re.search(r'base64,([^"]+)', html)[1])
    assert "&lt;b&gt;Near" in html
    assert "<b>" not in html
    assert "1 row is left out" in html


def test_the_summary_remains_where_nothing_can_be_drawn(result):
    html = ThreadPoolExecutor().submit(result._repr_html_).result()
    assert "<img" not in html
    assert "Converged" in html


def test_it_needs_no_display_and_a_window_is_still_refused():
    code = (
        "import clustviz\n"
        "print('<img' in clustviz.run([[0, 1], [1, 1], [5, 5]], 'pca')._repr_html_())\n"
        "clustviz.show()"
    )
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    if sys.platform != "linux":
        pytest.skip("There is always a screen.")
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=100
    )
    assert done.stdout == "True\n"
    assert "There is no screen" in done.stderr


def test_to_frame_keeps_the_callers_index_and_columns(result):
    frame = result.to_frame()
    pd.testing.assert_frame_equal(frame.iloc[:, :3], FRAME)
    assert frame["cluster (2)"].tolist() == result.labels.tolist()
    assert frame.loc[60, "cluster (2)"] == -2


def test_to_frame_of_a_file_has_plain_types(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("id,age,weight,group\n007,20,60.5,a\n012,30,,b\n013,41,70,a\n015,25,81,b\n")
    frame = clustviz.run(path, "pca").to_frame()
    assert list(frame) == ["id", "age", "weight", "group", "PC1", "PC2"]
    assert frame["id"].tolist() == ["007", "012", "013", "015"]
    assert frame["age"].dtype == np.int64
    assert frame["group"].tolist() == list("abab")
    assert frame["PC1"].isna().tolist() == [False, True, False, False]


def test_reprs_are_short():
    points = np.random.default_rng(0).normal(size=(300, 12))
    result = clustviz.run(points, "kmeans")
    table = clustviz.load(RESOURCES / "samples" / "penguins.csv")
    things = [
        *(result, result.steps, result.steps[-1], result.setup, table, table["species"]),
        *(clustviz.sweep(points, k_max=3), clustviz.scores(points, result.labels)),
        *(clustviz.stability(points, resamples=2), clustviz.Step("Split.", result.labels)),
    ]
    assert [text for text in map(repr, things) if len(text) > 200 or " at 0x" in text] == []


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_parts_of_a_step_have_short_reprs(name):
    step = clustviz.run(np.random.default_rng(0).normal(size=(40, 3)), name).steps[-1]
    assert len(repr(step.detail)) < 200
    assert repr(step.message) == f"<Message: {step.message}>"
