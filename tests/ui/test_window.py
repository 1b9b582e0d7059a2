import threading

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from clustviz.ui.export.offscreen import OffscreenRenderer
from clustviz.ui.kit.theme import theme
from tests.ui.driver import LEFT, NO_KEYS


def test_a_second_pane_plays_like_the_first(app):
    first = app.workspace.player
    first.speed = 4.0
    first.set_fine(True)
    app.workspace.toggle_comparison()
    app.settle()
    second = app.workspace.player
    assert second is not first and second.speed == 4.0
    np.testing.assert_array_equal(second.step_ends, first.step_ends)


def test_leaving_a_presentation_never_fills_the_screen(app):
    app.window.appearance.toggle_presenting()
    app.window.showNormal()  # as the window manager's own button does
    app.window.appearance.toggle_presenting()
    assert not app.window.isFullScreen()


def test_a_stray_right_click_does_not_end_a_drag(app):
    viewport, spot = app.canvas.viewport(), QPointF(200, 200)
    QTest.mousePress(viewport, LEFT, pos=spot.toPoint())
    release, right = QEvent.Type.MouseButtonRelease, Qt.MouseButton.RightButton
    QApplication.sendEvent(viewport, QMouseEvent(release, spot, spot, right, LEFT, NO_KEYS))
    assert app.canvas.is_pressed
    QTest.mouseRelease(viewport, LEFT, pos=spot.toPoint())
    assert not app.canvas.is_pressed


def test_a_plot_with_no_room_ignores_the_pointer(app):
    app.canvas.box.resize(0, 0)
    corner = app.canvas.view.box.topLeft()
    for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove):
        event = QMouseEvent(kind, corner, corner, LEFT, LEFT, NO_KEYS)
        QApplication.sendEvent(app.canvas.viewport(), event)
    assert not app.canvas.is_pressed and app.canvas.pointer is None


def test_a_picture_asks_for_no_click(app):
    app.workspace.player.seek(-1)
    for page in ("cost", "silhouette", "distance-matrix"):
        assert _invitations(app.page(page))
        renderer = OffscreenRenderer(app.workspace.snapshot(), QSize(700, 400), chart=True)
        renderer.picture()
        assert not _invitations(renderer)
        renderer.dispose()


def test_a_profile_is_shaded_in_its_own_clusters_colour_or_in_grey(app):
    app.workspace.player.seek(-1)
    chart = app.page("profiles").chart
    picture, shades = chart.viewport().grab().toImage(), chart.sheet.shades
    for row, k in np.argwhere(np.abs(shades) > 0.3).tolist():
        corner = chart.grid.cell(row, k).topLeft() + QPointF(3, 3)
        shade = picture.pixelColor(corner.toPoint())
        if shades[row, k] > 0:
            assert abs(shade.hue() - QColor(theme().clusters[k]).hue()) < 20
        else:
            assert shade.saturation() < 8
    assert shades.max() > 0.3 > -0.3 > shades.min()


def test_exporting_a_tree_does_not_cancel_an_earlier_export(open_app, monkeypatch, tmp_path):
    app, go_on, written = open_app(None, "agglomerative"), threading.Event(), []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "t.nwk"), ""))
    page = app.page("dendrogram")
    app.window.services.exporter.writer.start(lambda: go_on.wait(5), written.append, written.append)
    page.export.click()
    go_on.set()
    app.settle()
    assert written == [True] and "Wait for the last export" in app.problem


def _invitations(widget):
    texts = (label.text().lower() for label in widget.findChildren(QLabel) if label.isVisible())
    return [text for text in texts if any(word in text for word in ("click", "hover", "point at"))]
