"""Choosing what a picture shows, and its kind and size, with a preview."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.parameters import Choice
from clustviz.export.picture_size import HEIGHT, WIDTH
from clustviz.ui.export.illustrator import Drawing, Illustrator
from clustviz.ui.export.offscreen import OffscreenRenderer
from clustviz.ui.export.pictures import picture_size
from clustviz.ui.export.request import Content, PictureRequest
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.theme import LIGHT, PRINT, theme
from clustviz.ui.kit.widgets import column, label, row

CONTENT = Choice(
    "content",
    msg("Show"),
    msg("The chart is the page that is open now."),
    Content.POINTS,
    {
        Content.POINTS: msg("The points"),
        Content.CHART: msg("The chart"),
        Content.BOTH: msg("The points and the chart"),
    },
)
FORMAT = Choice(
    "format",
    msg("Format"),
    msg("SVG and PDF stay sharp at any size."),
    "png",
    {
        "png": msg("PNG picture"),
        "svg": msg("SVG drawing"),
        "pdf": msg("PDF drawing"),
        "gif": msg("GIF of the whole run"),
    },
)
STYLE = Choice(
    "style",
    msg("Colours"),
    msg("In black and white, shapes and shades of grey tell the clusters apart."),
    "screen",
    {"screen": msg("As on screen"), "light": msg("On white"), "print": msg("Black and white")},
)

_FIELDS = FORMAT, CONTENT, STYLE, WIDTH, HEIGHT
_THEMES = {"light": LIGHT, "print": PRINT}
_FORM_WIDTH = 290


class PictureDialog(Dialog):
    """`aspect` gives a content's usual proportions. `export` is given the file's suffix too."""

    def __init__(
        self,
        window: QWidget,
        content: Content,
        aspect: Callable[[Content], float],
        renderer: Callable[[PictureRequest], OffscreenRenderer],
        export: Callable[[str, PictureRequest], object],
    ) -> None:
        super().__init__(window, msg("Export a picture"), 860, 440)
        self._aspect, self._export = aspect, export
        self._values: dict[str, Any] = {field.name: field.default for field in _FIELDS}
        self._values[CONTENT.name] = content
        self._form, self.preview = Form(self._edit), Preview(renderer)
        self._form.setFixedWidth(theme().pixels(_FORM_WIDTH))
        buttons = self.cancel_or(push_button(msg("Export…"), self._accept, primary=True))
        layout = row(self.preview, column(self._form, None, buttons), spacing=16, margin=16)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.finished.connect(self.preview.stop)
        self._refresh()
        self._form.fields[FORMAT.name].setFocus()

    @property
    def suffix(self) -> str:
        return f".{self._values['format']}"

    @property
    def request(self) -> PictureRequest:
        values, content = self._values, Content(self._values[CONTENT.name])
        size = picture_size(self.suffix, self._aspect(content), values["width"], values["height"])
        may_grow = values["height"] is None and self.suffix != ".gif"
        return PictureRequest(size, content, _THEMES.get(values[STYLE.name]), may_grow)

    def _accept(self) -> None:
        choice = self.suffix, self.request
        self.accept()
        self._export(*choice)

    def _edit(self, name: str, value: Any, gesture: Hashable) -> None:
        self._values[name] = value
        self._refresh()

    def _refresh(self) -> None:
        request = self.request
        automatic = {"width": request.size.width(), "height": request.size.height()}
        self._form.show_values(_FIELDS, self._values, automatic)
        self.preview.show_request(request)


class Preview(QWidget):
    """The same picture with fewer pixels. It waits for a chart's work without blocking."""

    def __init__(self, make: Callable[[PictureRequest], OffscreenRenderer]) -> None:
        super().__init__()
        self._make = make
        self._illustrator = Illustrator(self)
        self.picture = label(style="note")
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture.setAccessibleName(str(msg("Preview")))
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column(self.picture))

    def show_request(self, request: PictureRequest) -> None:
        self._illustrator.start(self._draw(request), self.picture.setPixmap, self._refuse)

    def stop(self) -> None:
        self._illustrator.cancel()

    def _draw(self, request: PictureRequest) -> Drawing[QPixmap]:
        self.picture.setText(str(msg("Drawing…")))
        yield 0  # until the dialog is shown, and this widget has its size
        fit, ratio = Qt.AspectRatioMode.KeepAspectRatio, self.devicePixelRatioF()
        room = self.size() * ratio
        with self._make(replace(request, size=request.size.scaled(room * 2, fit))) as renderer:
            yield 0
            yield from renderer.wait()
            image = renderer.picture().scaled(room, fit, Qt.TransformationMode.SmoothTransformation)
        pixmap = QPixmap.fromImage(image)
        pixmap.setDevicePixelRatio(ratio)
        return pixmap

    def _refuse(self, error: InputError) -> None:
        self.picture.setText(str(error.message))
