"""The middle of the window: the tools, one canvas for each pane, and the banner."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from clustviz.core.messages import msg
from clustviz.scene.document import is_drawing
from clustviz.ui.canvas.axes_chooser import AxesChooser
from clustviz.ui.canvas.canvas import Canvas
from clustviz.ui.canvas.registry import TOOLS
from clustviz.ui.canvas.toolbar import Toolbar
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, button, button_for, column, framed, icon, label, row
from clustviz.ui.panels.banner import Banner
from clustviz.ui.panels.toast import Toast
from clustviz.ui.panels.view_buttons import ViewButtons
from clustviz.ui.state.workspace import Workspace

_ZOOM_STEP = 1.4
_SHORT = 330  # pixels: in less height, the choice of axes would leave too little for the points


class CanvasArea(QFrame):
    def __init__(self, workspace: Workspace, buttons: ViewButtons) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace = workspace
        self.canvases: list[Canvas] = []
        self._panes = framed(row(spacing=0))
        self._toolbar, self.axes = Toolbar(workspace), AxesChooser(workspace)
        self.agreement = label(style="note")
        self.agreement.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.to_difference = button(msg("Show that step"), self._show_difference)
        verdict = row(self.agreement, self.to_difference)
        verdict.setStretch(0, 1)
        self.buttons = buttons
        fit = action(
            self,
            msg("Fit the view"),
            workspace.fit,
            "F",
            name="fit",
            picture="fit-to-screen-outline",
        )
        self.view_actions = [
            action(self, msg("Zoom in"), lambda: self.canvas.zoom(_ZOOM_STEP), "+", "="),
            action(self, msg("Zoom out"), lambda: self.canvas.zoom(1 / _ZOOM_STEP), "-"),
            fit,
        ]
        self.unlock = action(
            self,
            msg("Allow dragging points"),
            workspace.toggle_points_lock,
            name="unlock",
            checked=False,
        )
        self._lock_icons = {True: icon("lock-outline"), False: icon("lock-open-variant-outline")}
        self._lock_button = button_for(self.unlock, text=False)
        top = row(self._toolbar, self._lock_button, button_for(fit, text=False), buttons, spacing=0)
        self.bars = {tool.name: bar for tool in TOOLS if (bar := tool.bar(workspace, self))}
        bars = self.bars.values()
        layout = column(top, *bars, self._panes, verdict, self.axes, spacing=4, margin=6)
        layout.setStretchFactor(self._panes, 1)
        self.setLayout(layout)
        self.banner = Banner(workspace, self._panes)
        self.toast = Toast(workspace, self._panes)
        for signal in (workspace.sceneChanged, workspace.toolChanged, workspace.comparison.changed):
            signal.connect(self._refresh)
        workspace.toolChanged.connect(self._take_keys)
        self._refresh()

    @property
    def canvas(self) -> Canvas:
        return self.canvases[self._workspace.scene.active]

    def float_notices_over(self, view: QWidget | None) -> None:
        """Problems show over the main view, which is the canvas unless another is given."""
        view = view or self._panes
        view.installEventFilter(self)
        for notice in (self.banner, self.toast):
            hidden = notice.isHidden()
            notice.setParent(view)
            notice.setHidden(hidden)
        self.banner.place()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_axes()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.banner.place()
        return False

    def _refresh(self) -> None:
        self._match_panes()
        self._toolbar.refresh(self.canvas)
        self._offer_axes()
        self._show_lock()
        for name, bar in self.bars.items():
            bar.setVisible(name == self.canvas.tool.name)
        verdict = self._workspace.comparison.verdict
        self.agreement.setVisible(len(self.canvases) > 1)
        self.agreement.setText(str(verdict.sentence) if verdict else " ")
        self.to_difference.setVisible(bool(verdict and verdict.difference))

    def _offer_axes(self) -> None:
        is_cramped = self._workspace.layout.favours_page and self.height() < theme().pixels(_SHORT)
        self.axes.refresh(None if is_cramped else self.canvas.context)

    def _show_difference(self) -> None:
        workspace = self._workspace
        if (verdict := workspace.comparison.verdict) and verdict.difference:
            workspace.pause()
            for player, frame in zip(workspace.players, verdict.difference.frames, strict=True):
                player.seek(frame)
            points = workspace.state.run.prepare().prepared.points_of(verdict.difference.rows)
            workspace.selection.set_points(workspace.state, points)

    def _show_lock(self) -> None:
        locked, loaded = self._workspace.points_locked, not is_drawing(self._workspace.scene.table)
        self.unlock.setChecked(not locked)
        self.unlock.setEnabled(loaded)
        self.unlock.setIcon(self._lock_icons[locked])
        self._lock_button.setVisible(loaded)

    def _take_keys(self) -> None:
        """The keys of a tool's bar work only while the focus is in this area."""
        if self.canvas.tool.name in self.bars:
            self.canvas.setFocus()

    def _match_panes(self) -> None:
        players, layout = self._workspace.players, self._panes.layout()
        assert layout is not None
        while len(self.canvases) < len(players):
            pane = len(self.canvases)
            self.canvases.append(Canvas(self._workspace, pane))
            any_size = QSizePolicy.Policy.Ignored  # so that two panes are always equally wide
            self.canvases[pane].setSizePolicy(any_size, any_size)
            layout.addWidget(self.canvases[pane])
            players[pane].frameChanged.connect(self._refresh)  # after the canvas has the frame
        while len(self.canvases) > len(players):
            gone = self.canvases.pop()
            gone.hide()
            gone.deleteLater()
