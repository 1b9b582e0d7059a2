import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

import clustviz
from clustviz.data.generators import generate
from clustviz.ui.kit.dialogs import KeepOrDiscard
from tests.ui.driver import Driver


class Questions:
    """Answers every question that would block the window, and lists them."""

    def __init__(self):
        self.asked = []
        self.answer = "discard"  # or "keep" or "wait": the name of the button


@pytest.fixture
def questions(monkeypatch):
    questions = Questions()

    def answer(box):
        questions.asked.append(box.text())
        getattr(box, questions.answer).click()

    monkeypatch.setattr(KeepOrDiscard, "exec", answer)
    return questions


@pytest.fixture
def open_app(qtbot, questions):
    """Takes what `clustviz.show` takes, and checks afterwards that no worker thread is left."""
    windows = []

    def open_app(data=None, *arguments, **settings):
        data = generate("blobs") if data is None else data
        window = clustviz.show(data, *arguments, block=False, **settings)
        windows.append(window)
        window.resize(1366, 768)
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return Driver(window, qtbot)

    yield open_app
    for window in filter(isValid, windows):
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(lambda: not any("clustviz-worker" in t.name for t in threading.enumerate()))


@pytest.fixture
def app(open_app):
    """The window on three separate blobs, with K-means."""
    return open_app()
