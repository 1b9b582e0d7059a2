"""Scenes, comparison, pictures and presenting."""

import re
import shutil
import xml.etree.ElementTree as ElementTree
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QMessageBox,
    QSlider,
    QSpinBox,
)

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.cli import main
from clustviz.core import folders
from clustviz.data.generators import generate
from clustviz.scene.storage import read_scene
from clustviz.ui.app.gallery import Gallery
from clustviz.ui.app.recovery import Recovery
from clustviz.ui.kit.dialogs import KeepOrDiscard
from clustviz.ui.kit.theme import DARK, theme
from clustviz.ui.plot.sketch import Sketch
from tests.benchmarks.harness import blobs
from tests.ui.test_canvas import FAR, corners


def answer_with(monkeypatch, text):
    def click(box):
        next(button for button in box.buttons() if button.text() == text).click()

    monkeypatch.setattr(KeepOrDiscard, "exec", click)


@pytest.fixture
def target(tmp_path, monkeypatch):
    """Where the save dialog points."""
    path = tmp_path / "수업 1.clustviz"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    return path


def test_a_saved_scene_reopens_with_its_points_step_and_view(app, open_app, target):
    app.click(FAR)
    app.type("n_clusters", 4)
    app.drag(FAR, (3, 3))
    app.key(*["Right"] * 5)
    assert app.window.isWindowModified()
    app.key("Ctrl+S")
    assert not app.window.isWindowModified()
    other = open_app()
    other.window.files.open(target)
    other.settle()
    assert (other.sentence, other.state.index) == (app.sentence, app.state.index)
    np.testing.assert_array_equal(other.state.labels, app.state.labels)
    np.testing.assert_allclose(corners(other), corners(app))


def test_save_never_puts_other_data_over_a_scene(app, target):
    app.key("Ctrl+S")
    app.trigger("moons")
    assert app.window.documents.path is None
    app.key("Ctrl+Z")
    assert app.window.documents.path == target


def test_a_damaged_scene_changes_nothing(app, target):
    target.write_bytes(b"PK not really")
    scene = app.workspace.scene
    app.window.files.open(target)
    app.settle()
    assert "damaged" in app.problem
    assert app.workspace.scene is scene


@pytest.mark.parametrize(
    ("answer", "closes", "saves"),
    [("Save", True, True), ("Don't save", True, False), ("Cancel", False, False)],
)
def test_quitting_with_unsaved_work_asks(app, target, monkeypatch, answer, closes, saves):
    answer_with(monkeypatch, answer)
    app.click(FAR)
    app.action("quit").trigger()
    assert (app.window.isVisible(), target.exists()) == (not closes, saves)


def test_a_save_that_fails_keeps_the_window_open(app, target, monkeypatch):
    answer_with(monkeypatch, "Save")
    app.click(FAR)
    shutil.rmtree(target.parent)
    app.action("quit").trigger()
    assert app.window.isVisible()
    assert "Could not write" in app.problem


def test_work_is_offered_back_after_a_crash_but_not_while_its_window_lives(app, open_app, qtbot):
    def recovery_for(driver):
        return Recovery(driver.window, driver.window.services)

    def copies():
        return list((folders.settings() / "recovery").glob("*.clustviz"))

    first = recovery_for(app)
    app.click(FAR)
    qtbot.waitUntil(lambda: bool(copies()), timeout=20_000)
    app.key("Right", "Right")
    qtbot.waitUntil(lambda: read_scene(copies()[0]).steps == (2,), timeout=20_000)
    later = open_app()
    second = recovery_for(later)
    second.offer()
    assert later.window.findChild(QMessageBox) is None

    shutil.copy(copies()[0], copies()[0].with_stem("left by a crash"))
    copies()[0].with_name("left by a crash.lock").touch()
    app.action("quit").trigger()
    first.end()
    second.offer()
    restore = next(
        b for b in later.window.findChild(QMessageBox).buttons() if "Restore" in b.text()
    )
    later.press(restore)
    assert (len(later.table), later.window.isWindowModified()) == (301, True)
    assert later.state.index == 2
    later.action("quit").trigger()
    second.end()
    assert copies() == []


def test_two_panes_share_the_transport_the_view_and_their_colours(app):
    app.key("Ctrl+2")
    app.choose("algorithm", "agglomerative")
    app.key("End")
    left, right = app.window.canvas_area.canvases
    assert [canvas.context.state.is_last for canvas in (left, right)] == [True, True]
    same = (left.points.colours == right.points.colours).mean()
    assert same > 0.95
    assert f"{same:.0%} of the points" in app.window.canvas_area.agreement.text()
    app.drag((0, 0), (2, 1), left)
    np.testing.assert_allclose(left.view.low, right.view.low, atol=0.05)
    assert app.workspace.scene.setup.algorithm_name == "kmeans"
    app.key("Ctrl+2")
    assert (len(app.window.canvas_area.canvases), app.state.run.setup.algorithm_name) == (
        1,
        "kmeans",
    )


def test_the_gallery_shows_every_algorithm_and_a_click_opens_one(open_app):
    app = open_app(generate("moons"), n_clusters=2)
    app.key("Ctrl+G")
    thumbnails = dict(zip(ALGORITHMS, app.window.findChild(Gallery).thumbnails, strict=True))
    assert all(len(thumbnail.points.places) == 300 for thumbnail in thumbnails.values())
    assert str(thumbnails["gmm"].caption) == "2 clusters"
    app.click((0, 0), thumbnails["dbscan"])
    assert (app.state.run.setup.algorithm_name, app.state.is_last) == ("dbscan", True)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_render_draws_the_saved_step_as_the_window_would(open_app, target, name):
    result = clustviz.run(generate("blobs", count=40), name)
    result.save(target, step=len(result.steps) // 2)
    drawn, exported = target.with_name("drawn.png"), target.with_name("exported.png")
    assert (
        main(["render", str(target), str(drawn), "--width", "700", "--height", "400", "--chart"])
        == 0
    )
    app = open_app()
    app.workspace.restore(read_scene(target))
    app.settle()
    assert app.state.index == len(result.steps) // 2
    app.window.exports.export(exported, QSize(700, 400), chart=True)
    app.qtbot.waitUntil(exported.exists)
    assert Image.open(drawn).size == (700, 400)
    assert len(Image.open(drawn).getcolors(10**6)) > 100
    assert Image.open(drawn).tobytes() == Image.open(exported).tobytes()


def test_a_picture_is_chosen_with_keys_and_named_after_its_data(app, tmp_path, monkeypatch):
    def agree(window, title, name, kinds):
        return str(tmp_path / Path(name).name), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", agree)
    app.key("Ctrl+P", "Down", "Return")
    app.qtbot.waitUntil((tmp_path / "Blobs-kmeans.svg").exists)


def copied_picture(app):
    app.key("Ctrl+C")
    return QApplication.clipboard().image()


def test_a_picture_shows_the_pair_being_measured(open_app, tmp_path, qtbot):
    points = [[1, 2], [4, 6], [9, 1], [2, 1]]
    app = open_app(np.array(points))
    app.key("M")
    app.click(points[1])
    app.click(points[2])
    app.window.exports.export(tmp_path / "pair.svg", QSize(900, 500), chart=True)
    qtbot.waitUntil((tmp_path / "pair.svg").exists)
    words = " ".join(ElementTree.parse(tmp_path / "pair.svg").getroot().itertext())
    assert "Euclidean (line): 7.071" in words
    assert words.count("7.07") == 2  # in the chart too


def test_a_picture_shows_the_trial_axis_as_it_was_turned(open_app):
    app = open_app(generate("ellipse"), "pca")
    app.press(app.widget("trial"))
    before = copied_picture(app)
    assert copied_picture(app) == before
    app.drag(app.canvas.overlay.trial.handles(app.canvas.context, app.canvas.view)[0], (0, 3))
    assert copied_picture(app) != before


def test_svg_is_vectors_and_keeps_names_as_text(qapp, target):
    frame = pd.DataFrame(blobs(1500, 2), columns=["age<30", "R&D"])
    clustviz.run(frame, "kmeans").save(target)
    assert main(["render", str(target), str(target.with_suffix(".svg"))]) == 0
    elements = list(ElementTree.parse(target.with_suffix(".svg")).iter())
    tags = [element.tag.rpartition("}")[2] for element in elements]
    assert tags.count("use") == 1500
    assert "image" not in tags
    assert {"age<30", "R&D"} <= {(element.text or "").strip() for element in elements}


@pytest.mark.parametrize("algorithm", ["kmeans", "pca"])  # in many shapes, and translucent
def test_a_crowd_in_svg_looks_as_qt_would_draw_it(qapp, target, monkeypatch, algorithm):
    placeholder = '<path d="M-987654,0 Z"/>'
    clustviz.run(pd.DataFrame(blobs(1100, 2), columns=[placeholder, "y"]), algorithm).save(target)

    def drawn(path):
        assert main(["render", str(target), str(path)]) == 0
        image = QImage(720, 600, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            QSvgRenderer(str(path)).render(painter)
        return path.read_text("utf-8").count("<use"), np.array(image.constBits(), int)

    def as_paths(sketch, cloud):
        sketch.clouds.append(cloud)  # so that the labels avoid the same points
        sketch._draw_as_paths(sketch.painter, replace(cloud, rim=None))

    uses, short = drawn(target.with_name("short.svg"))
    monkeypatch.setattr(Sketch, "cloud", as_paths)
    no_uses, spelt_out = drawn(target.with_name("long.svg"))
    assert (uses >= 1100, no_uses) == (True, 0)
    assert np.abs(short - spelt_out).max() < 32


def test_no_words_of_an_svg_are_clipped_away(qapp, target):
    """Browsers obey its clips, which Qt's own renderer ignores."""
    clustviz.run(blobs(50, 2), "kmeans").save(target)
    assert main(["render", str(target), str(target.with_suffix(".svg")), "--chart"]) == 0
    root = ElementTree.parse(target.with_suffix(".svg")).getroot()

    def pairs(text):
        return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text), float).reshape(-1, 2)

    clips = {f"url(#{c.get('id')})": pairs(c[0].get("d")) for c in root.findall(".//{*}clipPath")}
    seen = {}
    for clipped in root.findall(".//*[@clip-path]"):
        corners = clips[clipped.get("clip-path")]
        for group in clipped:
            for text in group.findall("{*}text"):
                x, y = float(text.get("x")), float(text.get("y"))
                place = [x + 2, y - 2, 1] @ pairs(group.get("transform"))
                seen[text.text] = (corners.min(0) <= place).all() & (place <= corners.max(0)).all()
    assert len(seen) > 10
    assert all(seen.values())


def test_a_gif_plays_the_whole_run_and_leaves_the_window_where_it_was(app, tmp_path, qtbot):
    app.key("Right")
    app.window.exports.export(tmp_path / "run.gif", QSize(360, 300), chart=False)
    qtbot.waitUntil((tmp_path / "run.gif").exists, timeout=60_000)
    assert Image.open(tmp_path / "run.gif").n_frames >= len(app.workspace.player.step_ends)
    assert app.state.index == 1


def test_the_picture_and_the_script_go_to_the_clipboard(app, monkeypatch):
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)  # it would wait to be closed
    app.key("End", "Ctrl+C")
    assert QApplication.clipboard().image().size() == QSize(1440, 1200)
    app.key("Ctrl+Shift+C")
    namespace = {}
    exec(QApplication.clipboard().text(), namespace)
    np.testing.assert_array_equal(namespace["labels"], app.state.labels)


def test_theme_and_presenting_keep_the_work_and_the_theme_is_remembered(app, open_app):
    app.click(FAR)
    app.key("Right", "Right", "Ctrl+D", "F5")
    assert app.window.isFullScreen()
    assert not app.window.menuBar().isVisible()
    assert (theme().surface, theme().zoom > 1) == (DARK.surface, True)
    app.window.activateWindow()
    app.key("PgDown", "Esc")
    assert (app.state.index, len(app.table), app.window.isFullScreen()) == (3, 301, False)
    assert open_app().window.appearance.dark


def test_the_shortcut_sheet_lists_the_real_keys_and_none_clash(app):
    app.key("F1")
    texts = [label.text() for label in app.window.findChild(QDialog).findChildren(QLabel)]
    sheet = dict(zip(texts[::2], texts[1::2], strict=True))
    assert sheet["Back"] == "Left, PgUp"
    keys = [key for pair in sheet.values() for key in pair.split(", ")]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_control_has_a_name_and_is_reached_with_tab(open_app, name):
    app = open_app(generate("blobs", count=40), name)
    kinds = QAbstractButton, QComboBox, QSlider, QSpinBox
    content = app.window.centralWidget()
    controls = {
        w for kind in kinds for w in content.findChildren(kind) if w.isVisible() and w.isEnabled()
    }
    assert all(w.accessibleName() or w.text() for w in controls)
    for _ in range(3 * len(controls)):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        controls.discard(QApplication.focusWidget())
    assert not controls
