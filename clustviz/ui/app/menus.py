"""The menu bar, with its File and Help menus."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenuBar, QWidget

from clustviz.core.messages import msg
from clustviz.ui.app.about import show_about
from clustviz.ui.app.edit_menu import EditMenu
from clustviz.ui.app.manual import Manual
from clustviz.ui.app.services import Services
from clustviz.ui.app.shortcuts import show_shortcuts
from clustviz.ui.app.stage import Stage
from clustviz.ui.app.view_menu import ViewMenu
from clustviz.ui.files.menu import Sources
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.widgets import action, add_groups
from clustviz.ui.lessons.menu import LessonsMenu

_Keys = QKeySequence.StandardKey


class MenuBar(QMenuBar):
    quitWanted = Signal()

    def __init__(self, owner: QWidget, services: Services, stage: Stage) -> None:
        """The actions belong to `owner`, so that their keys work while the bar is hidden."""
        super().__init__()
        self._services = services
        self._action = partial(action, owner)
        self.sources = Sources(owner, services.files)
        self._add_file()
        self.addMenu(EditMenu(owner, services, stage.canvas_area.unlock))
        self.addMenu(ViewMenu(owner, services, stage))
        self.addMenu(LessonsMenu(owner, services.course, services.building, stage.lesson_bar))
        self._add_help()
        stage.chart_tabs.buttons.add_to_menu(*services.exports.chart_actions(owner))

    def _add_file(self) -> None:
        item, documents, exports = self._action, self._services.documents, self._services.exports
        algorithms = self._services.algorithm_files
        leave = item(msg("Quit"), self.quitWanted.emit, "Ctrl+Q", _Keys.Close, name="quit")
        leave.setMenuRole(QAction.MenuRole.QuitRole)  # macOS would look for the English word
        add_groups(
            self.addMenu(caption(msg("File"))),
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

    def _add_help(self) -> None:
        item = self._action
        about = item(msg("About clustviz"), lambda: show_about(self.window()), name="about")
        about.setMenuRole(QAction.MenuRole.AboutRole)
        add_groups(
            self.addMenu(caption(msg("Help"))),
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
