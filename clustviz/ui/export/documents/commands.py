"""The window's commands that make documents. Their code is imported on first use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from clustviz.core.messages import Message, msg
from clustviz.scene.run import Run
from clustviz.ui.files.choosing import name_for
from clustviz.ui.files.exporter import Exporter
from clustviz.ui.kit.text import caption
from clustviz.ui.state.workspace import Workspace

if TYPE_CHECKING:
    from clustviz.handouts.draft import Draft, Handout, Subject
    from clustviz.handouts.exercises.kind import Kind
    from clustviz.handouts.report.contents import Item

_FILTERS = "PDF (*.pdf);;HTML (*.html);;Markdown (*.md)"


class DocumentCommands:
    def __init__(self, window: QWidget, workspace: Workspace, exporter: Exporter) -> None:
        self._window, self._workspace, self._exporter = window, workspace, exporter

    def actions(self, bar: QWidget, item: Callable[..., QAction]) -> list[QAction]:
        exercises = QMenu(caption(msg("Exercises")), bar)  # so that the menu fits a small screen
        exercises.addAction(item(msg("Make exercises…"), self.ask_for_exercises, name="exercises"))
        exercises.addAction(item(msg("Practice problem…"), self.practise, name="practice"))
        return [
            item(msg("Write a report…"), self.ask_for_report, name="report"),
            item(msg("Export the worked solution…"), self.ask_for_solution, name="solution"),
            exercises.menuAction(),
        ]

    def ask_for_report(self) -> None:
        from clustviz.ui.export.documents.report import ReportDialog

        self._workspace.pause()
        ReportDialog(self._window, self._workspace, self._export_report).open()

    def ask_for_solution(self) -> None:
        from clustviz.documents import Request
        from clustviz.handouts.solution import solution
        from clustviz.ui.pages.working import preferred_numbers

        selected = self._workspace.selection.points(self._workspace.state)
        request = Request(preferred_numbers(), tuple(selected.tolist()))
        title = msg("Export the worked solution")
        self._export(title, "-solution.pdf", partial(solution, request=request))

    def ask_for_exercises(self) -> None:
        from clustviz.ui.export.documents.exercises import ExercisesDialog

        ExercisesDialog(self._window, self._topic(), self._make_exercises).open()

    def practise(self) -> None:
        from clustviz.ui.export.documents.practice import PracticeDialog

        self._workspace.pause()
        PracticeDialog(self._window, self._workspace, self._topic()).open()

    def _topic(self) -> str:
        """The algorithm on screen, if there are exercises about it."""
        from clustviz.handouts.exercises.variants import KINDS, TOPIC

        name = self._workspace.scene.setup.algorithm_name
        return name if name in KINDS else str(TOPIC.default)

    def _make_exercises(self, kind: "Kind", folder: Path, count: int, seed: int) -> None:
        from clustviz.handouts.exercises.sheets import exercise_set, report_of_set

        make = partial(exercise_set, kind, folder, count, seed)
        self._publish(make, report_of_set(folder, count))

    def _export_report(self, items: list["Item"]) -> bool:
        from clustviz.handouts.report.whole import report

        write = partial(report, items=items, plan=self._workspace.scene.report)
        return self._export(msg("Export the report"), "-report.pdf", write)

    def _export(self, title: Message, ending: str, write: Callable[["Subject"], "Draft"]) -> bool:
        """Whether the user chose a file."""
        from clustviz.handouts.draft import Handout

        subject = self._subject()
        if path := self._exporter.ask_path(title, name_for(subject.run, ending), _FILTERS):
            success = msg("Exported {name}.", name=path.name)
            self._publish(lambda: Handout({path: write(subject)}), success)
        return path is not None

    def _subject(self) -> "Subject":
        """The active pane. If its run has not finished, the document computes one of its own."""
        from clustviz.handouts.draft import Subject

        workspace = self._workspace
        scene, run = workspace.scene, workspace.state.run
        if workspace.player.busy or run.outcome is None:
            run = Run(scene.table, scene.setup)
        return Subject(scene, run)

    def _publish(self, make: Callable[[], "Handout"], success: Message) -> None:
        from clustviz.ui.export.documents.publishing import Publishing

        self._workspace.pause()
        Publishing(self._window, self._workspace, make, success).open()
