"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from clustviz.core.messages import LANGUAGES, Message, language, msg
from clustviz.ui.app.about import show_about
from clustviz.ui.app.gallery import Gallery
from clustviz.ui.app.shortcuts import show_shortcuts
from clustviz.ui.files.menu import Sources
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.widgets import action
from clustviz.ui.lessons.menu import LessonsMenu

if TYPE_CHECKING:
    from clustviz.ui.app.window import Window

_Keys = QKeySequence.StandardKey


class MenuBar(QMenuBar):
    def __init__(self, window: "Window", owner: QWidget) -> None:
        """The actions belong to `owner`, so that their keys work while the bar is hidden."""
        super().__init__()
        self._window, self._workspace = window, window.workspace
        self._action = partial(action, owner)
        self.sources = Sources(owner, window.files)
        self._add_file()
        self._add_edit()
        self._add_view()
        self.addMenu(LessonsMenu(owner, window.course, window.lesson_bar))
        self._add_help()
        self._workspace.sceneChanged.connect(self._refresh)
        self._workspace.selection.changed.connect(self._refresh)
        self._refresh()

    def _add(self, title: Message, *groups: list[QAction]) -> QMenu:
        menu = self.addMenu(caption(title))
        for group in groups:
            menu.addSeparator()
            menu.addActions(group)
        return menu

    def _add_file(self) -> None:
        item, documents, exports = self._action, self._window.documents, self._window.exports
        export = self._window.files.ask_to_export
        self._add(
            msg("File"),
            self.sources.actions(),
            [
                item(msg("Save the scene"), documents.save, _Keys.Save, name="save"),
                item(msg("Save the scene as…"), documents.save_as, "Ctrl+Shift+S", name="save_as"),
            ],
            [
                item(msg("Export rows with clusters…"), export, "Ctrl+E", name="export"),
                item(msg("Export a picture or GIF…"), exports.ask, "Ctrl+P", name="picture"),
            ],
            [item(msg("Quit"), self._window.quit, "Ctrl+Q", name="quit")],
        )

    def _add_edit(self) -> None:
        item, workspace, exports = self._action, self._workspace, self._window.exports
        self._undo = item(msg("Undo"), workspace.undo, _Keys.Undo, name="undo")
        self._redo = item(msg("Redo"), workspace.redo, "Ctrl+Shift+Z", "Ctrl+Y", name="redo")
        self._delete = item(msg("Delete the selection"), self._delete_selection, "Del")
        self._add(
            msg("Edit"),
            [self._undo, self._redo],
            [
                item(msg("Copy the picture"), exports.copy_picture, _Keys.Copy, name="copy"),
                item(msg("Copy as Python"), exports.copy_script, "Ctrl+Shift+C", name="script"),
            ],
            [
                item(msg("Select all"), self._select_all, _Keys.SelectAll),
                item(msg("Select none"), self._escape, "Esc"),
                self._delete,
            ],
        )

    def _add_view(self) -> None:
        item, window = self._action, self._window
        self._compare = item(
            msg("Compare side by side"),
            self._workspace.toggle_comparison,
            "Ctrl+2",
            name="compare",
            checked=False,
        )
        self._add(
            msg("View"),
            window.canvas_area.view_actions,
            [
                self._compare,
                item(msg("Every algorithm…"), self._show_gallery, "Ctrl+G", name="gallery"),
            ],
            [
                item(
                    msg("Presentation"),
                    window.toggle_presenting,
                    "F5",
                    name="present",
                    checked=window.presenting,
                ),
                item(
                    msg("Dark theme"),
                    window.toggle_dark,
                    "Ctrl+D",
                    name="dark",
                    checked=window.dark,
                ),
            ],
            [
                item(
                    name,
                    partial(window.switch_language, code),
                    name=code,
                    checked=code == language(),
                )
                for code, name in LANGUAGES.items()
            ],
        )

    def _add_help(self) -> None:
        item, window = self._action, self._window
        self._add(
            msg("Help"),
            [
                item(
                    msg("Keyboard shortcuts"),
                    partial(show_shortcuts, window),
                    "F1",
                    name="shortcuts",
                ),
                item(msg("About clustviz"), partial(show_about, window), name="about"),
            ],
        )

    def _refresh(self) -> None:
        workspace = self._workspace
        self._undo.setEnabled(workspace.history.can_undo)
        self._redo.setEnabled(workspace.history.can_redo)
        self._compare.setChecked(len(workspace.scene.panes) > 1)
        by_rows = workspace.scene.setup.values["cluster"] == "rows"
        self._delete.setEnabled(by_rows and len(workspace.selection.rows) > 0)

    def _select_all(self) -> None:
        state = self._workspace.state
        if state.projection:
            self._workspace.selection.set_points(state, np.arange(len(state.projection.positions)))

    def _escape(self) -> None:
        if self._window.presenting and not len(self._workspace.selection.rows):
            self._window.toggle_presenting()
        self._workspace.selection.clear()

    def _delete_selection(self) -> None:
        workspace = self._workspace
        workspace.edit_points(workspace.scene.table.without_rows(workspace.selection.rows))

    def _show_gallery(self) -> None:
        self._workspace.pause()
        Gallery(self._window, self._workspace).open()
