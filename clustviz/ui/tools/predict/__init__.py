"""Predict mode: say what the next step will do, and the real run answers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import Message, msg
from clustviz.ui.canvas.overlay import Shot
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.overlays import dbscan, kmeans, trees
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.tools.predict.bar import QuizBar
from clustviz.ui.tools.predict.questions import QUESTIONS
from clustviz.ui.tools.predict.quiz import Quiz
from clustviz.ui.workspace import Switch, Workspace

_GIVEAWAYS = (kmeans.CELLS, trees.MEASURED, dbscan.COUNTED)


class Predict(Tool):
    name, label, picture, key, rank = "predict", msg("Predict"), "help-circle-outline", "G", 70
    help = msg("Guess what the next step will do, and see whether you were right")
    cursor = Qt.CursorShape.PointingHandCursor
    hovers = False

    def objection(self, shot: Shot) -> Message | None:
        kind = QUESTIONS.get(type(shot.detail))
        if kind is None:
            return msg("Choose K-means, agglomerative clustering or DBSCAN to predict its steps.")
        if not shot.projection.is_whole:
            return msg("This picture does not show the real distances. Choose two numeric columns.")
        if len(shot.labels) > kind.most_points:
            return msg("To predict these steps, use at most {n} points.", n=kind.most_points)
        return None

    def conceals(self, shot: Shot) -> tuple[Switch, ...]:
        quiz = Quiz.of(shot.workspace)
        asking = quiz.has_more and not quiz.verdict
        return (dbscan.POINTER_BALL, *(_GIVEAWAYS if asking else ()))

    def click(self, shot: Shot, pointer: Pointer) -> None:
        quiz = Quiz.of(shot.workspace)
        if (question := quiz.open_question) is None:
            quiz.move_on()
        elif (candidate := question.candidate_at(shot, pointer)) is not None:
            quiz.answer(candidate)

    def draw(self, sketch: Sketch, shot: Shot) -> None:
        quiz = Quiz.of(shot.workspace)
        if shot.moment is shot.workspace.moment and quiz.question:  # not on the other pane
            quiz.question.draw(sketch, shot, answered=quiz.verdict is not None)

    @staticmethod
    def bar(workspace: Workspace, stage: QWidget) -> QWidget:
        return QuizBar(workspace, stage)


TOOLS = (Predict,)
