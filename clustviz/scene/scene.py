"""Everything that the user has chosen, as one immutable value."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from clustviz.data.table import Table
from clustviz.scene.cluster_names import ClusterNames
from clustviz.scene.matrix_setup import suited_to
from clustviz.scene.projection import AxesChoice
from clustviz.scene.report_plan import ReportPlan
from clustviz.scene.setup import Setup

MORE_CRITERIA = "more_criteria"  # the switch of Choose K, which reports and scripts also follow


@dataclass(frozen=True)
class Scene:
    table: Table
    panes: tuple[Setup, ...] = (Setup(),)  # two when comparing
    active: int = 0  # the pane that the controls and charts belong to
    axes: AxesChoice = None
    switches: Mapping[str, bool] = field(default_factory=dict)  # what is drawn, where not default
    _: KW_ONLY
    colour_by: str | None = None  # a column, in place of the clusters
    new_rows: Table | None = None  # they are assigned to clusters, but never change them
    names: ClusterNames = field(default_factory=ClusterNames)
    report: ReportPlan = field(default_factory=ReportPlan)

    @property
    def setup(self) -> Setup:
        return self.panes[self.active]

    def changed(self, **settings: Any) -> "Scene":
        """With the active pane's settings changed; see `Setup.changed`."""
        panes = list(self.panes)
        panes[self.active] = self.setup.changed(**settings)
        return replace(self, panes=tuple(panes))

    def switched(self, name: str, on: bool) -> "Scene":
        return replace(self, switches={**self.switches, name: on})

    def with_table(self, table: Table) -> "Scene":
        """With an edited version of the same table."""
        edited = replace(self, table=table, names=self.names.after_edit(self.table, table))
        if _feature_names(table) == _feature_names(self.table):
            return edited
        return replace(edited, panes=tuple(pane.without_points() for pane in self.panes))

    def with_new_table(self, table: Table) -> "Scene":
        """With other data: the methods stay, and what was tuned to the old data goes."""
        panes = tuple(suited_to(table, pane.for_other_data()) for pane in self.panes)
        return replace(
            self,
            table=table,
            panes=panes,
            axes=None,
            new_rows=None,
            colour_by=None,
            names=ClusterNames(),
            report=self.report if table.name == self.table.name else ReportPlan(),  # read again
        )


def _feature_names(table: Table) -> list[str]:
    return [column.name for column in table.features]
