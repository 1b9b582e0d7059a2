import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QGuiApplication
from PySide6.QtTest import QTest

from clustviz.scene.storage import read_scene, write_scene
from clustviz.ui.canvas.layers.new_rows import new_row_places

DATA = pd.DataFrame(
    {"name": list("ABCDEFG"), "age": [20, 21, 22, 60, 61, 62, 75], "pay": [1, 2, 1, 8, 9, 8, 14]}
)


def paste(app, text):
    QGuiApplication.clipboard().setText(text)
    page = app.page("new-rows")
    app.press(page.paste)
    return page


def test_pasted_rows_are_assigned_drawn_saved_and_undone(open_app, tmp_path):
    app = open_app(DATA, "kmeans", n_clusters=2)
    page = paste(app, "pay\tage\n1.5\t19\n7\t90\n")
    old, young = app.state.labels[[3, 0]]
    assert [page.cells.index(row, 0).data() for row in (0, 1)] == [
        f"Cluster {k}" for k in (young, old)
    ]
    marks = [page.cells.index(row, 0).data(Qt.ItemDataRole.DecorationRole) for row in (0, 1)]
    colours = [mark.pixmap(9).toImage().pixelColor(4, 4).name() for mark in marks]
    assert colours == [app.canvas.context.palette.colour(k).name() for k in (young, old)]
    assert "nearest centre" in page.rule.text()
    places = new_row_places(app.canvas.context)
    np.testing.assert_allclose(app.state.projection.to_units(places), [[19, 1.5], [90, 7]])
    assert (places < app.canvas.view.high).all()
    assert app.window.isWindowModified()
    write_scene(tmp_path / "a.clustviz", app.workspace.snapshot())
    assert read_scene(tmp_path / "a.clustviz").scene.new_rows["age"].values.tolist() == [19, 90]
    app.trigger("undo")
    assert (page.cells.rowCount(), len(new_row_places(app.canvas.context))) == (0, 0)


def test_rows_without_a_column_are_refused_and_change_nothing(open_app):
    app = open_app(DATA, "kmeans", n_clusters=2)
    paste(app, "age\theight\n19\t170\n20\t180\n")
    assert "lack these columns: pay" in app.problem
    assert app.workspace.scene.new_rows is None


def test_the_top_outlier_is_selected_on_the_canvas_and_left_out(open_app):
    app = open_app(DATA, "kmeans", n_clusters=2)
    app.trigger("finish")
    page = app.page("outliers")
    assert page.ranking.index(0, 0).data() == "G"
    first = page.view.visualRect(page.ranking.index(0, 0)).center()
    QTest.mouseClick(page.view.viewport(), Qt.MouseButton.LeftButton, pos=first)
    assert app.workspace.selection.rows.tolist() == [6]
    app.press(page.leave_out)
    assert (app.state.labels[6], page.ranking.rowCount()) == (-2, 6)
    app.workspace.selection.set_rows([0])
    assert [index.data() for index in page.view.selectionModel().selectedRows()] == ["A"]


def test_a_row_with_a_missing_value_is_explained_and_the_script_assigns_the_rest(open_app):
    app = open_app(DATA, "kmeans", n_clusters=2)
    app.page("outliers")
    page = paste(app, "pay\tage\n1.5\t19\n7\t\n9\t70\n")
    assert "1 new row is left out, because it has a missing value." in page.rule.text()
    app.trigger("script")
    exec(QGuiApplication.clipboard().text().rsplit("try:", 1)[0], found := {})
    assert found["assigned"].tolist() == app.state.labels[[0, 3]].tolist()
    assert found["result"].outlier_scores.argmax() == 6


def test_a_click_on_an_outlier_does_not_drag_over_the_hidden_table(open_app):
    app = open_app(np.random.default_rng(0).normal(size=(300, 2)), "kmeans")
    app.page("table")
    page = app.page("outliers")
    for line in range(3):
        spot = page.view.visualRect(page.ranking.index(line, 0)).center()
        QCursor.setPos(page.view.viewport().mapToGlobal(spot))
        QTest.mouseClick(page.view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        assert app.workspace.selection.rows.tolist() == [page.ranking.points[line]]
