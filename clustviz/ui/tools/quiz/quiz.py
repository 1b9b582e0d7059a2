"""The current question, its verdict and the score."""

from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject

from clustviz.playback.worker import Worker
from clustviz.scene.run import Run
from clustviz.scene.snapshot import Corners
from clustviz.ui.canvas.question import Question, Verdict, question_for
from clustviz.ui.state.workspace import Workspace


class Quiz(QObject):
    """A child of the workspace, so that the score outlasts a change of theme or language."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.verdict: Verdict | None = None
        self.right = self.asked = 0
        self._workspace, self._judge = workspace, Worker(self)
        self._question: Question | None = None
        self._answered: WeakKeyDictionary[Run, set[int]] = WeakKeyDictionary()
        self._zoomed_for: Question | None = None
        self._close_view: Corners | None = None  # the last one that a question set
        self._view_before: Corners | None = None
        workspace.frameChanged.connect(self._follow)
        workspace.opened.connect(self._clear_score)

    @staticmethod
    def of(workspace: Workspace) -> "Quiz":
        return workspace.tool_state(Quiz)

    @property
    def question(self) -> Question | None:
        """The one being asked or, while there is a verdict, the one just answered."""
        state, kind = self._workspace.state, self._kind()
        wanted = self._question is None and not self._workspace.player.playing
        if wanted and kind and state.index in kind.frames(state.run.timeline):
            self._question = kind(state.run, state.index)
        return self._question

    @property
    def open_question(self) -> Question | None:
        return None if self.verdict else self.question

    @property
    def has_more(self) -> bool:
        state, kind = self._workspace.state, self._kind()
        return kind is not None and bool((kind.frames(state.run.timeline) >= state.index).any())

    def move_on(self) -> None:
        """To the next question of this run."""
        state, kind = self._workspace.state, self._kind()
        if kind and self.has_more:
            frames = kind.frames(state.run.timeline)
            self._question = self.verdict = None
            self._workspace.pause()
            self._workspace.player.seek(
                kind.best_of(state.run.timeline, frames[frames >= state.index])
            )
            self._workspace.toolChanged.emit()

    def mark(self, step: int) -> None:
        """Point at the next or the previous candidate."""
        if question := self.open_question:
            candidates, marked = question.candidates, question.marked
            place = min(step, 0) if marked is None else candidates.index(marked) + step
            question.marked = candidates[place % len(candidates)]
            self._workspace.toolChanged.emit()

    def confirm(self) -> None:
        if (question := self.open_question) is None:
            self.move_on()
        elif question.marked is not None:
            self.answer(question.marked)

    def answer(self, candidate: int) -> None:
        if (question := self.open_question) and not self._judge.busy:
            if question.pick(candidate):
                reveal = partial(self._reveal, question)
                self._judge.start(question.judge, reveal, self._workspace.refused.emit)
            self._workspace.toolChanged.emit()

    def follow_with_view(self, is_on: bool) -> None:
        """Zoom in where a question needs it, and out again when the quiz is over."""
        workspace = self._workspace
        question, projection = self.question if is_on else None, workspace.state.projection
        is_close = self._close_view is not None and workspace.view == self._close_view
        if question and question is not self._zoomed_for and projection:
            self._zoomed_for = question
            if (corners := question.close_up(projection)) is not None:
                low, high = projection.to_units(corners).tolist()
                self._view_before = self._view_before if is_close else workspace.view
                self._close_view = (low[0], low[1]), (high[0], high[1])
                workspace.look_at(self._close_view)
        elif is_close and question is None and not (is_on and self.has_more):
            self._zoomed_for = self._close_view = None
            workspace.look_at(self._view_before)

    def _kind(self) -> type[Question] | None:
        return question_for(self._workspace.state)

    def _reveal(self, question: Question, verdict: Verdict) -> None:
        answered = self._answered.setdefault(question.run, set())
        if question.index not in answered:  # stepping back for a second go scores nothing
            answered.add(question.index)
            self.right, self.asked = self.right + verdict.right, self.asked + 1
        self._workspace.player.seek(question.index + 1)
        self._question, self.verdict = question, verdict
        self._workspace.toolChanged.emit()

    def _follow(self) -> None:
        self._judge.cancel()
        self._question = self.verdict = None

    def _clear_score(self) -> None:
        self.right = self.asked = 0
        self._answered.clear()
