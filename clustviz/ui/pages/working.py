"""The current step as a hand calculation."""

from functools import partial

from PySide6.QtWidgets import QSpinBox, QWidget

from clustviz.analysis.working import of_frames
from clustviz.core.messages import msg
from clustviz.core.number_style import MOST_DECIMALS
from clustviz.core.timeline import Phase
from clustviz.documents import NumberStyle, Request
from clustviz.playback.state import PlayerState
from clustviz.ui.documents.view import DocumentView
from clustviz.ui.kit.flow import Flow
from clustviz.ui.kit.preferences import preferences
from clustviz.ui.kit.widgets import check_box, column, framed, label, row
from clustviz.ui.pages.page import Page, Tab, is_on_screen
from clustviz.ui.state.workspace import Workspace

_MOST_SELECTED = 100  # more than any working shows


def preferred_numbers() -> NumberStyle:
    """As last set on the Working page."""
    saved, usual = preferences(), NumberStyle()
    choices = {str(count): count for count in range(MOST_DECIMALS + 1)}
    decimals = choices.get(str(saved.value("working/decimals")), usual.decimals)
    return NumberStyle(decimals, bool(saved.value("working/exact", usual.exact, bool)))


class WorkingPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: object = None
        self._phase: Phase | None = None
        numbers = preferred_numbers()
        self.decimals = QSpinBox(maximum=MOST_DECIMALS, value=numbers.decimals)
        self.decimals.setAccessibleName(str(msg("Decimals")))
        self.decimals.valueChanged.connect(self._keep_style)
        self.exact = check_box(msg("Fractions and roots"), lambda _: self._keep_style())
        self.exact.setChecked(numbers.exact)
        self.view = DocumentView()
        self.view.pointed.connect(self._mark)
        title = label(msg("Decimals"), "note", wrap=False)
        self._settings = Flow(spacing=14)
        self._settings.add(framed(row(title, self.decimals, margin=2)))
        self._settings.add(self.exact)
        self.setLayout(column(self._settings, self.view, spacing=2))
        workspace.selection.changed.connect(self._follow)
        workspace.playerChanged.connect(self._follow)

    def refresh(self, state: PlayerState) -> None:
        self._settings.setVisible(is_on_screen(self))
        selected = self._workspace.selection.points(state)[:_MOST_SELECTED]
        request = Request(self._numbers(), tuple(selected.tolist()))
        shown = state.run, self._frames(state), request, state.is_last
        if state.frame and self._shown != shown:
            self._shown = shown
            self.view.present(partial(of_frames, *shown[:3]))
            phase = state.run.timeline.phase(state.index)
            if phase != self._phase:  # between steps of one kind, the reader keeps their place
                self.view.verticalScrollBar().setValue(0)
            self._phase = phase

    def _frames(self, state: PlayerState) -> range:
        """Those since the end of the previous step, so that a step shows all of its parts."""
        rests = self._workspace.player.step_ends
        earlier = rests[rests < state.index]
        return range(earlier[-1] + 1 if len(earlier) else state.index, state.index + 1)

    def _numbers(self) -> NumberStyle:
        return NumberStyle(self.decimals.value(), self.exact.isChecked())

    def _keep_style(self) -> None:
        preferences().setValue("working/decimals", self.decimals.value())
        preferences().setValue("working/exact", self.exact.isChecked())
        self._follow()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh(self._workspace.state)

    def _mark(self, points: tuple[int, ...]) -> None:
        """While the next step is being typeset, the numbers on show may be about other data."""
        if not (points and self.view.sheet.is_outdated):
            self._workspace.highlight.set_points(self._workspace.state, points)


def _has_frame(state: PlayerState) -> bool:
    return state.frame is not None


PAGES = (
    Page("working", Tab.STEPS, msg("Working"), WorkingPage, _has_frame, rank=90, needs_height=True),
)
