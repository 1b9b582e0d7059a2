"""`clustviz stability`: how well each cluster is found again in bootstrap samples."""

from argparse import Namespace

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.api.judging import stability
from clustviz.cli.arguments import (
    Command,
    Parser,
    add_file,
    add_json,
    add_settings,
    describe,
    read_table,
    settings,
)
from clustviz.cli.output import print_grid, print_json, print_paragraph, showing_progress
from clustviz.core.messages import msg
from clustviz.quality.stability import RESAMPLES


def _declare(parser: Parser) -> None:
    add_file(parser)
    names = " | ".join(name for name, each in ALGORITHMS.items() if each.finds_clusters)
    parser.add("algorithm", names, metavar="ALGORITHM")
    add_settings(parser)
    add_json(parser)
    parser.epilog = f"{RESAMPLES.name}=N  {describe(RESAMPLES)}"


def _act(arguments: Namespace) -> None:
    given, table = settings(arguments), read_table(arguments)
    result = showing_progress(
        msg("Running"), lambda: stability(table, arguments.algorithm, **given)
    )
    notes = [*table.notes, *result.notes]
    if arguments.json:
        print_json(result.fields | {"notes": notes})
        return
    clusters = result.bootstrap.table()
    print_paragraph(notes)
    print_grid([clusters.header, *clusters.rows])
    print("", result.conclusion, result.bootstrap.method, sep="\n")


COMMAND = Command(
    "stability",
    msg("Test whether each cluster is found again in bootstrap samples."),
    _declare,
    _act,
)
