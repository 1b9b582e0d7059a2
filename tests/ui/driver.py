"""Works the real window with real pointer and key events."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton, QWidget

from clustviz.playback.worker import Worker
from clustviz.ui.kit.magnify import magnification

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
RIGHT, NO_BUTTON = Qt.MouseButton.RightButton, Qt.MouseButton.NoButton


class Driver:
    """Places are in a plot's own coordinates; the plot is the canvas unless one is given."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.workspace = window, qtbot, window.workspace
        qtbot.waitUntil(lambda: bool(self.state.frame or self.state.error), timeout=120_000)
        self.settle()

    state = property(lambda self: self.workspace.state)
    table = property(lambda self: self.workspace.scene.table)
    values = property(lambda self: self.workspace.scene.setup.values)
    canvas = property(lambda self: self.window.canvas_area.canvas)
    sentence = property(lambda self: self.window.explanation.sentence.text())

    @property
    def problem(self):
        banner = self.window.canvas_area.banner
        return banner.message.text() if banner.isVisible() else None

    def settle(self):
        """Wait for all background work, then paint, so that a fault in drawing shows."""
        for _ in range(2):  # painting and laying out can start more work
            QApplication.processEvents()
            while any(worker.busy for worker in self.window.findChildren(Worker)):
                self.qtbot.wait(1)
            self.window.repaint()

    def action(self, name):
        return self.window.findChild(QAction, name)

    def trigger(self, name):
        """Click the action's button if it has one on show, or else pick it as from its menu."""
        action = self.action(name)
        assert action.isEnabled(), name
        buttons = [b for b in self.window.findChildren(QToolButton) if b.defaultAction() is action]
        if buttons and buttons[0].isVisible():
            QTest.mouseClick(buttons[0], LEFT)
        else:
            action.trigger()
        self.settle()

    def key(self, *sequences):
        for sequence in sequences:
            combination = QKeySequence(sequence)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.settle()

    def widget(self, name, kind=QWidget):
        return next(w for w in self.window.findChildren(kind, name) if w.isVisible())

    def press(self, widget):
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.settle()

    def choose(self, field, option):
        box = self.widget(field).editor
        box.showPopup()
        index = box.model().index(box.findData(option), 0)
        box.view().setCurrentIndex(index)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        box.hidePopup()
        self.window.activateWindow()
        self.settle()

    def type(self, field, text):
        editor = self.widget(field).editor
        editor.setFocus()
        editor.selectAll()
        QTest.keyClicks(editor, str(text))
        QTest.keyClick(editor, Qt.Key.Key_Return)
        self.canvas.setFocus()
        self.settle()

    def page(self, name):
        self.workspace.show_page(name)
        self.settle()
        return self.window.chart_tabs.current

    def hover(self, place, plot=None):
        """Returns the text shown beside the pointer."""
        plot = plot or self.canvas
        _send(plot, QEvent.Type.MouseMove, plot.view.to_pixels(place))
        self.settle()
        return plot.hint and str(plot.hint)

    def click(self, place, plot=None, keys=NO_KEYS):
        self.drag(place, place, plot, keys)

    def drag(self, start, end, plot=None, keys=NO_KEYS):
        plot = plot or self.canvas
        pixels = np.linspace(*plot.view.to_pixels([start, end]), 5)
        held = Held(plot, pixels[0], keys=keys)
        for pixel in pixels[1:]:
            held.move(pixel)
        held.release()
        self.settle()

    def scroll(self, place, notches, plot=None):
        plot = plot or self.canvas
        spot, turn = QPointF(*plot.view.to_pixels(place)), QPoint(0, 120 * notches)
        idle = NO_BUTTON, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False
        event = QWheelEvent(spot, plot.viewport().mapToGlobal(spot), QPoint(), turn, *idle)
        QApplication.sendEvent(plot.viewport(), event)
        self.settle()


class Held:
    """A button that is pressed on a plot, so that other things can happen during the drag."""

    def __init__(self, plot, pixel, button=LEFT, keys=NO_KEYS):
        self.plot, self.pixel, self._button, self._keys = plot, pixel, button, keys
        _send(plot, QEvent.Type.MouseButtonPress, pixel, button, button, keys)

    def move(self, pixel):
        self.pixel = pixel
        _send(self.plot, QEvent.Type.MouseMove, pixel, NO_BUTTON, self._button, self._keys)

    def release(self):
        kind = QEvent.Type.MouseButtonRelease
        _send(self.plot, kind, self.pixel, self._button, NO_BUTTON, self._keys)


def _send(plot, kind, pixel, button=NO_BUTTON, held=NO_BUTTON, keys=NO_KEYS):
    spot = QPointF(*pixel) * magnification(plot)
    event = QMouseEvent(kind, spot, plot.viewport().mapToGlobal(spot), button, held, keys)
    QApplication.sendEvent(plot.viewport(), event)
