"""`clustviz sweep`: the scores of each number of clusters."""

from argparse import Namespace

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.api.judging import K_MAX, K_MIN, SILHOUETTE_SAMPLE, sweep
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
from clustviz.cli.output import print_grid, print_json, printable, with_progress
from clustviz.core.messages import msg
from clustviz.quality.choose_k import Criterion, Curves, score_text


def _declare(parser: Parser) -> None:
    add_file(parser)
    names = " | ".join(name for name, algorithm in ALGORITHMS.items() if algorithm.count)
    parser.add("algorithm", names, metavar="ALGORITHM")
    add_settings(parser)
    add_json(parser)
    parser.epilog = "\n".join(
        f"{p.name + '=N':<22}{describe(p)}" for p in (K_MIN, K_MAX, SILHOUETTE_SAMPLE)
    )


def _act(arguments: Namespace) -> None:
    given = settings(arguments)
    table = read_table(arguments)
    result = with_progress(msg("Running"), lambda: sweep(table, arguments.algorithm, **given))
    notes = [*table.notes, *result.notes]
    if arguments.json:
        print_json(result.fields | {"notes": notes})
        return
    curves = result.curves
    print(*map(printable, notes), "", sep="\n")
    columns = [["K", *curves.counts], *(_column(curves, by) for by in curves.scores)]
    print_grid(list(zip(*columns, strict=True)))
    print("", curves.verdict, sep="\n")
    if result.elbow is not None:
        print(msg("The elbow is at K = {k}.", k=result.elbow))


def _column(curves: Curves, criterion: Criterion) -> list[object]:
    best, scores = curves.best(criterion), zip(curves.counts, curves.scores[criterion], strict=True)
    return [criterion.label, *(score_text(score) + " *" * (k == best) for k, score in scores)]


COMMAND = Command("sweep", msg("Try each number of clusters, and suggest one."), _declare, _act)
