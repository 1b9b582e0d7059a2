"""Names and cells that look like markup, templates or formulas stay text wherever they go."""

import ast
import csv
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QGraphicsTextItem, QLabel, QTextEdit, QWidget

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.cli import main
from clustviz.export.script import script_for
from clustviz.ui.export.pictures import render
from clustviz.ui.panels.chart_tabs import all_pages

# Were any taken for markup, "§" would come to stand without the tag before it.
AWKWARD = [
    "<b>§</b> R&D",
    "<i>§ {n} {0} %s x_{i}",
    "=1+1 <u>§ \"q\" 'q' \\",
    "<s>§ שלום\u202e\x07 (a:b;c)",
    "<q>§" + "long " * 200 + "end",
]
CELLS = [f"{AWKWARD[row % 5]}{row}" for row in range(15)]


@pytest.fixture
def path(tmp_path):
    points = np.random.default_rng(0).normal(size=(15, 5)) + np.repeat([5, 15, 25], 5)[:, None]
    path = tmp_path / "R&D {n} %s.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["name", *AWKWARD, "class"])
        writer.writerows([CELLS[row], *points[row], AWKWARD[row // 3]] for row in range(15))
    return path


def as_shown(text, form=Qt.TextFormat.AutoText):
    if form == Qt.TextFormat.PlainText or (
        form == Qt.TextFormat.AutoText and not GuiQt.mightBeRichText(text)
    ):
        return text
    document = QTextDocument()
    document.setHtml(text)
    return document.toPlainText()


def texts_in(window):
    for widget in window.findChildren(QWidget):
        yield as_shown(widget.toolTip())
        if isinstance(widget, QLabel):
            yield as_shown(widget.text(), widget.textFormat())
        elif isinstance(widget, QTextEdit):
            yield widget.toPlainText()
        elif hasattr(widget, "items") and hasattr(widget, "viewport"):
            yield from (i.toPlainText() for i in widget.items() if isinstance(i, QGraphicsTextItem))


def assert_text(texts):
    marked = [text for text in texts if "§" in text]
    assert marked
    assert [text for text in marked if text.count("§") != text.count(">§")] == []


@pytest.mark.parametrize(
    ("algorithm", "cluster"), [*((name, "rows") for name in ALGORITHMS), ("divisive", "columns")]
)
def test_in_the_window(open_app, path, algorithm, cluster):
    app = open_app(path, algorithm, cluster=cluster)
    texts = []
    for action in ("step", "finish"):
        if app.action(action).isEnabled():
            app.trigger(action)
        texts += texts_in(app.window)
    app.workspace.selection.set_rows([0, 1])
    for page in all_pages():
        app.page(page.name)
        texts += texts_in(app.window)
    assert_text(texts)
    assert app.problem is None
    assert app.window.minimumSizeHint().width() <= 1366


def test_in_exported_tables(path, tmp_path):
    result = clustviz.run(path, "kmeans")
    for name in ("out.csv", "out.xlsx"):
        result.export(tmp_path / name)
        table = clustviz.load(tmp_path / name)
        assert [column.name for column in table.columns][1:6] == AWKWARD
        assert [table.row_name(row) for row in range(15)] == CELLS
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert main(["distances", str(path), "--output", str(tmp_path / "matrix.csv")]) == 0
    for name in ("out.csv", "matrix.csv"):
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as stream:
            assert not any(cell.startswith("=") for row in csv.reader(stream) for cell in row)


def test_in_newick(path, tmp_path):
    clustviz.run(path, "agglomerative").export_tree(tmp_path / "tree.nwk")
    text = (tmp_path / "tree.nwk").read_text("utf-8")
    assert all("'" + cell.replace("'", "''") + "':" in text for cell in CELLS)


def test_in_svg_and_scripts(open_app, path, tmp_path):
    app = open_app(path, "agglomerative", columns=AWKWARD[2:4])
    app.trigger("finish")
    render(app.workspace.snapshot(), tmp_path / "picture.svg", None, None, chart=True, dark=False)
    assert_text(ElementTree.parse(tmp_path / "picture.svg").getroot().itertext())
    script = ast.parse(script_for(app.state.run))
    columns = next(line.value for line in script.body if isinstance(line, ast.Assign))
    assert ast.literal_eval(columns) == AWKWARD[2:4]
