"""The canvas, the page, the explanation and the lesson's text, arranged as the layout says."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from clustviz.core.messages import msg
from clustviz.scene.snapshot import Layout
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, column, framed
from clustviz.ui.lessons.bar import LessonBar
from clustviz.ui.lessons.course import Course
from clustviz.ui.pages.page import Tab
from clustviz.ui.panels.canvas_area import CanvasArea
from clustviz.ui.panels.chart_tabs import ChartTabs
from clustviz.ui.panels.explanation import Explanation
from clustviz.ui.panels.settings_strip import SettingsStrip
from clustviz.ui.panels.view_buttons import ViewButtons, layout_actions
from clustviz.ui.state.workspace import Workspace

_GAP = 8
_MAIN_SHARE, _LARGER_SHARE = 0.62, 0.7  # of the width; the larger is for a lesson or two canvases
_SMALLER_SHARE = 0.55  # of a narrow stage, or the page would have too little
_NARROW, _SHORT = 850, 520  # pixels
_SECOND_SHARE = 0.62  # of the side's height, above the whole explanation


class Stage(QSplitter):
    """The main view is on the left. Unless it fills the window, everything else is on the right."""

    sidebarWanted = Signal(bool)

    def __init__(self, workspace: Workspace, course: Course, presenting: bool) -> None:
        super().__init__(Qt.Orientation.Horizontal, handleWidth=_GAP, childrenCollapsible=False)
        self._workspace, self._course = workspace, course
        self._presenting = presenting
        self.wants_sidebar = True
        self._had_room: bool | None = None
        self.all_settings = action(
            self,
            msg("All settings"),
            self._arrange,
            "Ctrl+,",
            name="all_settings",
            picture="tune-variant",
            checked=True,
        )
        self.all_settings.setIconVisibleInMenu(False)
        self.settings = SettingsStrip(workspace, self.all_settings)
        actions = self.layout_actions = layout_actions(self, workspace)
        self.canvas_area = CanvasArea(workspace, ViewButtons(actions[Layout.CANVAS]))
        page_buttons = ViewButtons(actions[Layout.SWAPPED], actions[Layout.PAGE])
        self.chart_tabs = ChartTabs(workspace, page_buttons)
        self.explanation, self.lesson_bar = Explanation(workspace), LessonBar(course, workspace)
        self._lower_side = QSplitter(
            Qt.Orientation.Vertical, handleWidth=_GAP, childrenCollapsible=False
        )
        self._main, self._side = (
            column(self.settings, spacing=4),
            column(self._lower_side, spacing=_GAP),
        )
        self._side.setStretch(0, 1)
        for part in (self._main, self._side):
            self.addWidget(framed(part))
        self._placed: Layout | None = None
        self._main_share = 0.0
        self._was_brief: bool | None = None
        self._is_page_named = False  # by the lesson's stop, or since then by the user
        for signal in (
            workspace.layoutChanged,
            workspace.sceneChanged,
            self.chart_tabs.pageChanged,
        ):
            signal.connect(self._arrange)
        workspace.frameChanged.connect(self._fit_explanation)
        workspace.pageWanted.connect(self._prefer_page)
        course.changed.connect(self._follow_course)
        self._follow_course()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width(self._workspace.layout)
        self._fit_explanation()

    def _arrange(self) -> None:
        layout = self._workspace.layout
        if layout is not self._placed:
            self._place(layout)
        self._share_width(layout)
        self._fit_explanation()
        self._offer_settings(layout)
        for each, item in self.layout_actions.items():
            item.setChecked(each is layout)

    def _place(self, layout: Layout) -> None:
        self._placed, self._was_brief = layout, None
        main: QWidget = self.chart_tabs if layout.favours_page else self.canvas_area
        second = self.canvas_area if layout.favours_page else self.chart_tabs
        self._lower_side.insertWidget(0, second)
        self._main.addWidget(main, 1)
        if layout.is_filled:
            self._main.insertWidget(1, self.lesson_bar)
            self._main.addWidget(self.explanation)
        else:
            self._side.insertWidget(0, self.lesson_bar)
            self._lower_side.addWidget(self.explanation)
        main.show()
        second.show()
        self.lesson_bar.setVisible(self._course.lesson is not None)
        if side := self.widget(1):
            side.setHidden(layout.is_filled)
        self.canvas_area.float_notices_over(self.chart_tabs if layout.favours_page else None)
        (self.chart_tabs if layout is Layout.PAGE else self.canvas_area.canvas).setFocus()

    def _share_width(self, layout: Layout) -> None:
        is_comparing = len(self._workspace.scene.panes) > 1 and not layout.favours_page
        share = _SMALLER_SHARE if self.width() < theme().pixels(_NARROW) else _MAIN_SHARE
        if self._course.lesson or is_comparing:
            share = _LARGER_SHARE
        if share != self._main_share:  # or else the user's own drag stays
            self._main_share = share
            _divide(self, share)

    def _offer_settings(self, layout: Layout) -> None:
        """In a lesson or a presentation, a strip of the main settings replaces the sidebar."""
        stop = self._course.stop
        is_teaching = self._presenting or stop is not None
        has_room = not (is_teaching or layout.is_filled)
        if has_room != self._had_room:  # or else the user's own choice stays
            self._had_room = has_room
            self.all_settings.setChecked(has_room)
        self.wants_sidebar = self.all_settings.isChecked()
        self.settings.keep_in_reach(stop.controls if stop else ())
        self.settings.setHidden(not is_teaching)
        self.sidebarWanted.emit(self.wants_sidebar)

    def _prefer_page(self) -> None:
        self._is_page_named = True
        self._fit_explanation()

    def _follow_course(self) -> None:
        stop = self._course.stop
        self._is_page_named = stop is not None and stop.place.page is not None
        self._arrange()

    def _fit_explanation(self) -> None:
        """The explanation is about the step, so it is hidden beside pages that are not.

        Below a lesson's text on a short screen, there is room for only one of the two.
        """
        layout, in_a_lesson = self._workspace.layout, self._course.lesson is not None
        tab = Tab.STEPS if layout is Layout.CANVAS else self.chart_tabs.tab
        page, is_short = self.chart_tabs.page, self.height() < theme().pixels(_SHORT)
        is_wanted = tab is Tab.STEPS or (tab is Tab.QUALITY and not is_short)
        is_alone = False
        if in_a_lesson and is_short:
            is_stepping = tab is Tab.STEPS and not self._workspace.player.is_at_end
            is_alone = is_stepping and layout is Layout.USUAL and not self._is_page_named
            is_wanted = is_alone or (is_stepping and layout.is_filled)
        self.explanation.setHidden(not is_wanted)
        self.chart_tabs.set_folded(is_alone)
        needs_room = tab is not Tab.STEPS or (page is not None and page.needs_height)
        brief = (needs_room or layout.is_filled or in_a_lesson) and not is_alone
        self.explanation.set_brief(brief, lines=2 if layout.is_filled or is_short else 3)
        if brief != self._was_brief:
            self._was_brief = brief
            _divide(self._lower_side, 1 - _SECOND_SHARE / 4 if brief else _SECOND_SHARE)


def _divide(splitter: QSplitter, share: float) -> None:
    """Sizes that add up to more than the room are taken as proportions."""
    splitter.setSizes([round(10_000 * share), round(10_000 * (1 - share))])
