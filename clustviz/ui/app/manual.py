"""The manual, read from the Markdown pages that are installed with clustviz."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QKeySequence,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QWidget

from clustviz.core.messages import LANGUAGES, RESOURCES, language, msg
from clustviz.ui.kit.dialogs import Dialog
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, column, named, row

_CODE = QTextCharFormat.Property.BlockCodeFence
_LIST_WIDTH = 240
_MARGINS = 80  # of the dialog and the page, with the scroll bar


def manual_folder() -> Path:
    """A wheel or an installer carries a copy. A checkout has the pages themselves."""
    installed = RESOURCES / "manual"
    return installed if installed.is_dir() else RESOURCES.parents[1] / "docs"


def manual_pages() -> dict[Path, str]:
    """Each page and its text, in the index's order. Those in the user's language come first."""
    index = (manual_folder() / "README.md").read_text("utf-8")

    def place(page: Path) -> tuple[bool, bool, int]:
        folder = page.parent.name
        return folder != language(), folder in LANGUAGES, index.find(page.name)

    pages = sorted(manual_folder().resolve().rglob("*.md"), key=place)
    return {page: page.read_text("utf-8") for page in pages}


class Manual(Dialog):
    """It stays open beside the window."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, msg("Manual"), 1000, 680)
        self._pages = manual_pages()
        self._page = Path()
        self.search = QLineEdit(placeholderText=str(msg("Search the manual")))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        action(
            self, self.search.placeholderText(), self.search.setFocus, QKeySequence.StandardKey.Find
        )
        self.contents = QListWidget()
        self.contents.setSpacing(2)
        self.contents.setAccessibleName(str(msg("Contents")))
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([text.split("\n")[0].lstrip("# ") for text in self._pages.values()])
        self.contents.currentRowChanged.connect(self._show_page)
        self.text = named(QTextBrowser(openLinks=False), "card")
        self.text.setStyleSheet(f"font-size: {theme().pixels(14)}px; padding-left: 12px;")
        self.text.anchorClicked.connect(self._follow_link)
        for widget in (self.search, self.contents):
            widget.setFixedWidth(theme().pixels(_LIST_WIDTH))
        self.setLayout(row(column(self.search, self.contents), self.text, spacing=10, margin=10))
        self.contents.setCurrentRow(0)

    def _show_page(self, index: int) -> None:
        if index < 0:
            return
        self._page = list(self._pages)[index]
        self.text.setMarkdown(self._pages[self._page])
        self._load_pictures()
        self._style_tables()
        self._style_text()
        self._find_next()

    def _load_pictures(self) -> None:
        """Qt would neither look beside the page nor shrink a picture smoothly."""
        ratio = self.devicePixelRatioF()
        width = round((self.width() - self.contents.width() - _MARGINS) * ratio)
        for name in re.findall(r"!\[.*?\]\((.+?)\)", self._pages[self._page]):
            picture = QImage(self._page.parent / name)
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
            self.text.document().addResource(
                QTextDocument.ResourceType.ImageResource, name, picture
            )

    def _style_tables(self) -> None:
        for table in self.text.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderBrush(QColor(theme().line))
                look.setCellPadding(5)
                look.setBottomMargin(theme().pixels(10))
                look.setTopMargin(theme().pixels(6))
                table.setFormat(look)

    def _style_text(self) -> None:
        document = self.text.document()
        cursor = QTextCursor(document)
        cursor.beginEditBlock()
        block, link = document.begin(), QTextCharFormat()
        link.setForeground(QColor(theme().accent))
        while block.isValid():
            spacing = block.blockFormat()
            spacing.setNonBreakableLines(False)
            if spacing.headingLevel():
                spacing.setTopMargin(theme().pixels(18))
                spacing.setBottomMargin(theme().pixels(6))
            elif not (QTextCursor(block).currentTable() or spacing.hasProperty(_CODE)):
                spacing.setBottomMargin(theme().pixels(8))
            QTextCursor(block).setBlockFormat(spacing)
            for span in block.textFormats():
                if span.format.isAnchor():  # Qt's own blue is unreadable in the dark theme
                    cursor.setPosition(block.position() + span.start)
                    cursor.setPosition(
                        cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor
                    )
                    cursor.mergeCharFormat(link)
            block = block.next()
        cursor.endEditBlock()

    def _filter(self, words: str) -> None:
        found = [words.lower() in text.lower() for text in self._pages.values()]
        for index, is_found in enumerate(found):
            self.contents.setRowHidden(index, not is_found)
        if any(found) and not found[self.contents.currentRow()]:
            self.contents.setCurrentRow(found.index(True))
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if not self.text.find(self.search.text()):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(self.search.text())

    def _follow_link(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        page = (self._page.parent / link.path()).resolve() if link.path() else self._page
        if page in self._pages:
            self.search.clear()
            self.contents.setCurrentRow(list(self._pages).index(page))
            self._scroll_to(link.fragment())

    def _scroll_to(self, anchor: str) -> None:
        """An anchor has the letters of its heading."""
        document = self.text.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if block.blockFormat().headingLevel() and _letters(block.text()) == _letters(anchor):
                top = document.documentLayout().blockBoundingRect(block).top()
                self.text.verticalScrollBar().setValue(round(top))
                return


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
