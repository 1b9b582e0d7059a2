"""`clustviz info`: how a file was read."""

from argparse import Namespace

import numpy as np

from clustviz.cli.arguments import Command, Parser, add_file, add_json, read_table
from clustviz.cli.output import print_grid, print_json, print_paragraph
from clustviz.core.messages import msg, number
from clustviz.data.table import KINDS, ROLES, Column


def _declare(parser: Parser) -> None:
    add_file(parser)
    add_json(parser)


def _mean(column: Column) -> float | None:
    if not column.holds_numbers or column.missing == len(column.values):
        return None
    unit = 2.0**32  # an exact scaling, so that a sum of huge values cannot overflow
    return float(np.nanmean(column.values / unit) * unit)


def _act(arguments: Namespace) -> None:
    table = read_table(arguments)
    if arguments.json:
        columns = [
            {"name": c.name, "kind": c.kind, "role": c.role, "missing": c.missing, "mean": _mean(c)}
            for c in table.columns
        ]
        print_json({"rows": len(table), "columns": columns, "notes": table.notes})
        return
    print_paragraph(table.notes)
    heading = [msg("Column"), msg("Kind"), msg("Role"), msg("Missing"), msg("Mean")]
    rows = [
        [
            c.name,
            KINDS[c.kind],
            ROLES[c.role],
            c.missing,
            "" if (mean := _mean(c)) is None else number(mean),
        ]
        for c in table.columns
    ]
    print_grid([heading, *rows])


COMMAND = Command("info", msg("Show how a file is read."), _declare, _act)
