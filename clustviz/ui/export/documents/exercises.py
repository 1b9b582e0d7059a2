"""Choosing a set of exercises."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFileDialog, QWidget

from clustviz.core.messages import msg
from clustviz.core.parameters import SEED
from clustviz.handouts.exercises.kind import Kind
from clustviz.handouts.exercises.variants import COUNT, KINDS, TOPIC
from clustviz.ui.files.recent import last_folder, remember_folder
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.widgets import column, label

_SETTINGS = TOPIC, COUNT, SEED


class ExercisesDialog(Dialog):
    """`make` is given the kind, a new folder, the number of variants and the seed."""

    def __init__(
        self, window: QWidget, topic: str, make: Callable[[Kind, Path, int, int], object]
    ) -> None:
        super().__init__(window, msg("Make exercises"), 380)
        self._make = make
        self._values: dict[str, Any] = {each.name: each.default for each in _SETTINGS}
        self.form = Form(self._edit)
        self._edit(TOPIC.name, topic, None)
        about = msg(
            "Every student gets different points and an equally hard question. The question "
            "sheets, the worked answers and the data go in a new folder."
        )
        self.go = push_button(msg("Choose where…"), self._accept, primary=True)
        parts = self.form, label(about, "note"), self.cancel_or(self.go)
        self.setLayout(column(*parts, spacing=12, margin=16))
        self.form.fields[TOPIC.name].setFocus()

    def _edit(self, name: str, value: Any, gesture: Hashable) -> None:
        self._values[name] = value
        self.form.show_values(_SETTINGS, self._values)

    def _accept(self) -> None:
        topic, count, seed = (self._values[each.name] for each in _SETTINGS)
        chosen = QFileDialog.getExistingDirectory(self, self.windowTitle(), str(last_folder()))
        if chosen:
            folder = _unused_folder(Path(chosen), f"exercises-{topic}")
            remember_folder(folder)
            self.accept()
            self._make(KINDS[topic], folder, count, seed)


def _unused_folder(parent: Path, name: str) -> Path:
    folder, number = parent / name, 1
    while folder.exists():
        number += 1
        folder = parent / f"{name}-{number}"
    return folder
