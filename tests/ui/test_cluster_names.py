import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import clustviz
from clustviz.cli import main
from clustviz.data.generators import generate
from clustviz.export.script import script_for
from clustviz.scene.storage import read_scene
from clustviz.ui.export.pictures import render
from clustviz.ui.pages.quality.naming import NamingDialog

LINE = np.array([0, 1, 2, 3, 20, 21, 22, 23, 50, 51, 58, 59.0])
STARTS = [[1], [21], [55]]
NAMES = {0: "<b>low</b> {x}", 1: "=1+1", 2: "it's high"}


def name(app, names):
    app.key("F2")
    dialog = next(d for d in app.window.findChildren(NamingDialog) if d.isVisible())
    for k, text in names.items():
        dialog.fields[k].clear()
        QTest.keyClicks(dialog.fields[k], text)
    QTest.keyClick(dialog.fields[0], Qt.Key.Key_Return)
    app.window.activateWindow()
    app.settle()


def shown(app):
    """The name of each row's cluster, as the canvas gives it."""
    return [str(app.canvas.context.palette.name(k)) for k in app.state.labels.tolist()]


@pytest.fixture
def named(open_app):
    app = open_app(LINE, init=STARTS)
    app.trigger("finish")
    name(app, NAMES)
    return app


def test_names_reach_the_legend_and_the_pages_and_undo_as_one(named):
    legend = named.canvas.overlay.legend(named.canvas.context)
    assert [str(entry.name) for entry in legend] == list(NAMES.values())
    assert named.page("table").rows.index(0, 0).data() == NAMES[0]
    assert "&lt;b&gt;low&lt;/b&gt; {x}" in named.page("profiles").summaries.text()
    assert named.workspace.document.is_unsaved(named.workspace.scene)
    named.trigger("undo")
    assert shown(named)[::4] == ["Cluster 0", "Cluster 1", "Cluster 2"]
    assert "low&lt;" not in named.page("profiles").summaries.text()
    named.trigger("redo")
    name(named, {1: ""})
    assert shown(named)[::4] == [NAMES[0], "Cluster 1", NAMES[2]]


def test_a_name_follows_its_members_and_hides_when_they_split(named):
    before = shown(named)
    named.workspace.change(init=STARTS[::-1], at=-1)
    named.settle()
    assert (named.state.labels[0], shown(named)) == (2, before)
    named.workspace.change(init=[[50], [59], [1], [21]], at=-1)
    named.settle()
    assert shown(named) == [*before[:8], *["Cluster 0"] * 2, *["Cluster 1"] * 2]
    named.workspace.change(init=[[10], [55]], at=-1)
    named.settle()
    assert shown(named) == ["Cluster 0"] * 8 + before[8:]


def test_names_survive_deleted_and_added_rows_but_not_other_data(named):
    before, workspace = shown(named), named.workspace
    table = named.table.without_rows(np.array([0, 1, 2, 5]))
    workspace.edit_points(table)
    workspace.edit_points(table.with_new_rows({"x": np.array([22.5])}))
    named.settle()
    workspace.player.seek(-1)
    named.settle()
    assert shown(named) == [*before[3:5], *before[6:], NAMES[1]]
    workspace.open_table(generate("blobs", count=12))
    assert not workspace.scene.names.given


def test_there_is_nothing_to_name_before_the_first_assignment(app):
    app.key("F2")
    assert "no clusters to name yet" in app.problem


def test_copy_as_python_names_the_clusters(named, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    variables = {}
    exec(script_for(named.state.run, names=named.workspace.scene.names), variables)
    assert variables["cluster_names"] == shown(named)


def test_names_reach_exports_scenes_and_the_command_line(tmp_path, capsys):
    result = clustviz.run(LINE, "kmeans", init=STARTS, exclude=[11]).with_names({1: NAMES[1]})
    assert result.cluster_names == {1: "=1+1"}
    result.export(tmp_path / "rows.csv")
    written = pd.read_csv(tmp_path / "rows.csv")["cluster_name"]
    assert written[[0, 4, 11]].tolist() == ["Cluster 0", "'=1+1", "Left out"]
    result.save(scene := tmp_path / "named.clustviz")
    assert [each.text for each in read_scene(scene).scene.names.given] == ["=1+1"]
    assert main(["run", str(scene)]) == 0
    assert "=1+1" in capsys.readouterr().out
    assert main(["run", str(scene), "--json"]) == 0
    assert '"1":"=1+1"' in capsys.readouterr().out.replace(" ", "")
    with pytest.raises(clustviz.InputError, match="no cluster 3"):
        result.with_names(["a", "b", "c", "d"])


def test_typing_goes_into_the_first_name(named):
    named.key("F2")
    dialog = next(d for d in named.window.findChildren(NamingDialog) if d.isVisible())
    assert dialog.focusWidget() is dialog.fields[0]
    dialog.reject()


def words_on(app, page, tmp_path):
    app.page(page)
    render(app.workspace.snapshot(), tmp_path / "chart.svg", None, None, chart=True, dark=False)
    return {text.strip() for text in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()}


def test_names_stand_beside_the_tree_of_a_heat_map(open_app, tmp_path):
    app = open_app(np.column_stack([LINE, LINE % 7]), "agglomerative", n_clusters=3)
    app.trigger("finish")
    name(app, {0: "Low", 1: "Middle", 2: "High"})
    assert {"Low", "Middle", "High"} <= words_on(app, "heat-map", tmp_path)


def test_names_are_whole_above_a_low_table_that_has_room(open_app, tmp_path):
    app = open_app(pd.DataFrame({"x": LINE, "class": list("aaaabbbbbbbb")}), init=STARTS)
    app.trigger("finish")
    name(app, {0: "Shops", 1: "Hotels", 2: "Bars"})
    assert {"Shops", "Hotels"} <= words_on(app, "classes", tmp_path)
