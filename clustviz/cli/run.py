"""`clustviz run`: one algorithm on one file."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from clustviz.algorithms.contract import Algorithm
from clustviz.algorithms.registry import ALGORITHMS, METHOD
from clustviz.api.running import Result, run
from clustviz.cli.arguments import (
    Command,
    OutputPath,
    Parser,
    add_file,
    add_json,
    add_settings,
    describe,
    read_table,
    reading_options,
    settings,
    usage_error,
)
from clustviz.cli.output import print_grid, print_json, print_paragraph, printable, showing_progress
from clustviz.core.errors import InputError
from clustviz.core.messages import msg, number
from clustviz.core.timeline import cluster_name
from clustviz.data.preparation import SCALE
from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES, Measure
from clustviz.export import photo
from clustviz.handouts.draft import check_document_name
from clustviz.scene.run import Run
from clustviz.scene.snapshot import SCENE_SUFFIX

_LONGEST_SHOWN = 200


def _declare(parser: Parser) -> None:
    add_file(parser)
    choices = msg(
        "{names}. Leave it out if FILE is a saved scene.",
        names=" | ".join([*METHOD.options, "MINE.py"]),
    )
    parser.add("algorithm", choices, metavar="ALGORITHM", nargs="?")
    add_settings(parser)
    add_json(parser)
    parser.add("--explain", msg("Print the explanation of each step."), action="store_true")
    parser.add(
        "--output", msg("Write the rows with their cluster."), metavar="LABELS.csv", type=OutputPath
    )
    parser.add(
        "--assign",
        msg("Assign the rows of this file to the clusters, and write them to the --output file."),
        metavar="NEW.csv",
    )
    parser.add(
        "--silhouette", msg("With --output, add each row's silhouette."), action="store_true"
    )
    parser.add(
        "--components",
        msg("With --output, add the scores on the first N principal components."),
        metavar="N",
        type=int,
        default=0,
    )
    parser.add(
        "--tree",
        msg("Write the tree as Newick (.nwk) or as a linkage table (.csv)."),
        metavar="TREE.nwk",
        type=OutputPath,
    )
    parser.add(
        "--solution",
        msg("Write the worked solution as .pdf, .html or .md."),
        metavar="OUT",
        type=OutputPath,
    )
    parser.add(
        "--report", msg("Write a report as .pdf, .html or .md."), metavar="OUT", type=OutputPath
    )
    parser.add(
        "--include",
        msg("The names of the figures and tables to put in the report, or “all”."),
        metavar="NAME,…",
    )
    parser.add(
        "--save",
        msg("Save the run as a scene, which the window can open."),
        metavar="SCENE.clustviz",
        type=OutputPath,
    )
    owners: list[Algorithm | Measure] = [*ALGORITHMS.values(), *MEASURES.values()]
    parser.epilog = "\n".join(
        f"{owner.name}:\n" + "".join(f"  {p.name:<20}{describe(p)}\n" for p in owner.parameters)
        for owner in owners
        if owner.parameters
    )


def _run_table(arguments: Namespace) -> tuple[Table, Result]:
    if arguments.algorithm is None:
        raise usage_error(msg("Missing arguments: {names}", names="ALGORITHM"), "clustviz run")
    given = settings(arguments)
    repaints = Path(arguments.output or "").suffix.lower() == photo.SUFFIX
    table = read_table(arguments, sample_photo=repaints)  # every pixel is repainted all the same
    return table, showing_progress(msg("Running"), lambda: run(table, arguments.algorithm, **given))


def _run_scene(arguments: Namespace) -> tuple[Table, Result]:
    from clustviz.scene.storage import read_scene

    if arguments.algorithm or settings(arguments) or reading_options(arguments):
        raise InputError(msg("A scene runs as it was saved, so give no algorithm or settings."))
    scene = showing_progress(msg("Reading"), lambda: read_scene(arguments.file)).scene
    work = Run(scene.table, scene.setup)
    return scene.table, showing_progress(msg("Running"), lambda: Result(work, scene))


def _act(arguments: Namespace) -> None:
    if arguments.assign and not arguments.output:
        raise InputError(msg("--assign needs --output, to say where the new rows are written."))
    if arguments.include is not None and not arguments.report:
        raise InputError(msg("--include needs --report, to say where the report is written."))
    for document in filter(None, (arguments.solution, arguments.report)):
        check_document_name(Path(document))  # before a run that may be long
    is_scene = Path(arguments.file).suffix.lower() == SCENE_SUFFIX
    table, result = _run_scene(arguments) if is_scene else _run_table(arguments)
    extras = {"silhouette": arguments.silhouette, "components": arguments.components}
    export: Callable[[str], None] = partial(result.export, **extras)
    if arguments.assign:
        export = partial(result.export_new_rows, arguments.assign)
        if arguments.report or arguments.save:
            result = result.with_new_rows(arguments.assign)
    for path, write in (
        (arguments.tree, result.export_tree),
        (arguments.output, export),
        (arguments.save, result.save),
    ):
        if path:
            showing_progress(msg("Writing"), partial(write, path))
    # Qt draws on the main thread only, so these cannot go through `showing_progress`.
    if arguments.solution:
        result.solution(arguments.solution)
    if arguments.report:
        result.report(arguments.report, include=arguments.include)
    if arguments.explain:
        stream = sys.stderr if arguments.json else sys.stdout
        for index, step in enumerate(result.steps):
            print(f"{index}. {printable(step.message)}", file=stream)
    if arguments.json:
        notes = [*table.notes, *result.notes]
        how = {"algorithm": result.algorithm, "metric": result.metric, "scale": result.scale}
        names = {"cluster_names": result.cluster_names} if result.cluster_names else {}
        print_json({**how, "columns": result.columns, "notes": notes, **result.fields, **names})
    else:
        _summarise(table, result)


def _summarise(table: Table, result: Result) -> None:
    algorithm = result.setup.algorithm
    how = msg(
        "{algorithm} on {columns}. Scaling: {scale}. Metric: {metric}.",
        algorithm=algorithm.label,
        columns=result.columns,
        scale=SCALE.options[result.scale],
        metric=result.setup.measure.label if algorithm.takes_metric else msg("none"),
    )
    print_paragraph([*table.notes, how, *result.notes, result.steps[-1].message])
    if algorithm.finds_clusters:
        labels, sizes = np.unique(result.labels, return_counts=True)
        names = [cluster_name(k, result.cluster_names) for k in labels]
        print_grid([[name, number(size)] for name, size in zip(names, sizes, strict=True)])
        print()
    # PCA of a matrix has as many eigenvalues as rows, and they are its whole result.
    describes_rows = algorithm.finds_clusters or result.setup.measure.has_coordinates
    for name, value in result.fields.items():
        array = np.asarray(value)
        per_row = describes_rows and array.ndim and len(array) >= len(table) - 1
        if name != "labels" and array.size <= _LONGEST_SHOWN and not per_row:
            text = np.array2string(array, precision=4, suppress_small=True, prefix=f"{name}: ")
            print(f"{name}: {text}")


COMMAND = Command(
    "run", msg("Run an algorithm on a file, or run a saved scene again."), _declare, _act
)
