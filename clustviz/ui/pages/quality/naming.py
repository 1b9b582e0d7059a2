"""The dialog in which the user names the clusters."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg, plural
from clustviz.core.timeline import cluster_name
from clustviz.playback.worker import Worker
from clustviz.quality.profiles import Profiles, profiles
from clustviz.scene.cluster_names import LONGEST_NAME
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import column, framed, label, scrolling
from clustviz.ui.pages.quality.cluster_table import clusters_omitted, largest
from clustviz.ui.state.workspace import Workspace

NAME_CLUSTERS = msg("Name the clusters…")
_MOST_FIELDS = 100
_EXPLANATION = msg(
    "A name stays with the points of its cluster. After a rerun, it is shown only if a cluster "
    "has nearly the same points."
)


def ask_for_names(window: QWidget, workspace: Workspace) -> None:
    workspace.pause()
    if reason := _why_not(workspace):
        workspace.refused.emit(InputError(reason))
    else:
        NamingDialog(window, workspace).open()


def _why_not(workspace: Workspace) -> Message | None:
    state = workspace.state
    algorithm = state.run.setup.algorithm
    if not algorithm.finds_clusters:
        return msg("{algorithm} makes no clusters to name.", algorithm=algorithm.label)
    is_current = state.run.table is workspace.scene.table
    if not (is_current and state.frame and state.frame.labels.max() >= 0):
        return msg("There are no clusters to name yet. Step forward, or press Finish.")
    return None


class NamingDialog(Dialog):
    """Each field stands beside a description of its cluster. All changes undo as one."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window, msg("Name the clusters"), 620, 340)
        state = workspace.state
        assert state.frame is not None
        self._workspace, self._palette = workspace, workspace.palette(state)
        self._prepared, self._labels = state.run.prepare().prepared, state.frame.labels
        self.fields: dict[int, QLineEdit] = {}
        self._grid = QGridLayout()
        self._grid.setColumnStretch(2, 1)
        self._note = label(_EXPLANATION, "note")
        self.go = push_button(msg("Apply"), self._apply, primary=True)
        fields = scrolling(framed(column(self._grid, None)))
        self.setLayout(column(fields, self._note, self.cancel_or(self.go), spacing=10, margin=14))
        Worker(self).start(
            partial(profiles, self._prepared, self._labels), self._fill, workspace.refused.emit
        )

    def _fill(self, found: Profiles) -> None:
        sizes = found.sizes[found.labels >= 0]
        for line, group in enumerate(largest(sizes, _MOST_FIELDS).tolist()):
            k = int(found.labels[group])
            title = label(cluster_name(k), wrap=False)
            title.setStyleSheet(f"color: {self._palette.colour(k).name()}; font-weight: bold")
            field = QLineEdit(self._palette.names.get(k, ""), maxLength=LONGEST_NAME)
            field.setAccessibleName(title.text())
            field.setFixedWidth(theme().pixels(190))
            about = plural(
                "{n} point: {summary}",
                "{n} points: {summary}",
                n=int(sizes[group]),
                summary=found.summary(group),
            )
            for place, widget in enumerate((title, field, label(about))):
                self._grid.addWidget(widget, line, place)
            self.fields[k] = field
        notes = [_EXPLANATION, *clusters_omitted(len(sizes), _MOST_FIELDS)]
        self._note.setText(" ".join(map(str, notes)))
        fields = list(self.fields.values())
        for field, following in zip(fields, [*fields[1:], self.go], strict=True):
            self.setTabOrder(field, following)
        fields[0].show()  # or it could not take the focus yet
        fields[0].setFocus()

    def _apply(self) -> None:
        scene, before = self._workspace.scene, self._palette.names
        texts = {k: f.text() for k, f in self.fields.items() if f.text() != before.get(k, "")}
        names = scene.names.renamed(self._prepared, self._labels, texts)
        self.accept()
        self._workspace.propose(replace(scene, names=names))
