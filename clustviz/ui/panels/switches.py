"""The choice of what is drawn on the canvas."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QWidget

from clustviz.core.messages import Message, msg
from clustviz.scene.document import is_drawing
from clustviz.scene.projection import Projection
from clustviz.ui.canvas.layers.biplot import BIPLOT, can_have_biplot
from clustviz.ui.canvas.layers.colouring import CLASSES, classes_switch, colour_column
from clustviz.ui.canvas.layers.grid import GRID, can_have_grid
from clustviz.ui.canvas.layers.names import NAMES, has_room_for_names
from clustviz.ui.canvas.motion import is_motion_on, toggle_motion
from clustviz.ui.canvas.registry import overlay_for
from clustviz.ui.kit.text import shortened, tooltip
from clustviz.ui.kit.widgets import action, check_box, clear, column, combo_box, label, named, row
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import Workspace

_ONLY_IN_A_PLANE = msg(
    "This would mislead with more than two features. Choose two columns to see it."
)
_NO_EVEN_STEPS = msg("A grid needs axes with even steps. Remove the transform to see it.")
_ONLY_FLAT = msg("A grid needs a flat picture. Leave 3D to see it.")
_ONLY_ON_COMPONENTS = msg("Put principal components on the axes to see it.")
_ONLY_ROWS = msg("Each point is a column now. Cluster the rows to colour them by a column.")


class SwitchPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._boxes: dict[Switch, QCheckBox] = {}
        self._list = column(spacing=5)
        self._heading = label(msg("Show"), "heading")
        self._colour = ColourChooser(workspace)
        self.setLayout(column(self._heading, self._list, self._colour))
        workspace.sceneChanged.connect(self._refresh)
        workspace.frameChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._workspace.state
        projection = state.projection
        if state.frame is None and state.error is None and self._boxes:
            return  # no flicker while a run computes
        switches = list(overlay_for(state).switches)
        if projection and can_have_biplot(projection) and state.run.setup.algorithm.finds_clusters:
            switches.append(BIPLOT)
        if projection and has_room_for_names(projection):
            switches.append(NAMES)
        if NAMES in switches or self._workspace.is_on(GRID):  # few points, to be counted by hand
            switches.append(GRID)
        if state.run.table.classes:
            switches.append(classes_switch(overlay_for(state)))
        if switches != list(self._boxes):
            clear(self._list)
            self._boxes = {s: check_box(s.label, partial(self._switch, s)) for s in switches}
            for switch, box in self._boxes.items():
                box.setObjectName(switch.name)
                self._list.addWidget(box)
        self._colour.refresh()
        self._heading.setVisible(bool(switches) or not self._colour.isHidden())
        for switch, box in self._boxes.items():
            refusal = _why_not(switch, projection)
            replaced = switch.name == CLASSES.name and self._workspace.scene.colour_by is not None
            box.setEnabled(refusal is None)
            box.setChecked(not (refusal or replaced) and self._workspace.is_on(switch))
            box.setToolTip(tooltip(refusal or ""))

    def _switch(self, switch: Switch, on: bool) -> None:
        scene = self._workspace.scene.switched(switch.name, on)
        self._workspace.propose(
            replace(scene, colour_by=None) if switch.name == CLASSES.name else scene
        )


def _why_not(switch: Switch, projection: Projection | None) -> Message | None:
    if switch.planar and not (projection and projection.is_whole):
        return _ONLY_IN_A_PLANE
    if switch.name == BIPLOT.name and not (projection and can_have_biplot(projection)):
        return _ONLY_ON_COMPONENTS
    if switch is GRID and projection and projection.box:
        return _ONLY_FLAT
    if switch is GRID and projection and not can_have_grid(projection):
        return _NO_EVEN_STEPS
    return None


class ColourChooser(QWidget):
    """Offered for a loaded table. A drawing has no columns but its axes."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._names: list[str] = []
        self.box = named(combo_box(msg("Colour by")), "colour_by")
        self.box.activated.connect(self._choose)
        self.setLayout(row(label(msg("Colour by"), wrap=False), self.box))

    def refresh(self) -> None:
        workspace = self._workspace
        scene, state = workspace.scene, workspace.state
        if (names := [each.name for each in scene.table.columns]) != self._names:
            self._names = names
            self.box.clear()
            self.box.addItems(["", *map(shortened, names)])
        own = msg("Cluster") if scene.setup.algorithm.finds_clusters else msg("No column")
        self.box.setItemText(0, str(own))
        by_rows = not scene.setup.by_columns
        chosen = colour_column(workspace, scene.table, overlay_for(state)) if by_rows else None
        self.box.setCurrentIndex(names.index(chosen.name) + 1 if chosen else 0)
        self.setHidden(is_drawing(scene.table) and scene.colour_by is None)
        self.setEnabled(by_rows)
        self.setToolTip("" if by_rows else tooltip(_ONLY_ROWS))

    def _choose(self, index: int) -> None:
        scene, name = self._workspace.scene, self._names[index - 1] if index else None
        is_classes = bool(scene.table.classes and scene.table.classes.name == name)
        scene = scene.switched(CLASSES.name, is_classes)
        self._workspace.propose(replace(scene, colour_by=None if is_classes else name))


class DrawingActions(QObject):
    """The View menu's commands for the grid and for motion."""

    def __init__(self, owner: QWidget, workspace: Workspace) -> None:
        super().__init__(owner)
        self._workspace = workspace
        self._grid = action(
            owner, GRID.label, self._toggle_grid, "Shift+G", name="show_grid", checked=False
        )
        motion = action(
            owner, msg("Smooth motion"), toggle_motion, name="motion", checked=is_motion_on()
        )
        self.actions = [self._grid, motion]
        workspace.sceneChanged.connect(self._refresh)
        workspace.frameChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        refusal = _why_not(GRID, self._workspace.state.projection)
        self._grid.setChecked(self._workspace.is_on(GRID))
        self._grid.setEnabled(refusal is None)
        self._grid.setToolTip(tooltip(refusal or ""))

    def _toggle_grid(self) -> None:
        workspace = self._workspace
        workspace.propose(workspace.scene.switched(GRID.name, not workspace.is_on(GRID)))
