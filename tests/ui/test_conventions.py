"""Keys, folders, themes and files, as each system has them."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QStandardPaths, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

import clustviz
from clustviz.core.files import replacing
from clustviz.data.generators import generate
from clustviz.ui.kit.theme import DARK, LIGHT, theme
from clustviz.ui.tables.exporting import ExportOptions
from tests.ui.driver import LEFT, NO_KEYS


def half_type(app, field, text):
    editor = app.widget(field).editor
    QTest.mouseClick(editor, LEFT)
    editor.selectAll()
    QTest.keyClicks(editor, text)


def test_a_half_typed_field_is_applied_before_a_new_drawing(app):
    half_type(app, "noise", "2.5")
    app.key("Ctrl+N")
    assert len(app.table) == 0
    app.trigger("undo")
    assert app.table.source.values["noise"] == 2.5


def test_export_waits_for_the_result_of_a_half_typed_field(app):
    half_type(app, "n_clusters", "5")
    app.key("Ctrl+E")
    assert app.values["n_clusters"] == 5 and app.window.findChild(ExportOptions).isVisible()


def test_backspace_deletes_points_unless_a_field_has_the_focus(app):
    app.key("Ctrl+A")
    app.widget("n_clusters").editor.setFocus()
    app.key("Backspace")
    assert len(app.table) == 300
    app.canvas.setFocus()
    app.key("Backspace")
    assert len(app.table) == 0


@pytest.mark.parametrize("name", ["Undo", "Redo", "Save", "New", "Open", "Paste", "Copy"])
def test_every_standard_sequence_is_bound(app, name):
    standard = QKeySequence.keyBindings(QKeySequence.StandardKey[name])
    assert set(standard) <= set(app.action(name.lower()).shortcuts())


def test_letter_shortcuts_work_while_korean_input_is_on(app):
    def press(letter, keys=NO_KEYS):
        event = QKeyEvent(QEvent.Type.KeyPress, ord(letter), keys, letter)
        QApplication.sendEvent(QApplication.focusWidget(), event)
        app.settle()

    assert not app.canvas.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
    press("ㄷ")
    assert app.canvas.tool.name == "erase"
    press("ㅜ", Qt.KeyboardModifier.ControlModifier)
    assert len(app.table) == 0


def test_dialogs_start_in_documents(app, monkeypatch, tmp_path):
    suggested = []
    monkeypatch.chdir(tmp_path.anchor)
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path))
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(
            QFileDialog, name, lambda *given: suggested.append(given[2]) or ("", "")
        )
    app.key("Ctrl+S", "Ctrl+O", "Ctrl+L")
    assert list(map(Path, suggested)) == [tmp_path / "Blobs.clustviz", tmp_path, tmp_path]


def test_the_theme_follows_the_system_until_one_is_chosen(open_app, monkeypatch):
    hints = QGuiApplication.styleHints()
    monkeypatch.setattr(type(hints), "colorScheme", lambda _: Qt.ColorScheme.Dark)
    app = open_app()
    assert theme() == DARK
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Light)
    app.settle()
    assert theme() == LIGHT
    app.key("Ctrl+D", "Ctrl+D")
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    app.settle()
    assert theme() == LIGHT


_DOUBLE_CLICK = """
import sys
from pathlib import Path
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from clustviz.core import folders
from clustviz.ui.app import launch, precompile_process

folders.settings = lambda: Path(sys.argv[1]).parent
precompile_process.PrecompileProcess = lambda window: None
app = launch.application()

def double_click():
    workspace = launch._windows[0].workspace
    workspace.opened.connect(lambda: print(len(workspace.scene.table)))
    workspace.opened.connect(lambda: app.postEvent(app, QEvent(QEvent.Type.Quit)))
    app.sendEvent(app, QFileOpenEvent(sys.argv[1]))

QTimer.singleShot(0, double_click)
launch.open_window(None, {}, None)
"""


def test_a_scene_that_the_system_hands_over_is_opened(tmp_path):
    clustviz.run(generate("blobs", count=42), "kmeans").save(scene := tmp_path / "a.clustviz")
    command = [sys.executable, "-c", _DOUBLE_CLICK, str(scene)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout.strip() == "42"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_draft_is_never_more_open_than_the_file_that_it_replaces(tmp_path, mode):
    (target := tmp_path / "marks.csv").touch()
    target.chmod(mode)
    with replacing(target):
        (draft,) = set(tmp_path.iterdir()) - {target}
        assert draft.stat().st_mode & 0o777 & ~mode == 0
    assert target.stat().st_mode & 0o777 == mode
