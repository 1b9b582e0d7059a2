"""Scenes that clustviz 0.1.0 saved with its defaults, beside the labels that it gave."""

import json
from pathlib import Path

import pytest

from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.scene.storage import read_scene, write_scene

FOLDER = Path(__file__).with_name("version-1")
LABELS = json.loads((FOLDER / "labels.json").read_text())


@pytest.mark.parametrize("name", LABELS)
def test_it_keeps_its_result_even_when_saved_again(name, tmp_path):
    old = read_scene(FOLDER / f"{name}.clustviz")
    write_scene(tmp_path / "new.clustviz", old)
    for scene in (old.scene, read_scene(tmp_path / "new.clustviz").scene):
        assert Run(scene.table, scene.setup).compute().labels.tolist() == LABELS[name]


@pytest.mark.parametrize("name", ["three-dbscan", "places-kmeans"])
def test_the_defaults_of_today_would_give_another(name):
    scene = read_scene(FOLDER / f"{name}.clustviz").scene
    today = Run(scene.table, Setup.of(scene.setup.algorithm_name))
    assert today.compute().labels.tolist() != LABELS[name]


def test_three_columns_stay_on_their_first_two_components():
    assert read_scene(FOLDER / "three-gmm.clustviz").scene.axes == (1, 2)
