"""The space for the legend. It must not change from step to step, or the points would jump."""

from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.names import hidden_names_entry, may_hide_names
from clustviz.ui.canvas.layers.new_rows import new_rows_entry
from clustviz.ui.canvas.legend import layout
from clustviz.ui.canvas.legend.entries import Entry, cluster_entries
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.plot import Plot

_PADDING = 2


class Footer:
    """It allows for the run's final clusters, and only grows until the data or the size change."""

    def __init__(self) -> None:
        self._lines = 1
        self._subject: object = None
        self._allowed_for: set[object] = set()  # outcomes and kinds of legend
        self._arranged: tuple[object, list[layout.Item]] = None, []

    @property
    def height(self) -> int:
        return self._lines * theme().pixels(layout.LINE) + _PADDING

    def make_room(self, entries: list[Entry], context: DrawContext, plot: Plot) -> None:
        run, scene = context.state.run, context.workspace.scene
        looks = context.palette.plain, scene.colour_by, scene.names, scene.new_rows is None
        tool = context.workspace.tool
        subject = run.table.identity, run.setup.algorithm, looks, tool, plot.size()
        if subject != self._subject:
            self._subject, self._lines, self._allowed_for = subject, 1, set()
        others = [entry for entry in entries if entry.short_name is None or context.palette.plain]
        legends = []
        if self._is_new((len(entries), may_hide_names(context), *(e.name for e in others))):
            legends.append(entries)
        if run.outcome and run.outcome.labels is not None and self._is_new(id(run.outcome)):
            legends.append(others + cluster_entries(run.outcome.labels, context.palette))
        notes = [hidden_names_entry(10)] * may_hide_names(context)
        if scene.new_rows is not None:
            notes.append(new_rows_entry(len(scene.new_rows)))
        room = plot.font(), plot.footer.width(), plot.height()
        self._lines = max([self._lines, *(layout.lines_wanted(e + notes, *room) for e in legends)])

    def arrange(self, entries: list[Entry], plot: Plot) -> list[layout.Item]:
        """In all the room that there is, which is more if the other pane needs more."""
        lines = int(plot.footer.height() // theme().pixels(layout.LINE))
        request = entries, plot.font(), plot.footer.width(), lines
        if request != self._arranged[0]:
            self._arranged = request, layout.arrange(*request)
        return self._arranged[1]

    def _is_new(self, key: object) -> bool:
        """Measuring a legend takes a good part of a step, and most steps change only its counts."""
        is_new = key not in self._allowed_for
        self._allowed_for.add(key)
        return is_new
