import datetime
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.data.generators import generate
from clustviz.data.reading import from_frame
from clustviz.scene.history import History
from clustviz.scene.run import Run
from clustviz.scene.scene import Scene
from clustviz.scene.setup import Setup
from clustviz.scene.snapshot import Snapshot
from clustviz.scene.storage import read_scene, write_scene

VERSION_1 = Path(__file__).with_name("version-1.clustviz")


def rewritten(path, change):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(path, "w") as new:
        description = json.loads(old.read("scene.json"))
        change(description)
        new.writestr("scene.json", json.dumps(description))
        new.writestr("values.f64", old.read("values.f64"))
    return path


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_saved_run_opens_at_the_same_step_with_the_same_labels(name, tmp_path):
    result = clustviz.run(generate("moons", count=60), name, seed=3, scale="minmax")
    step = len(result.steps) // 2
    result.save(tmp_path / "run.clustviz", step)
    snapshot = read_scene(tmp_path / "run.clustviz")
    run = Run(snapshot.scene.table, snapshot.scene.setup)
    np.testing.assert_equal(
        run.compute().fields, {k: v for k, v in result.fields.items() if k != "labels"}
    )
    assert snapshot.steps == (step,)
    np.testing.assert_array_equal(run.timeline[step].labels, result.steps[step].labels)


def test_every_cell_and_setting_survives(tmp_path):
    frame = pd.DataFrame(
        {
            "이름": ["가", "=1+1", "<b>", None],
            "when": [
                datetime.date(2020, 1, 2),
                datetime.datetime(2021, 3, 4, 5, 6),
                None,
                datetime.time(7),
            ],
            "price": ["$1,200", "$30", "n/a", "$0.1"],
            "code": [2**60 + 1, 2, 3, 4],
            "size": pd.Categorical(list("SLMS"), list("SML"), ordered=True),
            "x": [0.1 + 0.2, np.inf, np.nan, 1e-300],
        }
    )
    panes = (
        Setup.of("kmedoids", "gower", weights={"price": 2}, missing="median"),
        Setup.of("dbscan", "minkowski", p=np.inf, eps=0.25, seed=7),
    )
    scene = Scene(from_frame(frame), panes, 1, ("x", "price"), {"trails": False})
    write_scene(tmp_path / "a.clustviz", Snapshot(scene, (2, -1), ((0, 1), (2, 3)), "cost"))
    back = read_scene(tmp_path / "a.clustviz")
    assert (back.steps, back.view, back.page) == ((2, -1), ((0, 1), (2, 3)), "cost")
    assert (back.scene.active, back.scene.axes, back.scene.switches) == (
        1,
        scene.axes,
        scene.switches,
    )
    assert [pane.values for pane in back.scene.panes] == [pane.values for pane in panes]
    for mine, theirs in zip(back.scene.table.columns, scene.table.columns, strict=True):
        assert (mine.name, mine.kind, mine.role, mine.levels) == (
            theirs.name,
            theirs.kind,
            theirs.role,
            theirs.levels,
        )
        np.testing.assert_array_equal(mine.values, theirs.values)
        assert [mine.text(row) for row in range(4)] == [theirs.text(row) for row in range(4)]


def test_a_scene_does_not_give_away_where_its_data_was(tmp_path):
    (folder := tmp_path / "private folder").mkdir()
    (folder / "a.csv").write_text("x,y\n1,2\n3,5\n9,9\n")
    clustviz.run(folder / "a.csv", "kmeans").save(tmp_path / "a.clustviz")
    assert b"private" not in zipfile.ZipFile(tmp_path / "a.clustviz").read("scene.json")


def test_the_version_1_file_opens_whole():
    snapshot = read_scene(VERSION_1)
    scene = snapshot.scene
    assert [scene.table.row_name(row) for row in range(6)] == list("가나다라마바")
    assert scene.table["price"].text(3) == "$1,200"
    assert [pane.algorithm_name for pane in scene.panes] == ["kmeans", "agglomerative"]
    assert (snapshot.steps, snapshot.page, scene.switches) == ((2, 3), "cost", {"spokes": True})
    run = Run(scene.table, scene.setup)
    run.compute()
    assert run.timeline[2].labels.tolist() == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d.update(version=3, table=None), "newer clustviz"),
        (lambda d: d.pop("panes"), "damaged.*panes"),
        (lambda d: d["table"].update(rows=7), "damaged"),
        (lambda d: d["table"].update(rows=10**9), "limit"),
        (
            lambda d: d["table"]["columns"][0].update(levels=["only"]),
            "category that it does not list",
        ),
        (lambda d: d["panes"][0].update(algorithm="magic"), "magic"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_with_the_cause(tmp_path, change, cause):
    with pytest.raises(clustviz.InputError, match=cause):
        read_scene(rewritten(tmp_path / "bad.clustviz", change))


def test_a_description_of_too_many_items_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    path = rewritten(tmp_path / "bad.clustviz", lambda d: d.update(panes=[[]] * 20_000))
    monkeypatch.setattr("clustviz.data.reading.limits.MOST_CELLS", 10_000)
    with pytest.raises(clustviz.InputError, match="limit of 10,000 cells"):
        read_scene(path)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(
    max_examples=300, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
@given(st.data())
def test_whatever_is_changed_the_file_opens_or_is_refused(tmp_path, data):
    def change(node):
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4)):
            change(node[key])
        else:
            node[key] = data.draw(JSON)

    path = rewritten(tmp_path / "fuzzed.clustviz", change)
    if data.draw(st.booleans()):
        content = bytearray(VERSION_1.read_bytes())
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
        path.write_bytes(content)
    try:
        assert len(read_scene(path).scene.table) == 6
    except clustviz.InputError as refusal:
        assert str(refusal)


def test_switching_algorithm_keeps_k_and_drops_what_means_something_else():
    mixture = Setup.of("kmeans", n_clusters=5, init="random").changed(algorithm="gmm")
    assert (mixture.values["n_components"], mixture.values["init"]) == (5, "kmeans")
    assert mixture.changed(algorithm="pca").values["n_components"] is None
    assert mixture.changed(algorithm="kmedoids").values["n_clusters"] == 5


def test_one_gesture_undoes_as_one_and_a_new_change_drops_the_redo():
    first = Scene(generate("blobs"))
    history = History(first)
    for k in (4, 5, 6):
        history.push(first.changed(n_clusters=k), gesture="drag")
    history.undo()
    assert history.scene is first
    history.redo()
    assert history.scene.setup.values["n_clusters"] == 6
    history.undo()
    history.push(first.changed(seed=1))
    assert not history.can_redo
