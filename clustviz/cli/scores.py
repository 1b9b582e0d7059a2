"""`clustviz scores`: how good one clustering is, and what its clusters are like."""

from argparse import Namespace

from clustviz.api.judging import SILHOUETTE_SAMPLE, Scores, scores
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
from clustviz.core.errors import InputError
from clustviz.core.messages import msg, number
from clustviz.quality.criteria import score_text


def _declare(parser: Parser) -> None:
    add_file(parser)
    source = msg("An algorithm to run, or a column that holds the clusters.")
    parser.add("labels", source, metavar="ALGORITHM|COLUMN")
    add_settings(parser)
    parser.add("--classes", msg("The column of known classes."), metavar="COLUMN")
    add_json(parser)
    parser.epilog = f"{SILHOUETTE_SAMPLE.name}=N  {describe(SILHOUETTE_SAMPLE)}"


def _act(arguments: Namespace) -> None:
    given = {"classes": arguments.classes, **settings(arguments)}
    if "labels" in given:
        raise InputError(
            msg("Give the algorithm or the column right after the file name, without “labels=”.")
        )
    table = read_table(arguments)
    result = showing_progress(msg("Running"), lambda: scores(table, arguments.labels, **given))
    notes = [*table.notes, *result.notes]
    if arguments.json:
        print_json(result.fields | {"notes": notes})
        return
    print_paragraph(notes)
    _print_clusters(result)
    _print_means(result)
    _print_agreement(result)


def _print_clusters(result: Scores) -> None:
    print(msg("Mean silhouette: {value}", value=score_text(result.silhouette)))
    rows = [
        [c["name"], number(c["size"]), score_text(c["silhouette"]), c["summary"]]
        for c in result.clusters
    ]
    print_grid([["", msg("Size"), msg("Silhouette"), msg("What sets it apart")], *rows])


def _print_means(result: Scores) -> None:
    rows = [
        [feature.column.name, *map(feature.text, [*feature.typical, feature.overall])]
        for feature in result.profiles.features
    ]
    if rows:
        print()
        print_grid([[msg("Mean"), *(c["name"] for c in result.clusters), msg("All")], *rows])


def _print_agreement(result: Scores) -> None:
    if result.adjusted_rand is not None:
        print()
        print(msg("Adjusted Rand index: {value}", value=score_text(result.adjusted_rand)))
    if result.classes and result.contingency is not None:
        counted = zip(result.clusters, result.contingency, strict=True)
        print_grid([["", *result.classes], *([c["name"], *map(number, n)] for c, n in counted)])


COMMAND = Command(
    "scores", msg("Evaluate a clustering, and describe each cluster."), _declare, _act
)
