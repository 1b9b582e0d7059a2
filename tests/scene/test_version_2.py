"""Scenes of version 2 that between them use every key. Later versions must open them whole."""

import json
import zipfile
from pathlib import Path

import pytest

from clustviz.analysis.prediction import predict
from clustviz.data.claims import true_notes, true_roles
from clustviz.data.samples import SAMPLES
from clustviz.scene import storage, stored_table
from clustviz.scene.report_plan import ReportPlan
from clustviz.scene.run import Run
from clustviz.scene.storage import read_scene, write_scene

FOLDER = Path(__file__).with_name("version-2")
SCENES = sorted(FOLDER.glob("*.clustviz"))
MANUAL = Path(__file__).parents[2] / "docs" / "scenes.md"


def members(path):
    with zipfile.ZipFile(path) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    return found | {"scene.json": json.loads(found["scene.json"])}


def keys_in(value):
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def test_every_key_is_in_one_of_these_scenes_and_in_the_manual():
    records = storage._File, storage._Pane, stored_table.StoredTable, stored_table._Column
    keys = {key for record in records for key in record.__struct_fields__}
    assert keys <= keys_in([members(path) for path in SCENES])
    assert [key for key in keys if f"`{key}" not in MANUAL.read_text("utf-8")] == []


def test_an_analysis_opens_whole():
    snapshot = read_scene(FOLDER / "shops.clustviz")
    scene, table = snapshot.scene, snapshot.scene.table
    assert (snapshot.steps, snapshot.page, snapshot.layout) == ((2, -1), "profiles", "swapped")
    assert (snapshot.view, snapshot.angles) == (((-2, -1.5), (2, 1.5)), (50, -10))
    assert (scene.axes, scene.colour_by) == (("price", "weight", "age"), "city")
    assert (scene.active, scene.switches) == (1, {"grid": True})
    choices = {"outliers": True, "silhouette": False}
    assert scene.report == ReportPlan("가게 조사", "Two kinds of shop.", choices)
    assert [column.name for column in table.features] == ["weight", "price", "age"]
    assert [column.text(0) for column in table.columns] == ["Kim", "1.50", "7", "21", "서울"]
    assert (scene.setup.values["init"], scene.panes[0].metric) == (("Kim", "Han"), "manhattan")
    assert dict(scene.setup.values["transform"]) == {"price": "log"}
    for setup in scene.panes:  # one row lacks its price, and the last was left out
        run = Run(table, setup)
        assert run.labelled()[1]["cluster"].tolist() == [0, 0, 0, 1, 1, -2, 1, -2]
    assert scene.names.in_result(run) == {0: "cheap", 1: "비싼 곳"}
    assert predict(run, scene.new_rows).labels.tolist() == [1, 0]


def test_a_photo_a_shape_and_a_sample_are_known_again():
    photo, moons, sample = (
        read_scene(FOLDER / f"{name}.clustviz").scene for name in ("photo", "moons", "sample")
    )
    assert photo.table["red"].values.tolist() == photo.table.photo.pixels()[..., 0].ravel().tolist()
    assert (moons.table.source.shape, moons.axes) == ("moons", "tsne")
    assert sample.table.source is SAMPLES["usarrests"]


def test_it_is_known_which_notes_are_still_true():
    table = read_scene(FOLDER / "notes.clustviz").scene.table
    assert [claim.columns for claim in true_roles(table)] == [(table["name"],)]
    assert "oops" in str(true_notes(table)[-1]) and "year" in str(table.notes)
    assert len(true_notes(read_scene(FOLDER / "shops.clustviz").scene.table)) == 1


@pytest.mark.parametrize("path", SCENES, ids=lambda path: path.stem)
def test_saving_it_again_drops_nothing(path, tmp_path):
    write_scene(again := tmp_path / path.name, read_scene(path))
    before, after = members(path), members(again)
    for pane in (*before["scene.json"]["panes"], *after["scene.json"]["panes"]):
        del pane["automatic"]  # only a finished run has these
    assert after == before
