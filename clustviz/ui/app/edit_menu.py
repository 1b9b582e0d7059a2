"""The Edit menu, and its commands for the selection."""

from functools import partial

import numpy as np
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from clustviz.core.messages import msg
from clustviz.ui.app.services import Services
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.widgets import action, add_groups

_Keys = QKeySequence.StandardKey


class EditMenu(QMenu):
    def __init__(self, owner: QWidget, services: Services, unlock: QAction) -> None:
        """Its actions belong to `owner`, so that their keys work while the menu is hidden."""
        super().__init__(caption(msg("Edit")), owner)
        item, workspace, exports = partial(action, owner), services.workspace, services.exports
        self._owner, self._workspace, self._appearance = owner, workspace, services.appearance
        self._undo = item(msg("Undo"), workspace.undo, _Keys.Undo, name="undo")
        self._redo = item(
            msg("Redo"), workspace.redo, _Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y", name="redo"
        )
        self._delete = item(
            msg("Delete the selection"), self._delete_selection, "Del", "Backspace", name="delete"
        )
        add_groups(
            self,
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
        workspace.sceneChanged.connect(self._refresh)
        workspace.selection.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self._workspace
        self._undo.setEnabled(workspace.history.can_undo)
        self._redo.setEnabled(workspace.history.can_redo)
        by_rows = not workspace.scene.setup.by_columns
        self._delete.setEnabled(by_rows and len(workspace.selection.rows) > 0)

    def _select_all(self) -> None:
        state = self._workspace.state
        if state.projection:
            self._workspace.selection.set_points(state, np.arange(len(state.projection.positions)))

    def _escape(self) -> None:
        """Each press undoes one thing: the selection, a filled window, or the presentation."""
        workspace, appearance = self._workspace, self._appearance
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

        ask_for_names(self._owner.window(), self._workspace)
