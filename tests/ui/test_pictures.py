"""A photo, and rows that are pictures, in the window."""

import sys

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

import clustviz
from clustviz.data.photo import unpacked
from clustviz.data.pixel_grid import PixelGrid
from clustviz.export.script import script_for
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.ui.views.pictures.tiles import corners
from tests.ui.driver import LEFT, NO_KEYS

DIGITS = load_digits().data[:400]
STRIPES = np.array([[200, 30, 30], [20, 160, 40], [30, 30, 220]])


@pytest.fixture
def photo(tmp_path):
    """Three noisy stripes, with more pixels than the window samples."""
    noise = np.random.default_rng(0).integers(-9, 10, (100, 300, 3))
    pixels = (STRIPES.repeat(100, axis=0) + noise).astype(np.uint8)
    Image.fromarray(pixels).save(path := tmp_path / "stripes.png")
    return path


def drop(app, path):
    carried, action = QMimeData(), Qt.DropAction.CopyAction
    carried.setUrls([QUrl.fromLocalFile(path)])
    spot = QPointF(400, 300)
    QApplication.sendEvent(
        app.window, QDragEnterEvent(spot.toPoint(), action, carried, LEFT, NO_KEYS)
    )
    QApplication.sendEvent(app.window, QDropEvent(spot, action, carried, LEFT, NO_KEYS))
    app.settle()


def likeness(tile, pixels):
    return abs(np.corrcoef((tile.colours & 255).ravel(), pixels)[0, 1])


def test_a_dropped_photo_is_repainted_at_each_step_and_exported_whole(app, photo, monkeypatch):
    drop(app, photo)
    page = app.window.chart_tabs.current
    assert len(app.table) == 20_000 and page.export.isEnabled()
    app.key("Home")
    assert not page.export.isEnabled()
    for count in (1, 2, 3):
        app.workspace.player.seek(count)
        app.settle()
        assert len(np.unique(page.copies.tiles()[1].colours)) == count
    app.key("End")
    assert "2 bits instead of 24" in page.sentence.text()
    assert "60,072 bits instead of 720,000" in page.sentence.text()
    shown = unpacked(page.copies.tiles()[1].colours)
    assert np.abs(shown - STRIPES.repeat(100, axis=0)).max() <= 1

    out = photo.with_name("out.png")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(out), ""))
    app.press(page.export)
    with Image.open(out) as image:
        np.testing.assert_array_equal(image.convert("RGB"), shown)


def test_a_copied_script_reads_the_same_sample_of_a_photo(photo, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    exec(script_for(Run(clustviz.load(photo, pixels=3000), Setup())), {})
    assert "The result is the same" in capsys.readouterr().out


def test_pointing_at_a_pixel_rings_a_point_of_that_colour(open_app, photo):
    app = open_app(photo)
    copies = app.page("photo").copies
    middle = corners(copies.tiles(), copies.view)[0].mean(axis=0)
    assert app.hover(middle, copies).startswith("Red ")
    (row,) = app.workspace.highlight.rows
    assert np.abs([column.values[row] for column in app.table.columns] - STRIPES[1]).max() < 10


def test_a_photo_without_one_of_its_channels_says_why_it_is_not_repainted(open_app, photo):
    app = open_app(photo, columns=["red", "green"])
    app.key("End")
    page = app.page("photo")
    assert "red, green and blue" in page.sentence.text() and not page.export.isEnabled()


def test_a_damaged_photo_changes_nothing(app, photo):
    photo.write_bytes(photo.read_bytes()[:500])
    before = app.table
    drop(app, photo)
    assert app.problem == "stripes.png: The picture is damaged or incomplete."
    assert app.table is before and app.window.files.unread is None


@pytest.mark.parametrize("method", ["kmeans", "kmedoids", "agglomerative"])
def test_each_cluster_and_the_hovered_row_are_pictures(open_app, method):
    app = open_app(DIGITS, method, n_clusters=4)
    app.key("End")
    page, labels = app.page("pictures"), app.state.labels
    expected = [DIGITS[labels == k].mean(axis=0) for k in range(4)]
    if method == "kmedoids":
        expected = DIGITS[app.state.detail.points]
    for tile, pixels in zip(page.gallery.tiles(), expected, strict=True):
        assert likeness(tile, pixels) > 0.999
    app.workspace.highlight.set_rows([41])
    assert likeness(page.picked.tiles()[0], DIGITS[41]) > 0.999


def test_pca_removes_added_noise_and_undo_takes_it_away(open_app):
    app = open_app(DIGITS, "pca", n_components=12)
    app.key("End")
    page = app.page("pictures")
    red, _, blue = unpacked(page.gallery.tiles()[2].colours.ravel()).T
    assert np.corrcoef(blue - red, PCA(2).fit(DIGITS).components_[1])[0, 1] > 0.99
    app.press(page.noisy)
    app.key("End")
    noisy, pca = app.state.run.space.points, PCA(12, svd_solver="full")
    cleaned = pca.inverse_transform(pca.fit_transform(noisy))
    before, after = (np.sqrt(np.mean((x - DIGITS) ** 2)) for x in (noisy, cleaned))
    assert before == pytest.approx(4, abs=0.1) and after < 3
    assert f"{before:.3g} with the noise, and {after:.3g}" in page.noise_left.text()
    assert likeness(page.picked.tiles()[2], cleaned[0].clip(0, 16)) > 0.999
    app.type("added_noise", 2)
    assert np.std(app.state.run.space.points - DIGITS) == pytest.approx(2, abs=0.05)
    app.key("Ctrl+Z", "Ctrl+Z")
    assert not page.noisy.isChecked() and (app.state.run.space.points == DIGITS).all()


@pytest.mark.parametrize("hidden", [0, 8])
def test_an_autoencoder_shows_its_error_and_its_reconstruction_of_a_row(open_app, hidden):
    app = open_app(DIGITS, "autoencoder", hidden=hidden, epochs=5)
    app.key("End")
    rebuilt = app.state.run.outcome.fields["reconstruction"][0]
    assert likeness(app.page("pictures").picked.tiles()[1], rebuilt.clip(0, 16)) > 0.999
    chart = app.page("loss")
    app.click([2, chart.pca_error], chart)
    assert app.sentence.startswith("After epoch 2,")


def test_a_copied_script_adds_the_same_noise(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    table = clustviz.data.reading.from_array(DIGITS[:50])
    exec(script_for(Run(table, Setup.of("pca", n_components=2, added_noise=4))), {})
    assert "The result is the same" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("heading", "values", "is_picture"),
    [
        (lambda i: f"pixel{i}", DIGITS, True),
        (lambda i: f"{i // 8 + 1}x{i % 8 + 1}", DIGITS, True),
        (lambda i: f"V{i + 1}", DIGITS, True),
        (lambda i: f"V{i + 1}", np.random.default_rng(0).normal(size=(400, 64)), False),
        (lambda i: f"day {i}", DIGITS.cumsum(axis=1), False),
    ],
)
def test_pixel_columns_are_told_from_other_columns(heading, values, is_picture):
    table = clustviz.data.reading.from_frame({heading(i): x for i, x in enumerate(values.T)})
    grid = PixelGrid.of(Run(table, Setup()).prepare().prepared)
    assert (grid is not None) == is_picture
    if grid:
        np.testing.assert_array_equal(grid.arranged(grid.of_row(5)), DIGITS[5].reshape(8, 8))
