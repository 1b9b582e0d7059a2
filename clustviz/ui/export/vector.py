"""Playing the recorded painting of a widget into an SVG or a PDF of the widget's size."""

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from clustviz.ui.kit.text import Text

_NOT_XML = bytes(set(range(32)) - set(b"\t\n\r"))  # a name may hold these, and Qt passes them on
_POINTS_PER_INCH = 72


def as_svg(recording: QPicture, widget: QWidget, description: Text) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    generator.setResolution(widget.logicalDpiX())
    generator.setTitle("clustviz")
    generator.setDescription(str(description))
    with QPainter(generator) as painter:
        recording.play(painter)
    return bytes(buffer.data().data()).translate(None, _NOT_XML)


def as_pdf(recording: QPicture, widget: QWidget, title: Text) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, size = QPdfWriter(buffer), QSizeF(widget.size())
    points = size * _POINTS_PER_INCH / widget.logicalDpiX()
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(widget.logicalDpiX())
    writer.setTitle(str(title))
    writer.setCreator("clustviz")
    with QPainter(writer) as painter:
        recording.play(painter)
    return bytes(buffer.data().data())
