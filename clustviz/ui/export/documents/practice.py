"""A fresh problem to try by hand, whose solution is revealed one step at a time."""

import secrets
from collections.abc import Hashable
from functools import partial

from PySide6.QtWidgets import QWidget

from clustviz.core.messages import msg
from clustviz.documents import Block, Heading, Request, Text
from clustviz.handouts.draft import Drawn, Part, Subject, pictures_in, with_figures
from clustviz.handouts.exercises.grid import blank_grid
from clustviz.handouts.exercises.kind import Problem
from clustviz.handouts.exercises.sheets import question
from clustviz.handouts.exercises.variants import KINDS, TOPIC, variants
from clustviz.playback.worker import Worker
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.documents.view import DocumentView
from clustviz.ui.export.figures import draw_pictures
from clustviz.ui.export.illustrator import Illustrator
from clustviz.ui.kit import dialogs
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.widgets import column, framed, label, row
from clustviz.ui.pages.working import preferred_numbers
from clustviz.ui.state.workspace import Workspace

_HIDDEN = msg("Work out each step on paper first, and then reveal it to check your numbers.")


class PracticeDialog(Dialog):
    """The question stays on the left. The open work is untouched unless the user asks."""

    def __init__(self, window: QWidget, workspace: Workspace, topic: str) -> None:
        super().__init__(window, msg("Practice problem"), 1080, 680)
        self._workspace, self._topic = workspace, topic
        self._worker, self._illustrator = Worker(self), Illustrator(self)
        self.problem: Problem | None = None
        self._stages: list[list[Part]] = []
        self._revealed = 0

        self.form = Form(self._choose_topic)
        self.question, self.solution = DocumentView(), DocumentView()
        self._refusal, self._place = dialogs.Problem(), label(style="note", wrap=False)
        self.another = push_button(msg("New problem"), self._draw_problem)
        self.to_canvas = push_button(msg("Open on the canvas"), self._open)
        self.back = push_button(msg("Back"), partial(self._reveal, -1))
        self.reveal = push_button(
            msg("Reveal the next step"), partial(self._reveal, 1), primary=True
        )
        self.reveal.setDefault(True)
        left = column(framed(column(self.question, margin=6), "card"), row(self.form, self.another))
        right = column(
            framed(column(self.solution, margin=6), "card"),
            row(self.to_canvas, None, self._place, self.back, self.reveal),
        )
        sides = row(left, right, spacing=12)
        sides.setStretch(0, 2)
        sides.setStretch(1, 3)
        self.setLayout(column(self._refusal, sides, margin=12))
        self._choose_topic(TOPIC.name, topic, None)

    def done(self, result: int) -> None:
        self._illustrator.cancel()
        super().done(result)

    def _choose_topic(self, name: str, topic: str, gesture: Hashable) -> None:
        self._topic = topic
        self.form.show_values([TOPIC], {name: topic})
        self._draw_problem()

    def _draw_problem(self) -> None:
        kind, request = KINDS[self._topic], Request(preferred_numbers())

        def make() -> tuple[Problem, list[list[Part]]]:
            problem = next(variants(kind, secrets.randbits(32)))
            stages = problem.solution(request, level=2)
            return problem, [part for stage in stages for part in _in_small_steps(stage)]

        self._take(None, [])
        self._worker.start(make, lambda made: self._take(*made), self._refusal.report)

    def _take(self, problem: Problem | None, stages: list[list[Part]]) -> None:
        self.problem, self._stages, self._revealed = problem, stages, 0
        blocks: list[Block] = [Text(msg("Working…"), note=True)]
        if problem:
            blocks = [Heading(msg("Question"), 2), *question(problem), blank_grid()]
        self.question.present(lambda: blocks)
        self.to_canvas.setEnabled(problem is not None)
        self._reveal(0)
        self.reveal.setFocus()

    def _reveal(self, change: int) -> None:
        self._revealed += change
        revealed, count = self._revealed, len(self._stages)
        self.back.setEnabled(revealed > 0)
        self.reveal.setEnabled(revealed < count)
        self._place.setText(f"{revealed} / {count}" if revealed else "")
        parts: list[Part] = self._stages[revealed - 1] if revealed else [Text(_HIDDEN, note=True)]
        drawing = draw_pictures(pictures_in(parts))
        self._illustrator.start(drawing, partial(self._show, parts), self._refusal.report)

    def _show(self, parts: list[Part], drawn: Drawn) -> None:
        self.solution.present(partial(with_figures, parts, drawn))
        self.solution.verticalScrollBar().setValue(0)

    def _open(self) -> None:
        assert self.problem is not None
        if self._workspace.restore(Snapshot(Subject.of(self.problem.run).scene, page="working")):
            self.accept()


def _in_small_steps(stage: list[Part]) -> list[list[Part]]:
    """Split at its subheadings, such as Assign and Update. Each piece keeps the main heading."""
    title, *body = stage
    pieces: list[list[Part]] = []
    for part in body:
        if isinstance(part, Heading) or not pieces:
            pieces.append([title])
        pieces[-1].append(part)
    return pieces
