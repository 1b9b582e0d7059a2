"""`clustviz sweep`: the scores of each number of clusters."""

from argparse import Namespace

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.api.judging import K_MAX, K_MIN, SILHOUETTE_SAMPLE, WITH_GAP, sweep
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
from clustviz.quality.gap import REFERENCES


def _declare(parser: Parser) -> None:
    add_file(parser)
    names = " | ".join(name for name, algorithm in ALGORITHMS.items() if algorithm.count)
    parser.add("algorithm", names, metavar="ALGORITHM")
    add_settings(parser)
    parser.add("--gap", WITH_GAP.help, action="store_true")
    add_json(parser)
    parser.epilog = "\n".join(
        f"{p.name + '=N':<22}{describe(p)}" for p in (K_MIN, K_MAX, REFERENCES, SILHOUETTE_SAMPLE)
    )


def _act(arguments: Namespace) -> None:
    given = {"gap": arguments.gap, **settings(arguments)}
    table = read_table(arguments)
    result = showing_progress(msg("Running"), lambda: sweep(table, arguments.algorithm, **given))
    notes = [*table.notes, *result.notes]
    if arguments.json:
        print_json(result.fields | {"notes": notes})
        return
    table_of_scores = result.curves.table()
    print_paragraph(notes)
    print_grid([table_of_scores.header, *table_of_scores.rows])
    print("", result.conclusion, sep="\n")
    if result.elbow is not None:
        print(msg("The elbow is at K = {k}.", k=result.elbow))


COMMAND = Command("sweep", msg("Try each number of clusters, and suggest one."), _declare, _act)
