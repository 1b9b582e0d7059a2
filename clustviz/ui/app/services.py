"""The objects that carry out the window's commands."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from clustviz.ui.app.appearance import Appearance
from clustviz.ui.app.closing import Closing
from clustviz.ui.canvas.canvas import Canvas
from clustviz.ui.export.commands import ExportCommands
from clustviz.ui.export.documents.commands import DocumentCommands
from clustviz.ui.files.algorithms import AlgorithmFiles
from clustviz.ui.files.document import Documents
from clustviz.ui.files.exporter import Exporter
from clustviz.ui.files.new_rows import NewRowFiles
from clustviz.ui.files.sources import Files
from clustviz.ui.lessons.building import Building
from clustviz.ui.lessons.course import Course
from clustviz.ui.panels.chart_tabs import ChartTabs
from clustviz.ui.state.workspace import Workspace


class Services:
    """They last as long as the window, whose widgets are rebuilt for a theme or a language."""

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        canvases: Callable[[], Sequence[Canvas]],
        charts: Callable[[], ChartTabs],
    ) -> None:
        self.workspace = workspace
        self.appearance = Appearance(window)
        self.files = Files(window, workspace)
        self.documents = Documents(window, workspace, self.files)
        self.exporter = Exporter(window, workspace)
        self.exports = ExportCommands(window, workspace, self.exporter, canvases, charts)
        self.handouts = DocumentCommands(window, workspace, self.exporter)
        self.course = Course(window, workspace)
        self.building = Building(window, workspace, self.course)
        self.closing = Closing(window, self.documents, self.exporter, self.building.draft)
        self.closing.loggingOut.connect(self.building.recovery.copy_now)
        self.algorithm_files = AlgorithmFiles(window, workspace)
        self.new_rows = NewRowFiles(window, workspace)
        self.files.algorithmOpened.connect(self.algorithm_files.open)
        self.files.lessonOpened.connect(self.course.open)
