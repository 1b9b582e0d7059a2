import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustviz import InputError
from clustviz.data.generators import generate
from clustviz.lessons import reader
from clustviz.lessons.lesson import Vocabulary, localised
from clustviz.lessons.reader import read_lesson
from clustviz.scene.run import Run
from clustviz.scene.scene import Scene
from clustviz.scene.setup import Setup
from clustviz.scene.snapshot import Snapshot
from clustviz.scene.storage import write_scene

KNOWN = Vocabulary(["cost", "silhouette"], ["select", "predict"], ["spokes", "cells"])


def written(folder, *stops):
    path = Path(folder) / "mine.toml"
    entries = "".join(f'[[stop]]\ntext = "Look."\n{stop}\n' for stop in stops)
    path.write_text(f'title = "Mine"\n{entries}', "utf-8")
    return path


@pytest.fixture
def stops(tmp_path):
    return lambda *entries: read_lesson(written(tmp_path, *entries), KNOWN).stops


def test_a_stop_keeps_what_it_does_not_mention(stops):
    first, second = stops(
        'data.shape = "moons"\nsettings = {n_clusters = 2, seed = 5}\nstep = "end"\nfine = true\n'
        'show.spokes = true\npage = "cost"\ntool = "predict"\nselect = [1, 3]\ntry = "Drag."\n'
        "view = [[0, 0], [1, 2]]",
        "settings.n_clusters = 4\nshow.cells = false",
    )
    scene = second.place.scene
    assert scene.table is first.place.scene.table
    assert scene.setup.values == Setup.of("kmeans", n_clusters=4, seed=5).values
    assert scene.switches == {"spokes": True, "cells": False}
    assert second.snapshot() == Snapshot(scene, (-1,), ((0, 0), (1, 2)), "cost")
    assert (second.fine, second.tool, second.selected, second.task) == (True, "predict", (0, 2), "")


def test_other_data_drops_what_was_tuned_to_the_old(stops):
    _, second = stops(
        'algorithm = "dbscan"\nsettings.eps = 2\nstep = "end"\nselect = [1]\n'
        "view = [[0, 0], [1, 2]]",
        'data = {shape = "rings", count = 50}',
    )
    scene = second.place.scene
    assert (len(scene.table), scene.setup.values) == (50, Setup.of("dbscan").values)
    assert (second.snapshot(), second.selected) == (Snapshot(scene), ())


def test_auto_gives_a_choice_back(stops):
    first, second = stops(
        'data.sample = "usarrests"\naxes = ["Murder", "Rape"]\nsettings.scale = "none"',
        'axes = "auto"\nsettings.scale = "auto"',
    )
    assert first.place.scene.axes == ("Murder", "Rape")
    assert (second.place.scene.axes, second.place.scene.setup.values["scale"]) == (None, None)


def test_the_second_pane_begins_as_a_copy_and_then_goes_its_own_way(stops):
    opened, changed, closed = (
        stop.place.scene.panes
        for stop in stops(
            "settings.n_clusters = 2\ncompare.settings.seed = 1",
            "settings.n_clusters = 5",
            "compare = false",
        )
    )
    assert opened[1] == changed[1] == Setup.of("kmeans", n_clusters=2, seed=1)
    assert closed == changed[:1]


@pytest.mark.parametrize(
    ("entry", "phase"),
    [
        ('step = "start"', "ready"),
        ('step = "assign"', "assign"),
        ("step = 4", "update"),  # three centres are picked, and a whole Step does both halves
        ("step = 4\nfine = true", "assign"),
        ('step = "end"', "stop"),
    ],
)
def test_a_step_is_an_end_a_phase_or_the_number_on_the_counter(stops, entry, phase):
    snapshot = stops(entry)[0].snapshot()
    run = Run(snapshot.scene.table, snapshot.scene.setup)
    run.compute()
    assert run.timeline.phase(snapshot.steps[0]).name == phase


def test_a_finished_run_is_not_computed_again_to_find_a_step(stops, monkeypatch):
    stop = stops('step = "update"')[0]
    scene, expected = stop.place.scene, stop.snapshot().steps
    same, other = Run(scene.table, scene.setup), Run(scene.table, Setup.of("pca"))
    for run in (same, other):
        run.compute()
    assert stop.snapshot([other]).steps == expected
    monkeypatch.delattr(Run, "prepare")
    assert stop.snapshot([other, same]).steps == expected


def test_a_pane_without_the_step_shows_its_end_but_one_must_have_it(stops):
    shared, missing = stops('compare.algorithm = "pca"\nstep = "update"', 'step = "merge"')
    assert shared.snapshot().steps == (5, -1)
    with pytest.raises(InputError, match="no step “merge”"):
        missing.snapshot()


def test_points_are_selected_by_name_and_columns_where_those_are_clustered(stops):
    points, columns = stops(
        'data = {points = [[0, 1], [2, 3.5]], names = ["가", "<b>"]}\nselect = ["<b>", 1]',
        'data.sample = "shopping"\nsettings.cluster = "columns"\nselect = ["pizza"]',
    )
    assert points.place.scene.table["y"].values.tolist() == [1, 3.5]
    assert (points.selected, columns.selected) == ((1, 0), (2,))


def test_a_table_or_a_scene_beside_the_lesson(stops, tmp_path):
    (tmp_path / "class.csv").write_text("키,몸무게,나이\n170,60.5,20\n160,52,31\n", "utf-8")
    scene = Scene(generate("rings"), (Setup.of("dbscan", eps=0.7),))
    write_scene(tmp_path / "rings.clustviz", Snapshot(scene, (12,), ((0, 0), (3, 3)), "cost"))
    table, saved, later = stops(
        'data.file = "class.csv"\ncolumns = ["키", "나이"]',
        'data.file = "rings.clustviz"',
        'algorithm = "kmeans"',
    )
    assert [column.name for column in table.place.scene.table.features] == ["키", "나이"]
    snapshot = saved.snapshot()
    assert snapshot.scene.setup.values == scene.setup.values
    assert (snapshot.steps, snapshot.view, snapshot.page) == ((12,), ((0, 0), (3, 3)), "cost")
    np.testing.assert_array_equal(snapshot.scene.table["x"].values, scene.table["x"].values)
    assert later.snapshot().steps == ()


def test_words_follow_the_language_and_fall_back_on_the_first(monkeypatch):
    monkeypatch.setattr("clustviz.lessons.lesson.language", lambda: "ko")
    assert localised({"en": "Centre", "ko": "중심"}) == "중심"
    assert localised({"de": "Mitte", "en": "Centre"}) == "Mitte"
    assert localised(" one\n  line\n") == "one line"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('algoritm = "pca"', "unknown field `algoritm`"),
        ('algorithm = "magic"', "magic"),
        ("settings.eps = 1", "“eps” is not a value for settings. The values are: n_clusters"),
        ('settings.algorithm = "pca"', "“algorithm”"),
        ("settings.n_clusters = 0", "n_clusters must be"),
        ('compare.metric = "cubits"', "cubits"),
        ("step = -1", "$.step"),
        ("try = {}", "$.try"),
        ("data = {}", "just one of these"),
        ('data = {shape = "moons", sample = "iris"}', "just one of these"),
        ('data.shape = "cubes"', "“cubes”"),
        ('data = {shape = "moons", count = 0}', "count must be"),
        ('data.sample = "../iris"', "“../iris”"),
        ("data.points = [[1, 2], [3]]", "same length"),
        ('data = {points = [[1, 2], [3, 4]], names = ["A"]}', "2 points but 1 names"),
        ('data.file = "absent.csv"', "absent.csv"),
        ('data.file = "absent.clustviz"', "absent.clustviz"),
        ('data.file = "../outside.csv"', "own folder"),
        ('columns = ["z"]', "no column “z”"),
        ('axes = ["x", "z"]', "no column “z”"),
        ("view = [[1, 1], [0, nan]]", "lower left"),
        ("show.spoke = true", "“spoke” is not a value for show. The values are: spokes, cells"),
        ('page = "elbow"', "“elbow”"),
        ('tool = "hammer"', "“hammer”"),
        ("select = [0]", "no row “0”"),
        ('select = ["Zed"]', "no row “Zed”"),
    ],
)
def test_a_mistake_is_named_with_its_stop(stops, entry, cause):
    with pytest.raises(InputError, match=rf"mine\.toml, stop 2: .*{re.escape(cause)}"):
        stops("", entry)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "missing required field `title`"),
        (b'title = "A"\nstop = []', "length >= 1"),
        (b'title = "A"\n[[stop]]\ntext = "open', "Unterminated string"),
        (b'title = "A"\n[[stop]]\nstep = 1', "missing required field `text`"),
        ('title = "군집"'.encode("cp949"), "UTF-8"),
        (b"a = " + b"[" * 5000, "damaged"),
        (b"#" * 1_000_001, "1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, content, cause):
    (path := tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(InputError, match=re.escape(cause)):
        read_lesson(path, KNOWN)


def test_the_limit_on_stops_is_named(stops):
    with pytest.raises(InputError, match="101 stops, but a lesson can have at most 100"):
        stops(*[""] * 101)


def test_too_much_data_is_refused(stops, monkeypatch):
    monkeypatch.setattr(reader, "_MOST_CELLS", 2000)
    assert len(stops(*["", "step = 1"] * 5)) == 10  # stops share their table
    with pytest.raises(InputError, match=r"stop 3: .* at most 2,000 cells"):
        stops(*['data.shape = "moons"'] * 3)


KEYS = """try data data.shape data.count data.points data.names data.file columns axes view
algorithm metric settings settings.init settings.seed settings.cluster compare
compare.settings.init step fine show page tool select"""
ATOMS = r'''0 1 -1 2.5 nan inf 1e400 99999999999999999999 true 2020-01-01
"" "x" "auto" "end" "moons" "columns" "\u0000" "."'''
VALUES = st.recursive(
    st.sampled_from(ATOMS.split()),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | inner.map("{{a = {}}}".format)
    ),
    max_leaves=5,
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, min_size=1, max_size=2))
def test_any_mistake_is_an_input_error(tmp_path_factory, fields):
    entry = "\n".join(f"{key} = {value}" for key, value in fields.items())
    try:
        (stop,) = read_lesson(written(tmp_path_factory.getbasetemp(), entry), KNOWN).stops
        assert stop.snapshot().scene.panes
    except InputError as error:
        assert str(error)
