"""The figures and tables that a report can hold, and which of them it holds by default."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from clustviz.analysis.rerunning import is_quick_to_rerun
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.core.typed_lists import items_of
from clustviz.handouts.draft import Chart, Part, Picture, Subject
from clustviz.handouts.report import checks, tables
from clustviz.handouts.report.data import column_summaries
from clustviz.scene.report_plan import ReportPlan
from clustviz.scene.scene import MORE_CRITERIA

_FEW_POINTS = 60  # so that naming every member is useful
_CHART_WIDTH = 0.85

Requirement = tuple[Callable[[Subject], object], Message]  # a test, and what to say if it fails


def _always(subject: Subject) -> bool:
    return True


def _never(subject: Subject) -> bool:
    return False


@dataclass(frozen=True)
class Item:
    name: str
    label: Message
    make: Callable[[Subject], Iterable[Part]]
    requirements: tuple[Requirement, ...] = ()
    is_usual: Callable[[Subject], bool] = _always
    is_figure: bool = False

    def obstacle(self, subject: Subject) -> Message | None:
        return next((reason for is_met, reason in self.requirements if not is_met(subject)), None)

    def is_in(self, subject: Subject, plan: ReportPlan) -> bool:
        return not self.obstacle(subject) and plan.choices.get(self.name, self.is_usual(subject))


_CLUSTERS: Requirement = (
    lambda subject: subject.run.compute().labels is not None,
    msg("This method makes no clusters."),
)
_COLUMNS: Requirement = (
    lambda subject: subject.run.prepare().prepared.columns,
    msg("A matrix has no columns to describe."),
)
_ROWS: Requirement = (
    lambda subject: not subject.run.prepare().prepared.by_columns,
    msg("This works only when rows are clustered, not columns."),
)
_CLASSES: Requirement = (
    lambda subject: subject.run.table.classes,
    msg("The table has no known label."),
)
_SCORES: Requirement = (
    lambda subject: subject.run.compute().outliers,
    msg("This method gives no outlier scores."),
)
_COUNT: Requirement = (
    lambda subject: subject.run.setup.algorithm.count,
    msg("This method has no K to choose."),
)
_NOT_ALL_NOISE: Requirement = (
    lambda subject: tables.labels_of(subject).max() >= 0,
    msg("There are no clusters to test: every point is noise."),
)
_NEW_ROWS: Requirement = (
    lambda subject: subject.scene.new_rows is not None,
    msg("No new rows have been assigned."),
)


def _is_small(subject: Subject) -> bool:
    return len(subject.run.prepare()) <= _FEW_POINTS


def _is_quick(subject: Subject) -> bool:
    return is_quick_to_rerun(subject.run)


def _has_criteria(subject: Subject) -> bool:
    return subject.scene.switches.get(MORE_CRITERIA, False) and _is_quick(subject)


def _is_light(subject: Subject) -> bool:
    return subject.run.setup.algorithm.is_light and _is_quick(subject)


_USUAL_CHARTS = {"silhouette": _always, "sweep": _is_quick}

SUMMARIES = Item("summaries", msg("Summary of the columns"), column_summaries, (_COLUMNS,))
_TABLES = (
    Item("clusters", msg("Sizes and main features"), tables.clusters, (_CLUSTERS,)),
    Item("means", msg("Means by cluster"), tables.means, (_CLUSTERS, _COLUMNS, _ROWS)),
    Item("members", msg("Members"), tables.members, (_CLUSTERS,), _is_small),
    Item("classes", msg("Known classes"), tables.classes, (_CLUSTERS, _ROWS, _CLASSES)),
    Item("criteria", msg("Criteria for K"), checks.criteria, (_CLUSTERS, _COUNT), _has_criteria),
    Item("stability", msg("Stability"), checks.stability, (_CLUSTERS, _NOT_ALL_NOISE), _is_light),
    Item("outliers", msg("Outliers"), tables.outliers, (_SCORES,), _never),
    Item("new-rows", msg("New rows"), tables.new_rows, (_NEW_ROWS,)),
)


def contents(charts: Sequence[Chart]) -> list[Item]:
    """Where a page of the window has the name of a table, only the table is offered."""
    taken = {item.name for item in _TABLES}
    points = partial(_figure, None, msg("The points at the end of the run."))
    figures = [Item("points", msg("Points on the canvas"), points, is_figure=True)]
    for place, chart in enumerate(each for each in charts if each.name not in taken):
        make = partial(_figure, chart.name, chart.title)
        usual = _always if chart.is_own and place == 0 else _USUAL_CHARTS.get(chart.name, _never)
        figures.append(Item(chart.name, chart.title, make, (), usual, is_figure=True))
    return [SUMMARIES, *_TABLES, *figures]


def _figure(page: str | None, caption: Message, subject: Subject) -> list[Part]:
    return [Picture(subject, caption, page=page, width=_CHART_WIDTH)]


def chosen_by_name(
    subject: Subject, items: Sequence[Item], wanted: Sequence[str] | str
) -> dict[str, bool]:
    """The choices for exactly these items, or for "all" that apply."""
    names = [str(name) for name in items_of(wanted)]
    obstacles = {item.name: item.obstacle(subject) for item in items}
    offered = [name for name, obstacle in obstacles.items() if not obstacle]
    if names == ["all"]:
        names = offered
    for name in names:
        if name not in offered:
            raise InputError(
                msg(
                    "This report cannot include “{name}”. {reason}",
                    name=name,
                    reason=obstacles.get(name)
                    or msg("It can include: {names}.", names=", ".join(offered)),
                )
            )
    return {name: name in names for name in obstacles}
