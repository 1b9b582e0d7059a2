"""A chart exports alone, as it is on screen, from the window and the command line."""

import io
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QFileDialog, QProgressDialog, QPushButton

from clustviz.cli import main
from clustviz.data.generators import generate
from clustviz.data.samples import sample
from clustviz.scene.storage import write_scene
from clustviz.ui.export.dialog import PictureDialog
from clustviz.ui.export.offscreen import OffscreenRenderer
from clustviz.ui.export.request import Content, PictureRequest
from clustviz.ui.kit.theme import LIGHT, PRINT, theme


def words_in(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


def is_grey(path):
    """Dark type may be slightly blue."""
    return np.ptp(np.asarray(Image.open(path).convert("RGB")), axis=2).max() < 25


def exported(app, path, content=Content.CHART, style=None):
    request = PictureRequest(QSize(900, 600), content, style, may_grow=True)
    app.window.exports.export_picture(path, request)
    app.qtbot.waitUntil(path.exists, timeout=60_000)
    return path


@pytest.fixture
def states(open_app):
    app = open_app(sample("usarrests"), "agglomerative")
    app.key("End")
    return app


def test_the_dialog_previews_the_chart_and_exports_it_in_black_and_white(
    states, tmp_path, monkeypatch
):
    def agree(window, title, name, kinds):
        return str(tmp_path / Path(name).name), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", agree)
    states.trigger("export_chart")
    picture = states.window.findChild(PictureDialog).preview.picture

    def preview_is_grey():
        states.qtbot.waitUntil(lambda: not picture.pixmap().isNull())
        return picture.pixmap().toImage().allGray()

    assert not preview_is_grey()
    states.choose("style", "print")
    states.qtbot.waitUntil(preview_is_grey)
    states.window.findChild(PictureDialog).activateWindow()
    states.settle()
    states.key("Return")
    states.qtbot.waitUntil((path := tmp_path / "US arrests-agglomerative-dendrogram.png").exists)
    assert is_grey(path)
    assert theme().clusters == LIGHT.clusters


@pytest.mark.parametrize("content", [Content.CHART, Content.BOTH])
def test_a_dendrogram_keeps_its_names(states, tmp_path, content):
    states.workspace.propose(states.workspace.scene.switched("names", False))
    words = words_in(exported(states, tmp_path / "tree.svg", content))
    assert all(states.table.row_name(row) in words for row in range(50))
    assert ("PC1" in words) == (content is Content.BOTH)


def test_a_chart_that_is_worked_out_in_the_background_is_grey_too(states, tmp_path):
    states.page("profiles")
    assert is_grey(exported(states, tmp_path / "profiles.png", style=PRINT))


def test_a_zoomed_chart_exports_the_part_in_view(states, tmp_path):
    box = states.page("dendrogram").chart.box
    states.workspace.propose(states.workspace.scene.switched("sideways", False))
    states.settle()
    box.setXRange(0, 10, padding=0)
    box.sigRangeChangedManually.emit(box.mouseEnabled())
    words = words_in(exported(states, tmp_path / "part.svg"))
    assert 9 <= sum(states.table.row_name(row) in words for row in range(50)) <= 14


def test_choose_k_exports_every_k_that_was_tried(states):
    page = states.page("sweep")
    states.press(page.more)
    assert page.curves.counts[-1] == 20
    renderer = states.window.exports._renderer(PictureRequest(QSize(900, 600), Content.CHART))
    assert not list(renderer.wait())
    assert renderer.findChild(type(page)).curves is page.curves
    renderer.dispose()


def test_the_matrix_page_exports_as_the_matrix(open_app, tmp_path):
    app = open_app(generate("blobs", count=6), "agglomerative")
    app.key("Right")
    app.page("blackboard")
    words = words_in(exported(app, tmp_path / "matrix.svg", Content.BOTH))
    assert "Ward distance" not in words
    assert "new" in words


def test_copying_takes_the_main_view(states):
    def copied():
        states.key("Ctrl+C")
        return QApplication.clipboard().image()

    points = copied()
    states.trigger("copy_chart")
    chart = QApplication.clipboard().image()
    assert chart != points
    states.key("X")
    assert copied() != points


def test_the_command_line_draws_one_page(states, tmp_path, capsys):
    write_scene(scene := tmp_path / "s.clustviz", states.workspace.snapshot())

    def render(name, *options):
        return main(["render", str(scene), str(tmp_path / name), *options])

    assert render("a.pdf", "--view", "dendrogram") == 0
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert render("a.png", "--view", "table", "--width", "500", "--height", "300", "--print") == 0
    assert Image.open(tmp_path / "a.png").size == (500, 300)
    assert is_grey(tmp_path / "a.png")
    assert render("b.png", "--view", "scree") != 0
    assert "dendrogram" in capsys.readouterr().err
    assert not (tmp_path / "b.png").exists()


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="It needs poppler-utils to draw a PDF.")
@pytest.mark.parametrize("columns", [2, 3])  # in 3D, the points are drawn in several layers
def test_a_pdf_of_very_many_points_looks_like_the_png(open_app, tmp_path, columns):
    app = open_app(np.random.default_rng(0).normal(size=(30_000, columns)), "kmeans", n_init=1)
    app.key("End")
    pdf, png = (exported(app, tmp_path / f"a.{kind}", Content.POINTS) for kind in ("pdf", "png"))
    read = subprocess.run(["pdftoppm", pdf], capture_output=True, check=True)
    assert not read.stderr  # where it would report a damaged file
    one, other = (
        np.asarray(Image.open(file).convert("RGB").resize((30, 20), Image.Resampling.BOX), int)
        for file in (io.BytesIO(read.stdout), png)
    )
    assert np.abs(one - other).max() < 40 < np.ptp(other)


def test_a_film_that_is_cancelled_leaves_no_file_and_no_dialog(states, tmp_path):
    states.window.exports.export(path := tmp_path / "run.gif", QSize(600, 400), chart=True)
    progress = states.window.findChild(QProgressDialog)
    states.qtbot.waitUntil(lambda: progress.value() > 0, timeout=60_000)
    progress.findChild(QPushButton).click()
    states.qtbot.waitUntil(lambda: states.window.findChild(QProgressDialog) is None)
    states.settle()
    assert not path.exists()


def test_an_svg_names_a_font_that_every_browser_has(states, tmp_path):
    texts = ElementTree.parse(exported(states, tmp_path / "tree.svg")).findall(".//{*}text")
    assert {text.get("font-family").split(", ")[-1] for text in texts} == {"sans-serif"}


def test_every_placeholder_in_a_pdf_is_replaced_by_its_bitmap(open_app, tmp_path):
    app = open_app(np.random.default_rng(0).normal(size=(30_000, 2)), "kmeans", n_init=1)
    pdf = exported(app, tmp_path / "a.pdf", Content.POINTS).read_bytes()
    images = re.findall(rb"(\d+) 0 obj\s+<<[^<>]*/Width (\d+)", pdf)
    widths = {number: int(width) for number, width in images}  # a later object replaces an earlier
    assert len(images) == 2 * len(widths) > 0
    assert min(widths.values()) > 500


def test_a_preview_shows_the_new_method_while_the_canvas_still_has_the_old_one(states):
    workspace, canvas = states.window.workspace, states.window.canvas_area.canvas
    workspace.change(algorithm="kmeans")

    def picture():
        with OffscreenRenderer(workspace.snapshot(), QSize(600, 400), False, [canvas]) as renderer:
            return renderer.picture()

    early = picture()
    assert canvas.context.state.run.setup.algorithm_name == "agglomerative"
    states.qtbot.waitUntil(lambda: not workspace.player.busy)
    assert early == picture()
