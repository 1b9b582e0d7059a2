"""Choosing the kind and size of a picture."""

from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import msg
from clustviz.core.parameters import Choice
from clustviz.export.picture_size import HEIGHT, WIDTH
from clustviz.ui.export.pictures import picture_size
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.widgets import check_box, column

FORMAT = Choice(
    "format",
    msg("Format"),
    msg("SVG stays sharp at any size."),
    "png",
    {"png": msg("PNG picture"), "svg": msg("SVG drawing"), "gif": msg("GIF of the whole run")},
)


class PictureDialog(Dialog):
    """`export` is given the file's suffix, the size, and whether to add the chart."""

    def __init__(
        self, window: QWidget, panes: int, export: Callable[[str, QSize, bool], object]
    ) -> None:
        super().__init__(window, msg("Export a picture"), 340)
        self._panes, self._export = panes, export
        self._values: dict[str, Any] = {"format": FORMAT.default, "width": None, "height": None}
        self._form = Form(self._edit)
        self.chart = check_box(msg("With the chart"), lambda _: self._refresh())
        buttons = self.cancel_or(push_button(msg("Export…"), self._accept, primary=True))
        self.setLayout(column(self._form, self.chart, buttons, spacing=12, margin=16))
        self._refresh()
        self._form.fields[FORMAT.name].setFocus()

    @property
    def suffix(self) -> str:
        return f".{self._values['format']}"

    @property
    def picture_size(self) -> QSize:
        wide = self.chart.isChecked() or self._panes > 1
        return picture_size(self.suffix, wide, self._values["width"], self._values["height"])

    def _accept(self) -> None:
        choice = self.suffix, self.picture_size, self.chart.isChecked()
        self.accept()
        self._export(*choice)

    def _edit(self, name: str, value: Any, gesture: Hashable) -> None:
        self._values[name] = value
        self._refresh()

    def _refresh(self) -> None:
        automatic = {"width": self.picture_size.width(), "height": self.picture_size.height()}
        self._form.show_values((FORMAT, WIDTH, HEIGHT), self._values, automatic)
