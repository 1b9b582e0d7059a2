"""The choice of picture under the canvas: flat, 3D or t-SNE, and what is on each axis."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from clustviz.algorithms.tsne.probabilities import MOST_POINTS
from clustviz.core.messages import Message, msg
from clustviz.distance.measures import Domain
from clustviz.scene.projection import TSNE, AxesChoice, Projection
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.widgets import action, combo_box, forbid_item, label, named, row
from clustviz.ui.state.workspace import Workspace

_OWN_AXES = msg("This step has axes of its own. Go back to the first step to choose columns.")
_IN_2D, _IN_3D, _BY_TSNE = range(3)
_MOST_COMPONENTS = 100
_KEY_TURN = 10  # degrees


class AxesChooser(QWidget):
    """Shown when two axes cannot hold the whole data."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: Projection | None = None
        self._columns: list[str | int] = []
        self._components: list[str | int] = []
        self.kind = named(combo_box(msg("Kind of picture")), "picture")
        self.kind.addItems([str(msg("2D")), str(msg("3D")), str(msg("t-SNE"))])
        self.kind.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.kind.setMinimumContentsLength(3)
        self.kind.activated.connect(self._choose_kind)
        names = msg("Horizontal axis"), msg("Vertical axis"), msg("Depth axis")
        self.boxes = [combo_box(name) for name in names]
        self._letters = [label(letter, "note", wrap=False) for letter in "xyz"]
        layout = row(self.kind)
        for axis, (letter, box) in enumerate(zip(self._letters, self.boxes, strict=True)):
            box.setMinimumContentsLength(2)
            box.activated.connect(partial(self._choose_axis, axis))
            layout.addWidget(letter)
            layout.addWidget(box, 1)
        layout.addStretch()
        self.setLayout(layout)
        self.turns = [
            action(self, text, partial(self._turn, around, above), key)
            for text, key, around, above in (
                (msg("Turn left"), "Ctrl+Left", 1, 0),
                (msg("Turn right"), "Ctrl+Right", -1, 0),
                (msg("Turn up"), "Ctrl+Up", 0, -1),
                (msg("Turn down"), "Ctrl+Down", 0, 1),
            )
        ]

    def refresh(self, context: DrawContext | None) -> None:
        shown = self._shown = context.unmoved if context else None
        if context is None or shown is None:
            self.hide()
            return
        prepared = shown.space.prepared
        self.setVisible(len(prepared.names) > 2 or shown.basis is None or shown.is_on_components)
        self.setEnabled(context.plane is None)
        self.setToolTip(tooltip(_OWN_AXES) if context.plane else "")
        axes = shown.axes if isinstance(shown.axes, tuple) else ()
        self.kind.setCurrentIndex(_BY_TSNE if shown.axes == TSNE else int(len(axes) == 3))
        forbid_item(self.kind, _IN_3D, _why_not_3d(shown))
        forbid_item(self.kind, _BY_TSNE, _why_not_tsne(context))
        count = min(*prepared.points.shape, _MOST_COMPONENTS)
        if count < len(axes) and not shown.is_on_components:  # too few rows to fill every axis
            count = 0
        if axes and (prepared.names != self._columns or count != len(self._components)):
            self._offer(prepared.names, count)
        for axis, (letter, box) in enumerate(zip(self._letters, self.boxes, strict=True)):
            letter.setVisible(axis < len(axes))
            box.setVisible(axis < len(axes))
            if axis < len(axes) and axes[axis] in self._choices:
                box.setCurrentIndex(self._choices.index(axes[axis]))
        for turn in self.turns:
            turn.setEnabled(shown.box is not None)

    @property
    def _choices(self) -> list[str | int]:
        return self._columns + self._components

    def _offer(self, columns: list[str], components: int) -> None:
        self._columns, self._components = list(columns), list(range(1, components + 1))
        for box in self.boxes:
            box.clear()
            box.addItems([*columns, *(f"PC{number}" for number in self._components)])

    def _choose_kind(self, kind: int) -> None:
        axes = self._shown.axes if self._shown else None
        if kind == _BY_TSNE:
            self._propose(TSNE)
        elif isinstance(axes, tuple):
            self._propose(self._filled(list(axes), 2 + kind))
        else:
            self._propose((1, 2, 3) if kind == _IN_3D else (1, 2))

    def _choose_axis(self, axis: int, index: int) -> None:
        """The axes are all columns or all components, since only those are at right angles."""
        assert self._shown and isinstance(self._shown.axes, tuple)
        chosen, axes = self._choices[index], list(self._shown.axes)
        if type(chosen) is not type(axes[0]):
            axes = list(self._filled([chosen], len(axes)))
        if chosen in axes:
            axes[axes.index(chosen)] = axes[axis]
        axes[axis] = chosen
        self._propose(tuple(axes))

    def _filled(self, axes: list[str | int], count: int) -> tuple[str | int, ...]:
        """These axes, and then the first others of their kind."""
        others = self._components if isinstance(axes[0], int) else self._columns
        return tuple(dict.fromkeys([*axes, *others[: count + 1]]))[:count]

    def _propose(self, axes: AxesChoice) -> None:
        self._workspace.propose(replace(self._workspace.scene, axes=axes))

    def _turn(self, around: int, above: int) -> None:
        angles = self._workspace.angles
        self._workspace.turn_to(angles.turned(around * _KEY_TURN, above * _KEY_TURN))


def _why_not_3d(shown: Projection) -> Message | None:
    space = shown.space
    if space.measure.domain is Domain.NUMBERS and min(space.prepared.points.shape) >= 3:
        return None
    return msg("3D needs at least three points, three columns and a distance between numbers.")


def _why_not_tsne(context: DrawContext) -> Message | None:
    if not context.state.run.setup.algorithm.finds_clusters:
        return msg("This method draws its own picture. Choose a clustering method first.")
    if not 2 <= len(context.labels) <= MOST_POINTS:
        return msg(
            "t-SNE needs between 2 and {n} points. If there are more, take a sample of the rows.",
            n=MOST_POINTS,
        )
    return None
