"""Opening, previewing, editing, viewing and exporting tables in the window."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMenu
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples

from clustviz.core.jobs import checkpoint
from clustviz.ui.panels.data import DataPanel
from tests.ui.driver import LEFT, NO_KEYS

MARKS = """Marks
name;maths;art;size;class
Kim;1,5;2;tiny;a
Lee;1;2,5;huge;a
Park;9;8;fair;b
Choi;8,5;;tiny;b
Han;10;9;huge;b
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "marks & more.csv"
    path.write_text(MARKS)
    return path


@pytest.fixture
def marks(open_app, path):
    return open_app(path, n_clusters=2)


@pytest.fixture
def answer(monkeypatch):
    """Gives the answer that the system's file dialog will return."""

    def answer(kind, path, chosen=""):
        monkeypatch.setattr(QFileDialog, kind, lambda *_: (str(path), chosen))

    return answer


def panel(app):
    return app.window.findChild(DataPanel)


def dialog(app):
    return next(each for each in app.window.findChildren(QDialog) if each.isVisible())


def click_cell(app, view, row, column=0, keys=NO_KEYS, x=None):
    box = view.visualRect(view.model().index(row, column))
    QTest.mouseClick(view.viewport(), LEFT, keys, QPoint(x or box.center().x(), box.center().y()))
    app.settle()


def click_link(app, link):
    QTest.mouseClick(link, LEFT, pos=QPoint(10, 7))
    app.settle()


def shown(view, column):
    model = view.model()
    texts = [model.index(row, column).data() for row in range(model.rowCount())]
    return [text for text in texts if text is not None]  # the spare line has none


def features(app):
    return [column.name for column in app.table.features]


def test_a_file_opens_straight_to_the_canvas_and_becomes_recent(app, path, answer):
    answer("getOpenFileName", path)
    app.trigger("open")
    assert app.state.run.space.prepared.names == ["maths", "art"]
    assert "decimal comma, header in row 2" in panel(app).reading.text()
    app.trigger("new")
    recent = app.window.findChild(QMenu, "recent")
    recent.aboutToShow.emit()
    assert recent.actions()[0].text() == "marks && more.csv"
    recent.actions()[0].trigger()
    app.settle()
    assert len(app.table) == 5


def test_pasting_cells_can_be_undone(app):
    before = app.table
    QApplication.clipboard().setText("키\t몸무게\n170\t65\n160\t50\n180\t80\n")
    app.key("Ctrl+V")
    assert features(app) == ["키", "몸무게"]
    app.key("Ctrl+Z")
    assert app.table is before


def test_a_click_adds_no_row_to_a_table_just_brought_in(app):
    QApplication.clipboard().setText("a\tb\n1\t2\n5\t9\n8\t1\n4\t4")
    app.key("S", "Ctrl+V")
    app.click((0.5, 0.5))
    assert len(app.table) == 4


def test_the_preview_reads_again_with_other_options(marks):
    click_link(marks, panel(marks).reading)
    preview = dialog(marks)
    click_cell(marks, preview.head_view, 2)
    assert shown(preview.view, 0) == ["Lee", "Park", "Choi", "Han"]
    assert len(marks.table) == 5
    marks.type("header", "99")
    assert "Row 99" in preview.problem.message.text()
    assert not preview.use_button.isEnabled()
    marks.type("header", "2-3")
    marks.press(preview.use_button)
    assert features(marks)[0] == "maths 1,5"


def test_the_preview_offers_a_workbook_s_sheets(open_app, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name in "ab":
            pd.DataFrame({name: [1.5, 2, 7]}).to_excel(book, sheet_name=name.upper(), index=False)
    app = open_app(tmp_path / "book.xlsx")
    assert "Other" in panel(app).reading.text()
    click_link(app, panel(app).reading)
    assert "separator" not in dialog(app).form.fields
    app.choose("sheet", "B")
    app.press(dialog(app).use_button)
    assert features(app) == ["b"]


def test_a_refused_file_keeps_the_data_and_offers_the_options(app, path):
    before = app.table
    path.write_text("n|v\nA;|1\nB|2;;\n".replace("|", ",") + "C,3,4\nD,5\n")
    app.window.files.open(path)
    app.settle()
    assert "marks & more.csv: Line 4" in app.problem
    assert app.table is before
    click_link(app, panel(app).retry)
    app.choose("separator", "tab")
    assert len(shown(dialog(app).view, 0)) == 4


def test_a_missing_file_is_named_once_and_no_options_are_offered(app, tmp_path):
    app.window.files.open(tmp_path / "gone.csv")
    app.settle()
    assert app.problem.count("gone.csv") == 1
    assert not panel(app).retry.isVisible()


def test_a_slow_load_shows_progress_and_can_be_cancelled(app, path, monkeypatch, qtbot):
    def read_for_ever(source):
        while True:
            checkpoint(0.4)
            threading.Event().wait(0.01)

    before, loading = app.table, panel(app).loading
    monkeypatch.setattr("clustviz.data.reading.read_source", read_for_ever)
    app.window.files.open(path)
    qtbot.waitUntil(lambda: loading.isVisible() and loading.bar.value() == 40)
    app.press(loading.cancel)
    assert app.table is before
    assert not loading.isVisible()


def test_a_tick_chooses_a_column(marks):
    click_cell(marks, panel(marks).columns, 2, x=10)
    assert marks.state.run.space.prepared.names == ["maths"]
    assert panel(marks).edit.text() == "1/5 columns…"


def test_a_column_can_be_made_ordinal_and_ordered(marks):
    marks.press(panel(marks).edit)
    editor = dialog(marks)
    click_cell(marks, editor.view, 3, 1)
    marks.choose("kind", "numeric")
    assert "holds no numbers" in editor.problem.message.text()
    marks.choose("kind", "ordinal")
    editor.levels.setCurrentRow(2)
    marks.press(editor.up)
    marks.press(editor.up)
    assert marks.table["size"].levels == ("tiny", "fair", "huge")
    assert marks.state.run.space.prepared.names == ["maths", "art", "size"]


def test_roles_change_for_several_columns_and_the_label_can_be_shown(marks):
    marks.press(panel(marks).edit)
    editor = dialog(marks)
    click_cell(marks, editor.view, 2, 1)
    click_cell(marks, editor.view, 3, 1, Qt.KeyboardModifier.ShiftModifier)
    marks.choose("role", "ignored")
    assert features(marks) == ["maths"]
    marks.press(editor.show_label)
    assert marks.workspace.scene.switches["classes"]


def test_scaling_shows_what_is_in_force(open_app, path):
    app = open_app(path, "kmedoids", n_clusters=2, scale="minmax")
    app.choose("metric", "gower")
    box = app.widget("scale").editor
    assert (box.currentData(), box.isEnabled()) == ("none", False)
    app.choose("metric", "manhattan")
    box = app.widget("scale").editor
    assert (box.currentData(), box.isEnabled()) == ("minmax", True)


def test_the_table_sorts_and_shares_the_selection(marks):
    marks.trigger("finish")
    page = marks.page("table")
    view, header = page.view, page.view.horizontalHeader()
    assert shown(view, 0) == [str(k) if k >= 0 else "Left out" for k in marks.state.labels]
    for expected in (["2", "2.5", "8", "9", ""], ["9", "8", "2.5", "2", ""]):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(3) + 15, 8))
        marks.settle()
        assert shown(view, 3) == expected
    click_cell(marks, view, 0, 1)
    marks.key("Shift+Down")
    assert marks.workspace.selection.rows.tolist() == [4, 2]

    marks.workspace.set_tool("select")
    marks.click(marks.state.projection.positions[1])
    marks.press(page.only_selected)
    assert shown(view, 1) == ["Lee"]
    marks.trigger("new")
    assert shown(view, 1) == []


def test_the_table_and_the_panel_survive_a_change_of_theme(marks):
    marks.page("table")
    marks.trigger("dark")
    marks.qtbot.wait(10)
    click_cell(marks, panel(marks).columns, 2, x=10)
    click_cell(marks, marks.page("table").view, 3, 1)
    assert features(marks) == ["maths", "size"]
    assert marks.workspace.selection.rows.tolist() == [3]


def test_export_adds_what_was_asked_for(marks, answer, tmp_path):
    answer("getSaveFileName", tmp_path / "out", "Excel (*.xlsx)")
    marks.trigger("export")
    options = dialog(marks)
    for widget in (options.silhouette, options.scores, options.go):
        marks.press(widget)
    assert "out.xlsx" in marks.widget("toast").text()

    out = pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")
    assert list(out.columns[4:]) == ["class", "cluster", "silhouette", "PC1", "PC2"]
    assert out.cluster[3] == -2
    kept, points = out.drop(3), marks.state.run.space.prepared.points
    np.testing.assert_allclose(kept.silhouette, silhouette_samples(points, kept.cluster))
    np.testing.assert_allclose(abs(kept[["PC1", "PC2"]]), abs(PCA().fit_transform(points)))
