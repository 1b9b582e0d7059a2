"""The menu items that bring data in."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from clustviz.core.messages import msg
from clustviz.data.generators import SHAPES
from clustviz.data.samples import SAMPLES
from clustviz.ui.files import Files
from clustviz.ui.text import caption, tooltip
from clustviz.ui.widgets import action


class Sources(QMenu):
    def __init__(self, owner: QWidget, files: Files) -> None:
        super().__init__(owner)
        self.files = files


class _Recent(QMenu):
    def __init__(self, parent: QWidget, files: Files) -> None:
        super().__init__(caption(msg("Recent files")), parent, toolTipsVisible=True)
        self.setObjectName("recent")
        self._files = files
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        paths = self._files.recent
        for path in paths:
            item = self.addAction(caption(path.name), partial(self._files.open, path))
            item.setToolTip(tooltip(str(path)))
        self.addSeparator()
        forget = self.addAction(caption(msg("Clear the list")), self._files.forget_recent)
        forget.setEnabled(bool(paths))


def sources_menu(owner: QWidget, files: Files) -> Sources:
    """Its items open the File menu too."""
    keys, menu = QKeySequence.StandardKey, Sources(owner, files)
    menu.addAction(action(owner, msg("New drawing"), files.new_drawing, keys.New, name="new"))
    menu.addAction(action(owner, msg("Open…"), files.ask_to_open, keys.Open, name="open"))
    menu.addMenu(_Recent(menu, files))
    menu.addAction(action(owner, msg("Paste cells"), files.paste, keys.Paste, name="paste"))
    shapes, samples = menu.addMenu(caption(msg("Shapes"))), menu.addMenu(caption(msg("Samples")))
    for name, shape in SHAPES.items():
        shapes.addAction(action(owner, shape.label, partial(files.generate, name), name=name))
    for name, sample in SAMPLES.items():
        samples.addAction(action(owner, sample.label, partial(files.open_sample, name), name=name))
    return menu
