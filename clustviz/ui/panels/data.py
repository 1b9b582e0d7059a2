"""Where the data comes from, which columns count, and how they are scaled."""

from collections.abc import Hashable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg, plural
from clustviz.data import generators
from clustviz.data.generators import Generated
from clustviz.data.preparation import MISSING, SCALE
from clustviz.data.reading.options import Source
from clustviz.data.table import Table
from clustviz.distance.measures import Domain
from clustviz.distance.points import default_scale, missing_rule
from clustviz.distance.precomputed import NO_COORDINATES
from clustviz.playback.worker import Worker
from clustviz.ui.files.menu import Sources
from clustviz.ui.kit.dialogs import Progress
from clustviz.ui.kit.fields import ChoiceField
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text, caption, rich, tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, label, named, row, show_lines
from clustviz.ui.panels.column_list import ColumnList
from clustviz.ui.panels.suggestions import Suggestions
from clustviz.ui.state.workspace import Workspace

_LONGEST_NOTE = 660  # pixels: about three lines, since a note may list hundreds of columns


class DataPanel(QWidget):
    def __init__(self, workspace: Workspace, sources: Sources, writer: Worker) -> None:
        super().__init__()
        self._workspace = workspace
        files = self._files = sources.files
        self._source = named(QPushButton(), "source")
        self._source.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._source.setMenu(sources)
        self._source.setMinimumWidth(1)  # a long name must not widen the sidebar
        self._size = label(style="note", wrap=False)
        self._credit, self._notes = label(style="note"), label(style="note")
        self.reading, self.retry = _link(), _link()
        self.reading.linkActivated.connect(files.preview)
        self.retry.linkActivated.connect(files.retry)
        self.loading = Progress(files.reader, msg("Reading…"))
        self._generator, self._preparation = Form(self._regenerate), Form(self._prepare)
        self.bring_back = button("", self._bring_back)
        self.suggestions = Suggestions(workspace)
        self.column_list = ColumnList(workspace, files.edit_columns)
        self.columns, self._listing = self.column_list.view, self.column_list.listing
        self.edit = button("", files.edit_columns)
        self.edit.setToolTip(tooltip(msg("Change the kind, role or order of a column.")))
        self._size.setMinimumWidth(1)  # millions of rows must not widen the sidebar
        self.setLayout(
            column(
                row(label(msg("Data"), "heading", wrap=False), self._size, None, self.edit),
                self._source,
                *(self.loading, Progress(writer, msg("Writing…")), self.retry),
                *(self.reading, self._credit, self.suggestions, self._generator),
                *(self.column_list, self._preparation, self._notes, row(self.bring_back, None)),
                spacing=5,
            )
        )
        workspace.sceneChanged.connect(self._refresh)
        workspace.frameChanged.connect(self._show_notes)
        files.unreadChanged.connect(self._offer_retry)
        self._refresh()
        self._show_notes()
        self._offer_retry()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        """Text is cut to fit its font, which is known only once the panel is in the window."""
        self._refresh()
        self._show_notes()

    def _refresh(self) -> None:
        table = self._workspace.scene.table
        name = table.name or msg("Your data")
        self._source.setText(caption(f" {_elided(self._source, name, 185)}"))
        self._source.setToolTip(tooltip(name))
        self._size.setText(str(plural("{n} row", "{n} rows", n=len(table))))
        self._show_origin(table)
        self._show_columns(table)
        self._show_preparation(table)
        back = plural("Bring back {n} row", "Bring back {n} rows", n=len(table.excluded))
        self.bring_back.setText(caption(back))
        self.bring_back.setVisible(bool(table.excluded))

    def _show_origin(self, table: Table) -> None:
        was_read = isinstance(table.source, Source)
        self.reading.setVisible(was_read)
        show_lines(self._credit, () if was_read else table.notes[:1])
        if isinstance(table.source, Source):
            how, notes = msg("Read: {how}", how=table.source.how), table.notes[1:]
            more = plural("{n} note…", "{n} notes…", n=len(notes)) if notes else msg("Change…")
            if len(table.source.sheets) > 1:
                more = msg("Other sheets…")
            unbroken = str(more).replace(" ", "\N{NO-BREAK SPACE}")
            self.reading.setText(
                f"{_anchor(how, theme().muted)} · {_anchor(unbroken, theme().accent)}"
            )
            self.reading.setToolTip(tooltip("\n".join(map(str, notes[:10]))))
        made = table.source if isinstance(table.source, Generated) else None
        self._generator.show_values(
            generators.PARAMETERS if made else (), made.values if made else {}
        )

    def _show_columns(self, table: Table) -> None:
        count = len(table.columns)
        is_a_drawing = table.same_units and len(table.features) <= 2 and count <= 3
        for widget in (self.column_list, self.edit):
            widget.setVisible(not is_a_drawing)
        used = sum(map(self._listing.is_used, table.columns))
        self.edit.setText(caption(msg("{n}/{all} columns…", n=used, all=count)))

    def _show_preparation(self, table: Table) -> None:
        """What is in force: measures that are not on numbers ignore scaling."""
        setup = self._workspace.scene.setup
        scales = setup.measure.domain is Domain.NUMBERS
        has_missing = setup.measure.has_coordinates and any(
            c.missing for c in table.columns if self._listing.is_used(c)
        )
        values = {
            **setup.values,
            MISSING.name: missing_rule(setup.measure, setup.values[MISSING.name]),
        }
        self._preparation.show_values(
            (SCALE, MISSING) if has_missing else (SCALE,),
            values if scales else {**values, SCALE.name: "none"},
            {SCALE.name: default_scale(table, setup.measure)},
        )
        if isinstance(field := self._preparation.fields.get(MISSING.name), ChoiceField):
            field.forbid(
                {} if missing_rule(setup.measure, None) == "skip" else {"skip": MISSING.help}
            )
        self._preparation.set_enabled(SCALE.name, scales)
        reason = msg("{metric} takes the columns as they are.", metric=setup.measure.label)
        reason = reason if setup.measure.has_coordinates else NO_COORDINATES
        self._preparation.fields[SCALE.name].setToolTip(tooltip(SCALE.help if scales else reason))

    def _show_notes(self) -> None:
        space = self._workspace.state.run.space
        notes = list(map(str, space.notes if space is not None else ()))
        show_lines(self._notes, [self._first_words(note) for note in notes])
        self._notes.setToolTip(tooltip("\n".join(notes)))

    def _first_words(self, note: str) -> str:
        start = _elided(self._notes, note, _LONGEST_NOTE)
        return note if start == note else f"{start.rsplit(' ', 1)[0]} …"

    def _offer_retry(self) -> None:
        unread = self._files.unread
        self.retry.setVisible(unread is not None)
        if unread:
            offer = msg("Try other options for {name}…", name=unread.name)
            self.retry.setText(_anchor(offer, theme().accent))

    def _bring_back(self) -> None:
        scene = self._workspace.scene
        self._workspace.propose(scene.with_table(scene.table.with_excluded(())))

    def _regenerate(self, name: str, value: Any, gesture: Hashable) -> None:
        scene = self._workspace.scene
        made = scene.table.source
        assert isinstance(made, Generated)
        try:
            table = generators.generate(made.shape, **{**made.values, name: value})
        except InputError as error:
            self._workspace.refused.emit(error)
        else:
            self._workspace.propose(scene.with_table(table), gesture=gesture)

    def _prepare(self, name: str, value: Any, gesture: Hashable) -> None:
        self._workspace.change(**{name: value})


def _elided(widget: QWidget, text: Text, width: int) -> str:
    widget.ensurePolished()
    metrics = widget.fontMetrics()
    return metrics.elidedText(str(text), Qt.TextElideMode.ElideRight, theme().pixels(width))


def _link() -> QLabel:
    """Unlike a button, it wraps."""
    link = label(style="note")
    link.setTextFormat(Qt.TextFormat.RichText)
    flags = Qt.TextInteractionFlag
    link.setTextInteractionFlags(flags.LinksAccessibleByMouse | flags.LinksAccessibleByKeyboard)
    link.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return link


def _anchor(text: Text, colour: str) -> str:
    return f'<a href="#" style="color: {colour}; text-decoration: none">{rich(text)}</a>'
