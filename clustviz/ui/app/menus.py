"""The menu bar."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from clustviz.core.messages import LANGUAGES, Message, language, msg
from clustviz.ui.app.about import show_about
from clustviz.ui.app.gallery import Gallery
from clustviz.ui.app.manual import Manual
from clustviz.ui.app.services import Services
from clustviz.ui.app.shortcuts import show_shortcuts
from clustviz.ui.app.stage import Stage
from clustviz.ui.files.menu import Sources
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.widgets import action
from clustviz.ui.lessons.menu import LessonsMenu
from clustviz.ui.panels.switches import DrawingActions

_Keys = QKeySequence.StandardKey


class MenuBar(QMenuBar):
    quitWanted = Signal()

    def __init__(self, owner: QWidget, services: Services, stage: Stage) -> None:
        """The actions belong to `owner`, so that their keys work while the bar is hidden."""
        super().__init__()
        self._services, self._workspace = services, services.workspace
        self._action = partial(action, owner)
        self.sources = Sources(owner, services.files)
        self._add_file()
        self._add_edit(stage.canvas_area.unlock)
        self._add_view(stage)
        self.addMenu(LessonsMenu(owner, services.course, services.building, stage.lesson_bar))
        self._add_help()
        stage.chart_tabs.buttons.add_to_menu(*services.exports.chart_actions(owner))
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
        item, documents, exports = self._action, self._services.documents, self._services.exports
        algorithms = self._services.algorithm_files
        leave = item(msg("Quit"), self.quitWanted.emit, "Ctrl+Q", _Keys.Close, name="quit")
        leave.setMenuRole(QAction.MenuRole.QuitRole)  # macOS would look for the English word
        self._add(
            msg("File"),
            self.sources.actions(),
            [item(msg("Assign new rows…"), self._services.new_rows.ask_to_open, name="assign")],
            [
                item(msg("New algorithm…"), algorithms.ask_for_new, name="new_algorithm"),
                item(msg("Open an algorithm…"), algorithms.ask_to_open, name="open_algorithm"),
            ],
            [
                item(msg("Save the scene"), documents.save, _Keys.Save, name="save"),
                item(
                    msg("Save the scene as…"),
                    documents.save_as,
                    _Keys.SaveAs,
                    "Ctrl+Shift+S",
                    name="save_as",
                ),
            ],
            [
                item(
                    msg("Export rows with clusters…"), exports.ask_for_rows, "Ctrl+E", name="export"
                ),
                item(
                    msg("Export a picture or GIF…"),
                    exports.ask_for_picture,
                    "Ctrl+P",
                    name="picture",
                ),
                *self._services.handouts.actions(self, item),
            ],
            [leave],
        )

    def _add_edit(self, unlock: QAction) -> None:
        item, workspace, exports = self._action, self._workspace, self._services.exports
        self._undo = item(msg("Undo"), workspace.undo, _Keys.Undo, name="undo")
        self._redo = item(
            msg("Redo"), workspace.redo, _Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y", name="redo"
        )
        self._delete = item(
            msg("Delete the selection"), self._delete_selection, "Del", "Backspace", name="delete"
        )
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
            [item(msg("Name the clusters…"), self._name_clusters, "F2", name="name_clusters")],
            [unlock],
        )

    def _add_view(self, stage: Stage) -> None:
        item, appearance = self._action, self._services.appearance
        self._compare = item(
            msg("Compare side by side"),
            self._workspace.toggle_comparison,
            "Ctrl+2",
            name="compare",
            checked=False,
        )
        self._add(
            msg("View"),
            [*stage.layout_actions.values(), stage.all_settings],
            stage.canvas_area.view_actions,
            DrawingActions(stage, self._workspace).actions,
            self._size_actions(),
            [
                self._compare,
                item(msg("Every algorithm…"), self._show_gallery, "Ctrl+G", name="gallery"),
            ],
            [
                item(
                    msg("Presentation"),
                    appearance.toggle_presenting,
                    "F5",
                    name="present",
                    checked=appearance.presenting,
                ),
                item(
                    msg("Dark theme"),
                    appearance.toggle_dark,
                    "Ctrl+D",
                    name="dark",
                    checked=appearance.dark,
                ),
            ],
            [
                item(
                    name,
                    partial(appearance.switch_language, code),
                    name=code,
                    checked=code == language(),
                )
                for code, name in LANGUAGES.items()
            ],
        )

    def _size_actions(self) -> list[QAction]:
        item, appearance = self._action, self._services.appearance
        enlarge, shrink = partial(appearance.enlarge, 1), partial(appearance.enlarge, -1)
        larger = item(msg("Larger text"), enlarge, "Ctrl++", "Ctrl+=", name="larger")
        smaller = item(msg("Smaller text"), shrink, "Ctrl+-", name="smaller")
        larger.setEnabled(appearance.can_enlarge(1))
        smaller.setEnabled(appearance.can_enlarge(-1))
        usual = item(msg("Default text size"), appearance.restore_size, "Ctrl+0", name="usual_size")
        return [larger, smaller, usual]

    def _add_help(self) -> None:
        item = self._action
        about = item(msg("About clustviz"), lambda: show_about(self.window()), name="about")
        about.setMenuRole(QAction.MenuRole.AboutRole)
        self._add(
            msg("Help"),
            [
                item(
                    msg("Manual"), lambda: Manual(self.window()).show(), "Shift+F1", name="manual"
                ),
                item(
                    msg("Keyboard shortcuts"),
                    lambda: show_shortcuts(self.window()),
                    _Keys.HelpContents,
                    "F1",
                    name="shortcuts",
                ),
                about,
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
        """Each press undoes one thing: the selection, a filled window, or the presentation."""
        workspace, appearance = self._workspace, self._services.appearance
        if len(workspace.selection.rows):
            workspace.selection.clear()
        elif workspace.layout.is_filled:
            workspace.toggle_layout(workspace.layout)
        elif appearance.presenting:
            appearance.toggle_presenting()

    def _delete_selection(self) -> None:
        workspace = self._workspace
        workspace.edit_points(workspace.scene.table.without_rows(workspace.selection.rows))

    def _name_clusters(self) -> None:
        from clustviz.ui.pages.quality.naming import ask_for_names

        ask_for_names(self.window(), self._workspace)

    def _show_gallery(self) -> None:
        self._workspace.pause()
        Gallery(self.window(), self._workspace).open()
