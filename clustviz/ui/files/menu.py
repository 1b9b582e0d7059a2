"""The menu items that bring data in."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from clustviz.core.messages import msg
from clustviz.data.generators import SHAPES
from clustviz.data.samples import SAMPLES
from clustviz.data.table_edits import blank_matrix, blank_points
from clustviz.ui.files.recent import forget_files, recent_files
from clustviz.ui.files.sources import Files
from clustviz.ui.kit.text import caption, tooltip
from clustviz.ui.kit.widgets import action


class _Recent(QMenu):
    def __init__(self, parent: QWidget, files: Files) -> None:
        super().__init__(caption(msg("Recent files")), parent, toolTipsVisible=True)
        self.setObjectName("recent")
        self._files = files
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        paths = recent_files()
        for path in paths:
            item = self.addAction(caption(path.name), partial(self._files.open, path))
            item.setToolTip(tooltip(str(path)))
        self.addSeparator()
        forget = self.addAction(caption(msg("Clear the list")), forget_files)
        forget.setEnabled(bool(paths))


class Sources(QMenu):
    """The File menu shows these items too. They belong to `owner`, so their keys always work."""

    def __init__(self, owner: QWidget, files: Files) -> None:
        super().__init__(owner)
        self.files = files
        keys, item = QKeySequence.StandardKey, partial(action, owner)
        self.addAction(item(msg("New drawing"), files.new_drawing, keys.New, name="new"))
        for title, blank, name in (
            (msg("Type points"), blank_points, "type_points"),
            (msg("Type a matrix"), blank_matrix, "type_matrix"),
        ):
            self.addAction(item(title, partial(files.start_typing, blank), name=name))
        self.addAction(item(msg("Open…"), files.ask_to_open, keys.Open, name="open"))
        self.addMenu(_Recent(self, files))
        self.addAction(item(msg("Paste cells"), files.paste, keys.Paste, name="paste"))
        for title, entries, bring in (
            (msg("Shapes"), {n: s for n, s in SHAPES.items() if not s.is_3d}, files.generate),
            (msg("3D shapes"), {n: s for n, s in SHAPES.items() if s.is_3d}, files.generate),
            (msg("Samples"), SAMPLES, files.open_sample),
        ):
            menu = self.addMenu(caption(title))
            for name, entry in entries.items():
                menu.addAction(item(entry.label, partial(bring, name), name=name))
