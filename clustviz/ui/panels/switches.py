"""The choice of what is drawn on the canvas."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from clustviz.core.messages import msg
from clustviz.ui.canvas.annotations import classes_switch
from clustviz.ui.canvas.canvas import overlay_for
from clustviz.ui.canvas.names import NAMES, has_room_for_names
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.widgets import check_box, clear, column, label
from clustviz.ui.state.workspace import Switch, Workspace

_ONLY_IN_A_PLANE = msg(
    "This would mislead with more than two features. Choose two columns to see it."
)


class SwitchPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._boxes: dict[Switch, QCheckBox] = {}
        self._list = column(spacing=5)
        self._heading = label(msg("Show"), "heading")
        self.setLayout(column(self._heading, self._list))
        workspace.sceneChanged.connect(self._refresh)
        workspace.frameChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._workspace.state
        projection = state.projection
        if state.frame is None and state.error is None and self._boxes:
            return  # no flicker while a run computes
        switches = list(overlay_for(state).switches)
        if projection and has_room_for_names(projection):
            switches.append(NAMES)
        if state.run.table.classes:
            switches.append(classes_switch(overlay_for(state)))
        if switches != list(self._boxes):
            clear(self._list)
            self._boxes = {s: check_box(s.label, partial(self._switch, s)) for s in switches}
            for switch, box in self._boxes.items():
                box.setObjectName(switch.name)
                self._list.addWidget(box)
        self._heading.setVisible(bool(switches))
        for switch, box in self._boxes.items():
            possible = not switch.planar or bool(projection and projection.is_whole)
            box.setEnabled(possible)
            box.setChecked(possible and self._workspace.is_on(switch))
            box.setToolTip("" if possible else tooltip(_ONLY_IN_A_PLANE))

    def _switch(self, switch: Switch, on: bool) -> None:
        self._workspace.propose(self._workspace.scene.switched(switch.name, on))
