"""The quiz: say what the next step will do, and the real run answers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import Message, msg
from clustviz.distance.precomputed import NO_COORDINATES
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.question import question_for
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tools.quiz.bar import QuizBar
from clustviz.ui.tools.quiz.quiz import Quiz


class QuizTool(Tool):
    name, label, picture, key, rank = "predict", msg("Quiz"), "help-circle-outline", "G", 70
    help = msg("Guess what the next step will do, and see whether you were right")
    cursor = Qt.CursorShape.PointingHandCursor
    hovers = False

    def check_compatible(self, context: DrawContext) -> Message | None:
        if context.projection.space.given:
            return NO_COORDINATES
        kind = question_for(context.state)
        if kind is None:
            return msg("Choose K-means, agglomerative clustering or DBSCAN to predict its steps.")
        if not context.projection.is_whole:
            return msg(
                "The quiz needs a picture that shows the real distances. "
                "In the list of columns, keep two numeric columns and untick all the others."
            )
        if len(context.labels) > kind.most_points:
            return msg("To predict these steps, use at most {n} points.", n=kind.most_points)
        return None

    def conceals(self, context: DrawContext) -> tuple[Switch, ...]:
        quiz = Quiz.of(context.workspace)
        asking = quiz.has_more and not quiz.verdict
        kind = question_for(context.state)
        return (*kind.distractions, *(kind.giveaways if asking else ())) if kind else ()

    def click(self, context: DrawContext, pointer: Pointer) -> None:
        quiz = Quiz.of(context.workspace)
        if (question := quiz.open_question) is None:
            quiz.move_on()
        elif (candidate := question.candidate_at(context, pointer)) is not None:
            quiz.answer(candidate)

    def draw(self, sketch: Sketch, context: DrawContext) -> None:
        quiz = Quiz.of(context.workspace)
        if context.state is context.workspace.state and quiz.question:  # not on the other pane
            quiz.question.draw(sketch, context, answered=quiz.verdict is not None)

    @staticmethod
    def bar(workspace: Workspace, area: QWidget) -> QWidget:
        return QuizBar(workspace, area)


TOOLS = (QuizTool,)
