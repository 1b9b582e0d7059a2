"""Reset, Back, Step, Auto and Finish, with the scrub bar and the speed."""

from functools import partial

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

from clustviz.core.messages import Message, msg, number
from clustviz.playback.player import Player
from clustviz.ui.kit.fields import SLIDER_HANDLE, Slider
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import (
    action,
    button_for,
    check_box,
    column,
    combo_box,
    framed,
    icon,
    label,
    row,
)
from clustviz.ui.state.workspace import END, START, Workspace

_SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_ROOM_FOR_NAMES = 1060  # pixels: in less width, only Step keeps its name


class Scrubber(Slider):
    """It can mark one step: the first at which the two panes differ."""

    marked: int | None = None

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.marked is not None and self.maximum():
            handle = theme().pixels(SLIDER_HANDLE)
            x = handle / 2 + (self.width() - handle) * self.marked / self.maximum()
            with QPainter(self) as painter:
                painter.fillRect(QRectF(x - 1.5, 0, 3, self.height()), QColor(theme().red))


class Transport(QFrame):
    """It moves every pane at once."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace = workspace
        self._icons = {True: icon("pause"), False: icon("play")}
        reset = action(
            self,
            msg("Reset"),
            partial(self._seek, START),
            "Home",
            name="reset",
            picture="skip-backward",
        )
        back = action(
            self,
            msg("Back"),
            partial(workspace.step, -1),
            "Left",
            "PgUp",
            name="back",
            picture="step-backward",
        )
        step = action(self, msg("Step"), partial(workspace.step, 1), "Right", "PgDown", name="step")
        auto = action(self, msg("Auto"), self._toggle_auto, "Space", name="auto", checked=False)
        finish = action(
            self,
            msg("Finish"),
            partial(self._seek, END),
            "End",
            name="finish",
            picture="skip-forward",
        )
        action(self, msg("Smallest step"), partial(workspace.step, 1, fine=True), "Shift+Right")
        action(
            self, msg("Smallest step back"), partial(workspace.step, -1, fine=True), "Shift+Left"
        )
        self._stop = action(self, msg("Stop"), self._stop_computing, name="stop", picture="stop")
        step.setIcon(icon("step-forward", "white"))
        for item in (step, auto):  # their text follows the run; the sheet of keys needs a fixed one
            item.setData(item.iconText())
        self._reset, self._back, self._next, self._finish = reset, back, step, finish
        self._auto = auto

        step_button, auto_button = button_for(step, "primary"), button_for(auto)
        step_button.setMinimumWidth(theme().pixels(250))  # so that its neighbours stay put
        self.fine = check_box("", self._set_fine)
        self.scrubber = Scrubber(msg("Position in the run"))
        self.scrubber.valueChanged.connect(self._scrub)
        self._progress = QProgressBar(textVisible=False, maximum=1000)
        track = framed(column(self.scrubber, self._progress, spacing=0))
        self._stop_button = button_for(self._stop)
        self.counter = label(wrap=False)
        self.counter.setMinimumWidth(theme().pixels(56))
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.speed = combo_box(msg("Speed"))
        self.speed.addItems([str(msg("Speed {factor}×", factor=speed)) for speed in _SPEEDS])
        self.speed.setFixedWidth(theme().pixels(118))
        self.speed.setCurrentIndex(_SPEEDS.index(workspace.player.speed))
        self.speed.activated.connect(self._set_speed)

        buttons = button_for(reset), button_for(back), step_button, auto_button, button_for(finish)
        layout = row(
            *buttons,
            track,
            self.counter,
            self._stop_button,
            self.fine,
            self.speed,
            spacing=8,
            margin=6,
        )
        layout.setStretchFactor(track, 1)
        self.setLayout(layout)
        self._auto_button = auto_button
        self._named = [each for each in (*buttons, self._stop_button) if each is not step_button]
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        workspace.frameChanged.connect(self._refresh)
        workspace.playerChanged.connect(self._refresh)
        workspace.comparison.changed.connect(self._refresh)
        workspace.progressed.connect(self._show_progress)
        self._refresh()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        has_room, styles = self.width() >= theme().pixels(_ROOM_FOR_NAMES), Qt.ToolButtonStyle
        style = styles.ToolButtonTextBesideIcon if has_room else styles.ToolButtonIconOnly
        for each in self._named:
            each.setToolButtonStyle(style)
        self._auto_button.setMinimumWidth(theme().pixels(84) if has_room else 0)

    def lend_page_keys(self, lent: bool) -> None:
        """During a lesson, a clicker's two keys belong to the lesson."""
        keys = {self._back: ["Left", "PgUp"], self._next: ["Right", "PgDown"]}
        for item, (arrow, page) in keys.items():
            item.setShortcuts([QKeySequence(key) for key in ([arrow] if lent else [arrow, page])])

    def _refresh(self) -> None:
        players, player = self._workspace.players, self._workspace.player
        waiting = any(p.busy for p in players)
        playable = [p.state for p in players if p.state.frame]
        for item in (self._reset, self._back):
            item.setEnabled(any(state.index for state in playable))
        for item in (self._next, self._finish):
            item.setEnabled(waiting or not all(state.is_last for state in playable))
        self._next.setText(caption(_name_of_step(player)))
        playing = any(p.playing for p in players)
        self._auto.setEnabled(waiting or bool(playable))
        self._auto.setChecked(playing)
        self._auto.setText(caption(msg("Pause") if playing else msg("Auto")))
        self._auto.setIcon(self._icons[playing])

        steps = len(player.step_ends) - 1
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(0, steps)
            self.scrubber.setValue(player.position)
        self.scrubber.setEnabled(steps > 0)
        self._mark_difference()
        self._show_computing()
        more = "…" if player.state.is_partial else ""
        self.counter.setText(f"{number(player.position)} / {number(steps)}{more}" if steps else "")
        fine_steps = player.state.run.setup.algorithm.fine_steps
        self.fine.setVisible(fine_steps is not None)
        self.fine.setText(caption(fine_steps or ""))
        self.fine.setChecked(player.fine)

    def _mark_difference(self) -> None:
        workspace, marked = self._workspace, None
        if (verdict := workspace.comparison.verdict) and verdict.difference:
            frame = verdict.difference.frames[workspace.scene.active]
            marked = int(workspace.player.step_ends.searchsorted(frame))
        self.scrubber.marked = marked
        self.scrubber.update()

    def _show_progress(self, share: float) -> None:
        self._progress.setValue(round(1000 * share))
        self._show_computing()

    def _show_computing(self) -> None:
        """A quick run changes nothing here, so that the bar does not flicker."""
        slow = any(player.is_slow for player in self._workspace.players)
        self._stop.setEnabled(slow)
        self._stop_button.setVisible(slow)
        self._progress.setVisible(slow and self._progress.value() > 0)

    def _stop_computing(self) -> None:
        for player in self._workspace.players:
            player.stop()

    def _seek(self, index: int) -> None:
        self._workspace.pause()
        for player in self._workspace.players:
            player.seek(index)

    def _scrub(self, position: int) -> None:
        share = position / self.scrubber.maximum()
        self._workspace.pause()
        for player in self._workspace.players:
            player.go_to(round(share * (len(player.step_ends) - 1)))

    def _toggle_auto(self) -> None:
        players = self._workspace.players
        playing = not any(player.playing for player in players)
        unfinished = [player for player in players if not player.state.is_last]
        for player in unfinished or players:
            player.set_playing(playing)

    def _set_fine(self, fine: bool) -> None:
        self._workspace.player.set_fine(fine)

    def _set_speed(self, index: int) -> None:
        for player in self._workspace.players:
            player.speed = _SPEEDS[index]


def _name_of_step(player: Player) -> Message:
    match list(dict.fromkeys(phase.action for phase in player.coming())):
        case [only]:
            return msg("Step: {action}", action=only)
        case [first, second]:
            return msg("Step: {first} and {second}", first=first, second=second)
    state = player.state
    return msg("Finished") if state.is_last and not state.error else msg("Step")
