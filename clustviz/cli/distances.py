"""`clustviz distances`: the distance between every two rows of a file."""

import sys
from argparse import Namespace

import numpy as np

from clustviz.api.measuring import LARGEST_MATRIX, measured
from clustviz.cli.arguments import (
    Command,
    OutputPath,
    Parser,
    add_file,
    add_settings,
    describe,
    read_table,
    settings,
)
from clustviz.cli.output import print_notes, showing_progress
from clustviz.core.messages import msg
from clustviz.data.preparation import SCALE
from clustviz.distance.limits import require_at_most
from clustviz.distance.measures import MEASURES
from clustviz.export.distance_matrix import write_matrix


def _declare(parser: Parser) -> None:
    add_file(parser)
    add_settings(parser, seeded=False)
    parser.add(
        "--output",
        msg("Write to this file instead of printing."),
        metavar="MATRIX.csv",
        type=OutputPath,
    )
    parser.epilog = "\n".join(
        f"{measure.name:<17}{measure.summary}"
        + "".join(f"\n  {p.name:<15}{describe(p)}" for p in measure.parameters)
        for measure in MEASURES.values()
    )


def _act(arguments: Namespace) -> None:
    given = settings(arguments)
    table = read_table(arguments)
    space = measured(table, given.pop("metric", None), given.pop("columns", None), given)
    require_at_most(space, LARGEST_MATRIX, msg("A distance matrix"))
    target = arguments.output or sys.stdout
    showing_progress(msg("Writing"), lambda: write_matrix(target, space, np.arange(len(space))))
    how = msg(
        "{metric} distance on {columns}. Scaling: {scale}.",
        metric=space.measure.label,
        columns=[column.name for column in space.prepared.columns],
        scale=SCALE.options[space.prepared.scale],
    )
    print_notes([*table.notes, *([] if space.given else [how]), *space.notes])


COMMAND = Command("distances", msg("Print the distance matrix as CSV."), _declare, _act)
