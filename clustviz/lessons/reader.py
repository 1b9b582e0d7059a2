"""Reading lessons: TOML files of a few stops, each saying only what changes (docs/lessons.md)."""

import os
import re
import tomllib
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from clustviz.algorithms.registry import METHOD
from clustviz.core.errors import InputError, could_not_open
from clustviz.core.messages import RESOURCES, msg
from clustviz.data import generators, reading
from clustviz.data.magnitudes import LARGEST_VALUE
from clustviz.data.samples import SAMPLES, sample
from clustviz.data.table import Column, Kind, Role, Table
from clustviz.distance.measures import METRIC
from clustviz.lessons.lesson import (
    MOST_CHARACTERS,
    MOST_STOPS,
    Lesson,
    Stop,
    Vocabulary,
    Words,
    at_stop,
)
from clustviz.scene.box import Angles
from clustviz.scene.projection import TSNE, AxesChoice
from clustviz.scene.scene import Scene
from clustviz.scene.setup import Setup
from clustviz.scene.snapshot import SCENE_SUFFIX, Corners, Layout, Snapshot
from clustviz.scene.storage import read_scene

MOST_BYTES = 1_000_000
_MOST_CELLS = 50_000_000  # in the tables of all stops, which are held at once

_Line = Annotated[str, Meta(max_length=MOST_CHARACTERS)]
_Axes = Annotated[tuple[str | Annotated[int, Meta(ge=1)], ...], Meta(min_length=2, max_length=3)]
_Degrees = Annotated[float, Meta(ge=-360, le=360)]
_Words = _Line | Annotated[dict[str, _Line], Meta(min_length=1)]


class _Data(Struct, forbid_unknown_fields=True):
    shape: str | None = None
    count: int | None = None
    noise: float | None = None
    seed: int | None = None
    sample: str | None = None
    points: list[list[float]] | None = None
    names: list[str] | None = None
    file: str | None = None


class _Method(Struct, forbid_unknown_fields=True, kw_only=True):
    algorithm: str | None = None
    metric: str | None = None
    settings: dict[str, Any] = msgspec.field(default_factory=dict)


class _Entry(_Method, kw_only=True):
    text: _Words
    task: _Words = msgspec.field(default="", name="try")
    data: _Data | None = None
    columns: list[str] | None = None
    axes: _Axes | Literal["auto", "tsne"] | None = None
    angles: tuple[_Degrees, _Degrees] | None = None
    view: Corners | Literal["auto"] | None = None
    compare: _Method | bool | None = None
    step: Annotated[int, Meta(ge=0)] | str | None = None
    fine: bool | Literal["auto"] | None = None
    show: dict[str, bool] = msgspec.field(default_factory=dict)
    colour_by: str | None = None
    page: str | None = None
    layout: Layout | None = None
    tool: str | None = None
    formula: _Line = ""
    controls: list[str] | None = None
    select: list[int | str] | None = None


class _File(Struct, forbid_unknown_fields=True):
    title: _Words
    stop: Annotated[list[dict[str, Any]], Meta(min_length=1)]


def shipped() -> dict[Path, Words]:
    """The lessons that come with clustviz and their titles, in teaching order."""
    return {path: _parse(path).title for path in sorted((RESOURCES / "lessons").glob("*.toml"))}


def next_to(path: Path, direction: int) -> Path | None:
    """The lesson after this one in its folder, by name; or before it, if `direction` is -1."""
    with suppress(OSError, ValueError):
        files = sorted(path.parent.glob("*.toml"), key=_natural_order)[::direction]
        for other in files[files.index(path) + 1 :]:
            with suppress(InputError):
                if other.is_file() and _parse(other):
                    return other
    return None


def _natural_order(path: Path) -> str:
    """So that week 10 follows week 9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), path.name.lower())


def read_lesson(path: str | os.PathLike[str], known: Vocabulary) -> Lesson:
    path = Path(path).absolute()
    written, stops = _parse(path), []
    if len(written.stop) > MOST_STOPS:
        raise InputError(
            msg(
                "{name} has {n} stops, but a lesson can have at most {limit}.",
                name=path.name,
                n=len(written.stop),
                limit=MOST_STOPS,
            )
        )
    stop = Stop(Snapshot(Scene(generators.generate("blobs"))))
    for number, fields in enumerate(written.stop, 1):
        try:
            stop = _next_stop(stop, msgspec.convert(fields, _Entry), path.parent, known)
            stops.append(stop)
            require_room({each for stop in stops for each in stop.place.scene.table.columns})
        except (InputError, msgspec.ValidationError) as error:
            raise at_stop(path, number, error) from error
    return Lesson(path, written.title, tuple(stops))


def _parse(path: Path) -> _File:
    try:
        with path.open("rb") as stream:
            content = stream.read(MOST_BYTES + 1)
        if len(content) <= MOST_BYTES:
            return msgspec.convert(tomllib.loads(content.decode("utf-8-sig")), _File)
    except OSError as error:
        raise could_not_open(path, error) from error
    except UnicodeError as error:
        raise InputError(msg("{name} must be saved as UTF-8 text.", name=path.name)) from error
    except (ValueError, RecursionError) as error:
        raise InputError(
            msg("{name} is damaged, or is not a lesson ({reason}).", name=path.name, reason=error)
        ) from error
    raise too_large(path)


def too_large(path: Path) -> InputError:
    return InputError(msg("{name} is too large for a lesson: the limit is 1 MB.", name=path.name))


def _next_stop(before: Stop, entry: _Entry, folder: Path, known: Vocabulary) -> Stop:
    """What the entry does not mention stays as it was."""
    if entry.data:
        opened = _opened(before.place, entry.data, folder)
        before = replace(before, place=opened, step=None, selected=())
    place = before.place
    scene = _changed(place.scene, entry)
    if scene.setup.algorithm is not place.scene.setup.algorithm:
        before, place = replace(before, step=None, fine=None), replace(place, steps=())
    for name in entry.show:
        _require_known("show", name, known.switches)
    page = _require_known("page", entry.page, known.pages) if entry.page else place.page
    layout, fine = entry.layout or place.layout, before.fine if entry.fine is None else entry.fine
    angles = Angles(0, 0).turned(*entry.angles) if entry.angles else place.angles
    return Stop(
        replace(
            place, scene=scene, page=page, view=_view(place, entry), layout=layout, angles=angles
        ),
        text=entry.text,
        task=entry.task,
        step=before.step if entry.step is None else entry.step,
        fine=None if fine == "auto" else fine,
        tool=_require_known("tool", entry.tool, known.tools) if entry.tool else before.tool,
        selected=before.selected if entry.select is None else _rows(scene, entry.select),
        formula=entry.formula,
        controls=_controls(scene, entry),
    )


def _controls(scene: Scene, entry: _Entry) -> tuple[str, ...]:
    """Unless the entry names them, they are the ones that it sets."""
    if entry.controls is None:
        return (METRIC.name, *entry.settings) if entry.metric else tuple(entry.settings)
    parameters = (METHOD, METRIC, *(p for setup in scene.panes for p in setup.parameters))
    known = dict.fromkeys(parameter.name for parameter in parameters)
    return tuple(_require_known("controls", name, known) for name in entry.controls)


def _opened(before: Snapshot, data: _Data, folder: Path) -> Snapshot:
    shaping = {"count": data.count, "noise": data.noise, "seed": data.seed}
    match {name for name in data.__struct_fields__ if getattr(data, name) is not None}:
        case keys if data.shape is not None and keys <= {"shape", *shaping}:
            shape = _require_known("shape", data.shape, generators.SHAPES)
            table = generators.generate(shape, **shaping)
        case keys if data.sample is not None and len(keys) == 1:
            table = sample(_require_known("sample", data.sample, SAMPLES))
        case keys if data.points is not None and keys <= {"points", "names"}:
            table = _table_of_points(data.points, data.names)
        case keys if data.file is not None and len(keys) == 1:
            path = _path_inside(folder, data.file)
            if path.suffix.lower() == SCENE_SUFFIX:
                return read_scene(path)
            table = reading.read_source(reading.for_window(path))
        case _:
            raise InputError(
                msg(
                    "data takes just one of these: shape (with count, noise and seed), sample, "
                    "points (with names) or file."
                )
            )
    return Snapshot(before.scene.with_new_table(table), page=before.page, layout=before.layout)


def _table_of_points(points: list[list[float]], names: list[str] | None) -> Table:
    table = replace(reading.from_array(points), name=msg("Lesson points"))
    if names is None:
        return table
    if len(names) != len(table):
        raise InputError(
            msg("There are {n} points but {names} names.", n=len(table), names=len(names))
        )
    column = Column("name", np.arange(len(names), dtype=float), Kind.TEXT, Role.IDENTIFIER)
    return replace(table, columns=(replace(column, levels=tuple(names)), *table.columns))


def _path_inside(folder: Path, name: str) -> Path:
    """A lesson may come from anyone, so it opens nothing else on the reader's computer."""
    path = Path(os.path.realpath(folder / name.replace("\0", "")))
    if not path.is_relative_to(os.path.realpath(folder)):
        raise InputError(msg("“{name}” must be in the lesson's own folder.", name=name))
    return path


def _changed(scene: Scene, entry: _Entry) -> Scene:
    if entry.columns is not None:
        scene = scene.with_table(scene.table.with_features(entry.columns))
    if entry.colour_by is not None:
        name = scene.table[entry.colour_by].name if entry.colour_by else None
        scene = replace(scene, colour_by=name)
    scene = replace(scene, axes=_axes(scene, entry))
    first, *others = _applied(scene.panes[0], entry), *scene.panes[1:]
    if entry.compare is False:
        others = []
    elif entry.compare is not None:
        second = (others or [first])[0]
        others = [second if entry.compare is True else _applied(second, entry.compare)]
    active = min(scene.active, len(others))
    switches = {**scene.switches, **entry.show}
    return replace(scene, panes=(first, *others), active=active, switches=switches)


def _axes(scene: Scene, entry: _Entry) -> AxesChoice:
    if entry.axes is None:
        is_flat = isinstance(entry.view, tuple) and len(scene.table.features) == 3
        return scene.axes or ((1, 2) if is_flat else None)  # the corners of a view are on a plane
    if not isinstance(entry.axes, tuple):
        return TSNE if entry.axes == TSNE else None
    if len(set(map(type, entry.axes))) > 1:
        raise InputError(msg("axes takes names of columns or numbers of components, but not both."))
    return tuple(scene.table[axis].name if isinstance(axis, str) else axis for axis in entry.axes)


def _view(before: Snapshot, entry: _Entry) -> Corners | None:
    if not isinstance(entry.view, tuple):
        return None if entry.view or entry.axes or entry.columns else before.view
    if not all(-LARGEST_VALUE < a < b < LARGEST_VALUE for a, b in zip(*entry.view, strict=True)):
        raise InputError(msg("view takes the lower left corner, then the upper right one."))
    return entry.view


def _applied(setup: Setup, method: _Method) -> Setup:
    bare = Setup.of(method.algorithm or setup.algorithm_name, method.metric or setup.metric)
    names = [parameter.name for parameter in bare.parameters]
    values = {
        _require_known("settings", name, names): None if value == "auto" else value
        for name, value in method.settings.items()
    }
    return setup.changed(method.algorithm, method.metric, **values)


def _rows(scene: Scene, wanted: list[int | str]) -> tuple[int, ...]:
    """Numbers count from 1. Where columns are clustered, it is they that are selected."""
    table, rows = scene.table, []
    by_columns = scene.setup.by_columns
    count = len(table.features) if by_columns else len(table)
    name_of = (lambda i: table.features[i].name) if by_columns else table.row_name
    has_names = any(isinstance(item, str) for item in wanted)
    by_name = {name_of(row): row for row in reversed(range(count))} if has_names else {}
    for item in wanted:
        rows.append(item - 1 if isinstance(item, int) else by_name.get(item, -1))
        if not 0 <= rows[-1] < count:
            raise InputError(msg("There is no row “{row}” to select.", row=str(item)))
    return tuple(rows)


def _require_known(key: str, name: str, names: Collection[str]) -> str:
    if name not in names:
        raise InputError(
            msg(
                "“{name}” is not a value for {key}. The values are: {names}.",
                key=key,
                name=name,
                names=", ".join(names),
            )
        )
    return name


def require_room(columns: Iterable[Column]) -> None:
    if sum(len(column.values) for column in columns) > _MOST_CELLS:
        raise InputError(msg("A lesson's tables may hold at most {n} cells.", n=_MOST_CELLS))
