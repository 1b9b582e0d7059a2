"""One algorithm on one table. The window, the command line and Python all go through here."""

from contextlib import closing

import numpy as np

from clustviz.algorithms.contract import Outcome, Story
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import LEFT_OUT, Timeline
from clustviz.data.table import Column, Kind, Role, Table
from clustviz.scene.setup import Setup
from clustviz.space import Space


def space_for(table: Table, setup: Setup) -> Space:
    return Space.of(table, setup.measure, setup.values_of(setup.space_parameters))


class Run:
    """Fills up while `compute` works; another thread may read what is there so far."""

    def __init__(self, table: Table, setup: Setup, earlier: "Run | None" = None) -> None:
        self.table, self.setup = table, setup
        self.timeline = Timeline()
        self.notices: list[Message] = []
        self.outcome: Outcome | None = None  # set once the timeline is complete
        self.space: Space | None = None
        if earlier and self._shares_space_with(earlier):
            self.space = earlier.space

    @property
    def notes(self) -> tuple[Message, ...]:
        return (*(self.space.notes if self.space is not None else ()), *self.notices)

    def prepare(self) -> Space:
        if self.space is None:
            self.space = space_for(self.table, self.setup)
        return self.space

    def compute(self) -> Outcome:
        """Run the algorithm to its end, unless that has been done."""
        if self.outcome:
            return self.outcome
        space, setup = self.prepare(), self.setup
        algorithm = setup.algorithm
        if refusal := algorithm.check_compatible(setup.measure, setup.values):
            raise refusal
        if not space.points.size:
            raise InputError(msg("There are no points to work on."))
        story = algorithm.run(space, setup.values["seed"], **setup.values_of(algorithm.parameters))
        with closing(story):  # so that a cancelled algorithm cleans up at once
            self.outcome = self._record(story)
        return self.outcome

    def labelled(self) -> tuple[Table, dict[str, np.ndarray]]:
        """What was clustered, and the columns that the finished run adds to it."""
        prepared = self.prepare().prepared
        table = self.table
        if prepared.by_columns:
            names = tuple(column.name for column in prepared.columns)
            positions = np.arange(len(names), dtype=float)
            table = Table((Column("column", positions, Kind.TEXT, Role.IDENTIFIER, names),))
        outcome = self.compute()
        if outcome.labels is not None:
            return table, {"cluster": prepared.per_row(outcome.labels, LEFT_OUT)}
        return table, {name: prepared.per_row(x, np.nan) for name, x in outcome.coordinates.items()}

    def _record(self, story: Story) -> Outcome:
        while True:
            checkpoint()
            try:
                part = next(story)
            except StopIteration as end:
                outcome: Outcome = end.value
                return outcome
            if isinstance(part, Message):
                self.notices.append(part)
            else:
                self.timeline.append(part)

    def _shares_space_with(self, other: "Run") -> bool:
        mine, theirs = self.setup, other.setup
        return (
            self.table is other.table
            and mine.measure is theirs.measure
            and mine.values_of(mine.space_parameters) == theirs.values_of(theirs.space_parameters)
        )
