"""How the analysis was done, in enough detail to repeat it."""

from collections.abc import Iterator
from pprint import pformat
from typing import Any

import numpy as np

from clustviz import __version__
from clustviz.algorithms.script import keywords
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.data import preparation, reading
from clustviz.data.column_transforms import NO_TRANSFORM
from clustviz.data.table import Column
from clustviz.documents import Block, Text
from clustviz.handouts.inputs import listed, setting_text, settings_used
from clustviz.handouts.report.data import spaced, unmeasured
from clustviz.scene.document import file_source
from clustviz.scene.run import Run

_CODE_WIDTH, _LONGEST_CODE = 70, 1500  # characters
_SCALINGS = {
    "none": msg("The columns were not scaled."),
    "zscore": msg(
        "Each column was turned into z-scores, with a standard deviation that divides by n."
    ),
    "zscore-sample": msg(
        "Each column was turned into z-scores, with a standard deviation that divides by n − 1."
    ),
    "robust": msg("Each column was centred on its median and divided by its interquartile range."),
    "minmax": msg("Each column was scaled to the range from 0 to 1."),
}
_WITH_SCENE = msg(
    "To repeat the analysis exactly, open the saved scene, which holds the data and every setting."
)


def method(run: Run) -> Iterator[Block]:
    yield Text(spaced([*_preparation(run), *_algorithm(run)]))
    lines = _code(run)
    if sum(map(len, lines)) > _LONGEST_CODE:
        yield Text(_WITH_SCENE)
        return
    if load := _loading(run):
        yield Text(msg("This Python code repeats the analysis:"))
    else:
        yield Text(spaced([_WITH_SCENE, msg("In Python, with the same table as data:")]))
    yield Text("\n".join(["import clustviz", *load, *lines]), code=True)


def _preparation(run: Run) -> Iterator[Message]:
    space, values = run.prepare(), run.setup.values
    prepared = space.prepared
    if not prepared.columns:  # its notes say how the matrix was taken
        yield from space.notes
        return
    if values["missing"] == "median" and any(column.missing for column in prepared.columns):
        yield msg(
            "Each missing value was replaced by its column's median, or by its commonest category."
        )
    if values["sample"] == len(prepared.rows) < len(run.table):
        yield msg("A random sample of {n} rows was drawn.", n=len(prepared.rows))
    if prepared.added_noise:
        yield msg("Noise with σ = {sigma} is added to every value.", sigma=prepared.added_noise)
    transforms = prepared.scaling.transforms
    for transform in dict.fromkeys(each for each in transforms if each is not NO_TRANSFORM):
        pairs = zip(prepared.columns, transforms, strict=True)
        yield msg(
            "These columns were transformed by {transform}: {names}.",
            transform=transform.label,
            names=listed([column.name for column, each in pairs if each is transform]),
        )
    yield _SCALINGS[prepared.scale]
    if prepared.by_columns:
        yield msg("Each point is a column of the table, compared across its rows.")
    if prepared.axes:
        count = prepared.points.shape[1]
        yield msg(
            "The data was reduced to its first principal components: {n} of them, which keep "
            "{share:.1%} of the variance.",
            n=count,
            share=prepared.axes.shares[:count].sum(),
        )
    stated = [*prepared.notes, *(reason.note for reason in unmeasured(run))]
    yield from (note for note in space.notes if note not in stated)  # the measure's own


def _algorithm(run: Run) -> Iterator[Message]:
    name = run.setup.algorithm.label
    yield msg("{algorithm} was run in clustviz {version}.", algorithm=name, version=__version__)
    settings = [
        msg("{name} = {value}", name=parameter.label, value=setting_text(parameter, value))
        for parameter, value in settings_used(run)
        if parameter not in preparation.PARAMETERS
    ]
    if settings:
        yield msg("Its settings were: {settings}.", settings="; ".join(map(str, settings)))
    if custom := run.setup.custom:
        yield msg("The algorithm is the user's own code, {name}.", name=custom.name)


def _code(run: Run) -> list[str]:
    """Users' text enters it only through `repr`, so it is always a string and never code."""
    setup, prepared = run.setup, run.prepare().prepared
    settings = {"metric": setup.measure.name, **setup.worth_stating}
    if prepared.columns:
        settings |= {"scale": prepared.scale, "columns": [c.name for c in prepared.columns]}
    if run.table.excluded:
        settings["exclude"] = list(run.table.excluded)
    algorithm = repr(setup.algorithm_name)
    if setup.custom and not setup.custom.path:
        algorithm = str(setup.custom.label)
    lines = (f"    {name}={_literal(value)}," for name, value in settings.items())
    return ["result = clustviz.run(", f"    data, {algorithm},", *lines, ")"]


def _literal(value: Any) -> str:
    """A list is broken between its items, so that a narrow page need not break a name."""
    if isinstance(value, list | tuple):
        width = _CODE_WIDTH if repr(value).isascii() else _CODE_WIDTH * 2 // 3  # Hangul is wider
        return pformat(list(value), width=width, compact=True).replace("\n", "\n       ")
    return repr("inf" if value == np.inf else value)


def _loading(run: Run) -> list[str]:
    """Nothing, unless a file still holds the data as it was analysed."""
    if not (source := file_source(run.table)):
        return []
    try:
        table = reading.read(source.origin, **source.given)
        used = run.prepare().prepared.columns or run.table.features
        if not all(_is_same(column, table[column.name]) for column in used):
            return []
    except InputError:
        return []
    arguments = filter(None, [repr(str(source.name)), keywords(**source.given)])
    return [f"data = clustviz.load({', '.join(arguments)})"]


def _is_same(one: Column, other: Column) -> bool:
    same_values = np.array_equal(one.values, other.values, equal_nan=True)
    return same_values and (one.kind, one.levels) == (other.kind, other.levels)
