"""What the user has written and chosen for the report."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReportPlan:
    title: str = ""  # if empty, the report is named after the method and the data
    notes: str = ""
    choices: Mapping[str, bool] = field(default_factory=dict)  # of figures and tables, by name

    @property
    def writing(self) -> tuple[str, str]:
        """The user's own words, which must never be lost."""
        return self.title, self.notes
