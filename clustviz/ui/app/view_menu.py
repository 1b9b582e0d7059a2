"""The View menu."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from clustviz.core.messages import LANGUAGES, language, msg
from clustviz.ui.app.appearance import Appearance
from clustviz.ui.app.gallery import Gallery
from clustviz.ui.app.services import Services
from clustviz.ui.app.stage import Stage
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.widgets import action, add_groups
from clustviz.ui.panels.switches import DrawingActions


class ViewMenu(QMenu):
    def __init__(self, owner: QWidget, services: Services, stage: Stage) -> None:
        """Its actions belong to `owner`, so that their keys work while the menu is hidden."""
        super().__init__(caption(msg("View")), owner)
        self._owner, self._workspace = owner, services.workspace
        item, appearance = partial(action, owner), services.appearance
        self._compare = item(
            msg("Compare side by side"),
            self._workspace.toggle_comparison,
            "Ctrl+2",
            name="compare",
            checked=False,
        )
        add_groups(
            self,
            [*stage.layout_actions.values(), stage.all_settings],
            stage.canvas_area.view_actions,
            DrawingActions(stage, self._workspace).actions,
            self._size_actions(appearance),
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
        self._workspace.sceneChanged.connect(self._refresh)
        self._refresh()

    def _size_actions(self, appearance: Appearance) -> list[QAction]:
        item = partial(action, self._owner)
        enlarge, shrink = partial(appearance.enlarge, 1), partial(appearance.enlarge, -1)
        larger = item(msg("Larger text"), enlarge, "Ctrl++", "Ctrl+=", name="larger")
        smaller = item(msg("Smaller text"), shrink, "Ctrl+-", name="smaller")
        larger.setEnabled(appearance.can_enlarge(1))
        smaller.setEnabled(appearance.can_enlarge(-1))
        usual = item(msg("Default text size"), appearance.restore_size, "Ctrl+0", name="usual_size")
        return [larger, smaller, usual]

    def _refresh(self) -> None:
        self._compare.setChecked(len(self._workspace.scene.panes) > 1)

    def _show_gallery(self) -> None:
        self._workspace.pause()
        Gallery(self._owner.window(), self._workspace).open()
