"""The line above the canvas in which starting centres or medoids are typed."""

from typing import Any

from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.parameters import ChoiceOrRows
from clustviz.scene.typed_start import read_start, start_parameter, write_start
from clustviz.ui.kit.typed_text import KEEPS_KEYS
from clustviz.ui.kit.widgets import label, named, row
from clustviz.ui.state.workspace import START, Workspace


def propose_start(workspace: Workspace, start: list[Any]) -> None:
    """With no points, the algorithm chooses its own start again."""
    if parameter := start_parameter(workspace.scene.setup):
        settings: dict[str, Any] = {parameter.name: start or None}
        has_medoids = isinstance(parameter, ChoiceOrRows) and bool(start)  # shown one step later
        workspace.change(at=START + 1 if has_medoids else START, **settings)


class StartBar(QFrame):
    def __init__(self, workspace: Workspace, area: QWidget) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace, self._area = workspace, area
        self._title, self.line = label(wrap=False), named(QLineEdit(), "typed_start")
        self.line.setProperty(KEEPS_KEYS, True)
        self.line.editingFinished.connect(self._commit)
        self.setLayout(row(self._title, self.line, margin=5))
        workspace.sceneChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        scene = self._workspace.scene
        title, hint = msg("Starting centres"), msg("Click, or type: A, D or (2, 10), (5, 8)")
        if isinstance(start_parameter(scene.setup), ChoiceOrRows):
            title, hint = msg("Starting medoids"), msg("Click points, or type their names: A, D")
        self._title.setText(str(title))
        self.line.setAccessibleName(str(title))
        self.line.setPlaceholderText(str(hint))
        self.line.setText(write_start(scene.table, scene.setup))

    def _commit(self) -> None:
        """Text that is refused stays in the line, to be corrected."""
        workspace, space = self._workspace, self._workspace.state.run.space
        if self.line.isModified() and space is not None:
            self.line.setModified(False)
            try:
                start = read_start(self.line.text(), space.prepared, workspace.scene.setup)
            except InputError as error:
                workspace.refused.emit(error)
            else:
                propose_start(workspace, start)
                if self.line.hasFocus():
                    self._area.setFocus()  # so that the keys drive the run again
