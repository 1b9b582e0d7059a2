"""The criteria for choosing K, filled in as they are computed."""

from functools import partial
from itertools import zip_longest

from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from clustviz.algorithms.contract import N_CLUSTERS
from clustviz.analysis.rerunning import sweep_of, with_count, with_gap
from clustviz.api.judging import K_MAX
from clustviz.core.document import Table
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.playback.state import PlayerState
from clustviz.quality.choose_k import Curves
from clustviz.quality.criteria import CALINSKI_HARABASZ, DAVIES_BOULDIN, GAP, Criterion
from clustviz.quality.gap import NO_MEANS
from clustviz.quality.scatter import has_means
from clustviz.scene import scene
from clustviz.scene.run import Run
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.kit.magnify import magnification
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import (
    button,
    check_box,
    column,
    framed,
    label,
    named,
    row,
    scrolling,
    show_lines,
)
from clustviz.ui.pages.cells import offer_cells
from clustviz.ui.pages.quality.curve_chart import CurveChart, count_in_use
from clustviz.ui.pages.quality.long_work import LongWork
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import Workspace

MORE_CRITERIA = Switch(scene.MORE_CRITERIA, msg("More criteria"))
_EXTRA = CALINSKI_HARABASZ, DAVIES_BOULDIN, GAP
_ABOUT_EXTRA = msg("Add Calinski–Harabasz, Davies–Bouldin and the gap statistic.")
_ABOUT_GAP = msg(
    "The gap statistic chooses the first K whose value is at least that of K + 1 minus one "
    "standard error (the error bar)."
)
_MOST_CHARTS = 6
_ROOM_FOR_TWO, _LOWEST_OF_MANY = 360, 84  # pixels
_BEYOND = 2  # how far the sweep goes past the K in use
_FARTHEST_K = 30  # for a K farther from the sweep than this, another begins near it


def _question(run: Run) -> tuple[object, ...]:
    """All that the scores depend on."""
    setup = with_count(run.setup, 1)
    return run.table, setup.algorithm, setup.metric, setup.values


class ChooseKPage(QWidget):
    """Each K is a job of its own, so hiding the page loses at most one."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.charts = [CurveChart(workspace) for _ in range(_MOST_CHARTS)]
        self.curves = Curves()
        self.verdict, self.agreement, self.notes = label(), label(), label(style="note")
        self.extended = named(
            check_box(MORE_CRITERIA.label, partial(workspace.set_switch, MORE_CRITERIA)),
            MORE_CRITERIA.name,
        )
        self.gap = LongWork(
            msg("Calculating the gap statistic…"),
            msg("The gap statistic was cancelled."),
            self._take_gap,
        )
        self._workspace, self._is_extended = workspace, False
        self._gap_asked: Curves | None = None
        self.more = button(msg("Try larger K"), self._extend)
        self._worker = LatestWorker(self)
        self._state = workspace.state
        self._asked: tuple[object, ...] = ()
        self._span, self._placed = range(0), (0, 0)
        self._criteria: list[Criterion] = []
        self._refusal: Message | None = None
        self._grid = QGridLayout()
        self._grid.setSpacing(3)
        for index, chart in enumerate(self.charts):
            self._grid.addWidget(chart, index, 0)
            offer_cells(chart, self._cells)
        content = column(self._grid, self.notes, spacing=3)
        content.setStretch(0, 1)
        footer = self.verdict, self.agreement, self.gap, row(self.extended, None, self.more)
        layout = column(scrolling(framed(content)), *footer, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        workspace.sceneChanged.connect(self._follow_switch)

    def refresh(self, state: PlayerState) -> None:
        if (
            state.run is self._state.run
            and self._asked
            and (self._worker.busy or not self._remaining)
            and self._is_extended == self._workspace.is_on(MORE_CRITERIA)
        ):
            return
        self._state = state
        count, asked = count_in_use(state.run) or self._span.start or 1, _question(state.run)
        far = not self._span.start <= count <= self._span.stop + _FARTHEST_K
        if far or asked != self._asked:
            self._worker.drop()
            first = 1 if count <= _FARTHEST_K else count - K_MAX.default // 2
            self._asked, self._span = asked, range(first, first + K_MAX.default)
            self.curves, self._refusal = Curves(), None
        self._reach(count + _BEYOND)

    def imitate(self, live: "ChooseKPage") -> None:
        """For an export: the same values of K, which need not be tried again."""
        if live._asked == self._asked:
            self._worker.drop()
            self.curves, self._span = live.curves, live._span
            self._carry_on()

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.drop()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._is_extended and self._placed[1] != 1 + self._is_wide:
            self._show()

    @property
    def _is_wide(self) -> bool:
        return self.width() >= theme().pixels(_ROOM_FOR_TWO) * magnification(self)

    @property
    def _remaining(self) -> range:
        stopped = self.curves.ended or self._refusal
        return range(0) if stopped else self._span[len(self.curves.counts) :]

    def _extend(self) -> None:
        self._reach(self._span[-1] + K_MAX.default)

    def _reach(self, last: int) -> None:
        last = min(max(last, self._span[-1]), N_CLUSTERS.high)
        self._span = range(self._span.start, last + 1)
        self._carry_on()

    def _carry_on(self) -> None:
        state = self._state
        # The run on the canvas comes first.
        if self._remaining and (state.frame or state.error):
            arrivals = sweep_of(state.run, self._remaining[:1], self.curves)
            self._worker.request(
                self._remaining[0], partial(next, arrivals), self._arrive, self._refuse
            )
        self._show()

    def _arrive(self, curves: Curves) -> None:
        self.curves = curves
        self._carry_on()

    def _refuse(self, error: InputError) -> None:
        self._refusal = error.message
        self._show()

    def _follow_switch(self) -> None:
        if self.isVisible() and self._asked:
            self._show()
        elif self._workspace.scene.table is not self._state.run.table:  # nobody wants it any more
            self._gap_asked = None
            self.gap.drop()

    def _cells(self) -> Table:
        return self._shown.table(mark="")

    @property
    def _shown(self) -> Curves:
        return self.curves if self._is_extended else self.curves.without(_EXTRA)

    def _take_gap(self, curves: Curves) -> None:
        self.curves = curves
        self._show()

    def _ask_for_gap(self) -> None:
        """Once for each finished sweep, so that it stays cancelled."""
        curves = self.curves
        is_due = self._is_extended and curves.within and not (self._remaining or curves.gap)
        if not is_due:
            self.gap.drop()
        elif curves is not self._gap_asked:
            self.gap.run(partial(with_gap, self._state.run, curves))
        self._gap_asked = curves if is_due else None

    def _show(self) -> None:
        space = self._state.run.space
        possible = space is None or has_means(space)
        self._is_extended = possible and self._workspace.is_on(MORE_CRITERIA)
        self.extended.setEnabled(possible)
        self.extended.setChecked(self._is_extended)
        self.extended.setToolTip(tooltip(_ABOUT_EXTRA if possible else NO_MEANS))
        self._ask_for_gap()
        curves, remaining = self._shown, self._remaining
        span = self._span[: len(curves.counts)] if curves.ended else self._span
        self._show_charts(curves, span)
        status = msg("Trying K = {k}…", k=remaining[0]) if remaining else self._refusal
        verdict, *rest = [status] if status else curves.conclusion
        self.verdict.setText(str(verdict))
        show_lines(self.agreement, rest)
        self.more.setVisible(bool(curves.counts) and not curves.ended)
        self.more.setEnabled(not remaining and span[-1] < N_CLUSTERS.high)
        show_lines(self.notes, [*[_ABOUT_GAP] * bool(curves.gap), *curves.notes])

    def _show_charts(self, curves: Curves, span: range) -> None:
        # Empty charts keep their places, or the page would flicker while a point is dragged.
        basic = [by for by in curves.scores or self._criteria if by not in _EXTRA]
        criteria = [*basic, *_EXTRA] if basic and self._is_extended else basic
        across = 2 if self._is_extended and self._is_wide else 1
        if (len(criteria), across) != self._placed:
            self._place_charts(len(criteria), across)
        self._criteria = criteria
        for index, (chart, criterion) in enumerate(zip_longest(self.charts, criteria)):
            chart.setVisible(criterion is not None)
            if criterion is not None:
                chart.show_curve(
                    curves, criterion, span, self._is_extended or index == len(criteria) - 1
                )
        width = max(chart.y_axis.fixedWidth for chart in self.charts)
        for chart in self.charts:  # so that each K lines up
            chart.y_axis.setWidth(width)

    def _place_charts(self, count: int, across: int) -> None:
        """A last chart without a neighbour takes the whole width."""
        self._placed = count, across
        for index, chart in enumerate(self.charts):
            self._grid.removeWidget(chart)
            chart.setMinimumSize(1, theme().pixels(_LOWEST_OF_MANY) if self._is_extended else 1)
            self._grid.setRowStretch(index, int(index * across < count))
            if index < count:
                line, place = divmod(index, across)
                is_alone = across == 1 or (index == count - 1 and not place)
                self._grid.addWidget(chart, line, place, 1, 1 + is_alone)
