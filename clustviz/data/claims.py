"""Which notes from reading a file are still true after the table has been edited."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clustviz.core.messages import Message
from clustviz.data.table import Column, Table


@dataclass(frozen=True, eq=False)
class Claim:
    """A note about the roles or the cells of some columns."""

    note: Message
    columns: tuple[Column, ...] = ()  # as the note found them; without them, it cannot be checked
    is_about_roles: bool = False

    def holds_for(self, table: Table) -> bool:
        now = {column.name: column for column in table.columns}
        return bool(self.columns) and all(
            old.name in now and self._agree(old, now[old.name]) for old in self.columns
        )

    def _agree(self, old: Column, new: Column) -> bool:
        if old is new or self.is_about_roles:
            return old.role is new.role
        return old.kind is new.kind and np.array_equal(old.values, new.values, equal_nan=True)


def claims_in(
    notes: Sequence[Message], columns: Sequence[Column], *, about_roles: bool = False
) -> Iterator[Claim]:
    """A note is about the columns that it is given as `name` or `names`."""
    by_name = {column.name: column for column in columns}
    for note in notes:
        names = note.values.get("names", [note.values.get("name")])
        if named := tuple(by_name[name] for name in names if name in by_name):
            yield Claim(note, named, about_roles)


def true_notes(table: Table) -> list[Message]:
    """Apart from those about roles."""
    others = {c.note for c in table.claims if c.is_about_roles or not c.holds_for(table)}
    return [note for note in table.notes if note not in others]


def true_roles(table: Table) -> list[Claim]:
    """The notes that still say why columns are not clustered."""
    return [claim for claim in table.claims if claim.is_about_roles and claim.holds_for(table)]
