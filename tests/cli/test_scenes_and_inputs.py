"""Running a saved scene again, and never writing over an input."""

import json
import shutil
from pathlib import Path

import pytest

import clustviz
from clustviz.cli import main
from clustviz.core.messages import RESOURCES


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(RESOURCES / "samples/faithful.csv", "a.csv"))


def test_a_scene_runs_again_with_the_same_result(capsys):
    assert main(["run", "a.csv", "dbscan", "exclude=3", "--json", "--save", "a.clustviz"]) == 0
    first = json.loads(capsys.readouterr().out)
    assert main(["run", "a.clustviz", "--json", "--output", "b.csv"]) == 0
    assert json.loads(capsys.readouterr().out) == first
    assert Path("b.csv").read_text("utf-8-sig").splitlines()[4].endswith(",-2")
    assert main(["run", "a.clustviz", "kmeans"]) == 2
    assert "as it was saved" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command",
    [
        "run a.csv kmeans --save a.csv",
        "run a.csv kmeans cluster=columns n_clusters=2 --output ./a.csv",
        "run a.csv agglomerative --tree link.csv",
        "distances a.csv --output a.csv",
        "run a.clustviz --output a.clustviz",
        "render a.clustviz a.clustviz",
    ],
)
def test_no_command_writes_over_its_input(command, table, capsys):
    clustviz.run(table, "kmeans").save("a.clustviz")
    Path("link.csv").hardlink_to(table)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(command.split()) == 2
    assert "is the input" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_two_outputs_cannot_share_a_name(capsys):
    assert main(["run", "a.csv", "agglomerative", "--tree", "b.csv", "--output", "b.csv"]) == 2
    assert "two outputs" in capsys.readouterr().err


@pytest.mark.parametrize("method", ["export", "export_tree", "save"])
def test_a_result_does_not_write_over_its_input(method, table):
    with pytest.raises(clustviz.InputError, match="is the input"):
        getattr(clustviz.run("a.csv", "agglomerative"), method)(table.absolute())
