"""Scene files: a zip of one JSON description and the table's numbers. See docs/scenes.md."""

import os
import zipfile
import zlib
from typing import Annotated, Any

import msgspec
import numpy as np

from clustviz.core.errors import InputError, could_not_open
from clustviz.core.files import replacing
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.core.parameters import Values
from clustviz.data.photo import Photo
from clustviz.data.preparation import SCALE
from clustviz.data.reading import limits
from clustviz.data.reading.photos import holds_every_pixel
from clustviz.data.table import Table
from clustviz.distance.points import default_scale
from clustviz.scene.box import Angles
from clustviz.scene.cluster_names import ClusterName, ClusterNames
from clustviz.scene.projection import AxesChoice
from clustviz.scene.report_plan import ReportPlan
from clustviz.scene.scene import Scene
from clustviz.scene.setup import Setup
from clustviz.scene.snapshot import Corners, Layout, Snapshot
from clustviz.scene.stored_table import NUMBER, StoredTable, describe_table, restore_table

VERSION = 2  # raised when the format changes, or the way that an automatic value is worked out

_DESCRIPTION, _NUMBERS, _NEW_NUMBERS = "scene.json", "values.f64", "new-values.f64"
_PHOTO = "photo"


class _Pane(msgspec.Struct):
    algorithm: str
    metric: str
    settings: dict[str, Any]
    step: Annotated[int, msgspec.Meta(ge=-(2**31), le=2**31)]
    automatic: dict[str, Any] = {}  # the values that were worked out for the other settings


class _Versioned(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _File(_Versioned):
    table: StoredTable
    panes: Annotated[list[_Pane], msgspec.Meta(min_length=1, max_length=2)]
    active: Annotated[int, msgspec.Meta(ge=0)] = 0
    axes: AxesChoice = None
    switches: dict[str, bool] = {}
    view: Corners | None = None
    page: str | None = None
    layout: Layout = Layout.USUAL
    new_rows: StoredTable | None = None
    angles: Angles = msgspec.field(default_factory=Angles)
    names: tuple[ClusterName, ...] = ()
    colour_by: str | None = None
    report: ReportPlan = msgspec.field(default_factory=ReportPlan)


def write_scene(path: str | os.PathLike[str], snapshot: Snapshot) -> None:
    scene, table = snapshot.scene, snapshot.scene.table
    description = msgspec.json.encode(_describe(snapshot))
    if not (is_photo_alone := holds_every_pixel(table)):
        limits.check_shape(len(table), len(table.columns))  # never write what could not be opened
    _check_description(description)
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_DESCRIPTION, description, zipfile.ZIP_DEFLATED, compresslevel=1)
        if table.photo:
            archive.writestr(_PHOTO, table.photo.content)
        if not is_photo_alone:
            _write_numbers(archive, _NUMBERS, table)
        if scene.new_rows is not None:
            _write_numbers(archive, _NEW_NUMBERS, scene.new_rows)


def _describe(snapshot: Snapshot) -> _File:
    """The reverse of `_snapshot`."""
    scene, table = snapshot.scene, snapshot.scene.table
    steps = (*snapshot.steps, 0, 0)
    automatic: tuple[Values, ...] = (*snapshot.automatic, {}, {})
    panes = [
        _Pane(
            setup.algorithm_name, setup.metric, _settings(setup), step, _used(table, setup, found)
        )
        for setup, step, found in zip(scene.panes, steps, automatic, strict=False)
    ]
    return _File(
        version=VERSION,
        table=describe_table(table),
        panes=panes,
        active=scene.active,
        axes=scene.axes,
        switches=dict(scene.switches),
        view=snapshot.view,
        page=snapshot.page,
        layout=snapshot.layout,
        new_rows=None if scene.new_rows is None else describe_table(scene.new_rows),
        angles=snapshot.angles,
        names=scene.names.given,
        colour_by=scene.colour_by,
        report=scene.report,
    )


def _write_numbers(archive: zipfile.ZipFile, name: str, table: Table) -> None:
    with archive.open(name, "w") as numbers:
        for index, column in enumerate(table.columns):
            checkpoint(index / len(table.columns))
            numbers.write(column.values.astype(NUMBER).tobytes())


def read_scene(path: str | os.PathLike[str]) -> Snapshot:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_description(description := _unpacked(archive, _DESCRIPTION))
            if (version := msgspec.json.decode(description, type=_Versioned).version) > VERSION:
                raise InputError(
                    msg(
                        "{path} was saved by a newer clustviz (scene version {version}). "
                        "Update clustviz to open it.",
                        path=path,
                        version=version,
                    )
                )
            saved = msgspec.json.decode(description, type=_File)
            table, new_rows = _read_table(archive, saved.table), None
            if saved.new_rows is not None:
                new_rows = restore_table(saved.new_rows, _unpacked(archive, _NEW_NUMBERS))
            return _snapshot(saved, table, new_rows)
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise could_not_open(path, error) from error
    except (
        *(zipfile.BadZipFile, zlib.error, msgspec.MsgspecError),
        *(OSError, EOFError, LookupError, RuntimeError, TypeError, ValueError),
    ) as error:
        raise InputError(
            msg("{path} is damaged, or is not a scene ({reason}).", path=path, reason=error)
        ) from error


def _read_table(archive: zipfile.ZipFile, saved: StoredTable) -> Table:
    members = archive.namelist()
    photo = Photo.of(_unpacked(archive, _PHOTO)) if _PHOTO in members else None
    is_photo_alone = photo is not None and _NUMBERS not in members
    return restore_table(saved, None if is_photo_alone else _unpacked(archive, _NUMBERS), photo)


def _check_description(description: bytes) -> None:
    """Three bytes of JSON can take sixty in memory, so its items are counted first."""
    limits.check_size(len(description))
    limits.check_shape(0, 0, sum(map(description.count, b",[{")) // 2)


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    size = archive.getinfo(name).file_size
    limits.check_size(size)
    with archive.open(name) as member:
        return member.read(size + 1)  # to its end, so that the checksum is tested


def _settings(setup: Setup) -> dict[str, Any]:
    """Defaults too, so that a later change to one cannot change a saved run. JSON has no inf."""
    return {
        name: "inf" if value == np.inf else value
        for name, value in setup.values.items()
        if value is not None
    }


def _used(table: Table, setup: Setup, found: Values) -> dict[str, Any]:
    """What was worked out from the data, so that a later version can give the same result."""
    used = {**found, SCALE.name: default_scale(table, setup.measure)}
    return {
        parameter.name: np.asarray(used[parameter.name]).item()
        for parameter in setup.parameters
        if parameter.name in used
        and setup.values[parameter.name] is None
        and not parameter.replaces
    }


def _setup(pane: _Pane, table: Table, version: int) -> Setup:
    """An older file's automatic values become fixed, since today's rules may give others."""
    setup = Setup.of(pane.algorithm, pane.metric, **pane.settings)
    if version == VERSION:
        return setup
    used = _automatic_in_version_1(setup, table) if version == 1 else dict(pane.automatic)
    if used.get(SCALE.name) == default_scale(table, setup.measure):
        del used[SCALE.name]  # it can stay automatic
    return Setup.of(pane.algorithm, pane.metric, **(used | pane.settings))


def _automatic_in_version_1(setup: Setup, table: Table) -> dict[str, Any]:
    """Version 1 did not store them, so these are its rules."""
    used = {SCALE.name: "none" if table.same_units or setup.measure.raw else "zscore"}
    return used | {"eps_rule": "knee"} if "eps_rule" in setup.values else used


def _snapshot(saved: _File, table: Table, new_rows: Table | None) -> Snapshot:
    if saved.version == 1 and saved.axes is None and len(table.features) == 3:
        saved.axes = 1, 2  # it had no 3D, and showed three columns on their first two components
    panes = tuple(_setup(pane, table, saved.version) for pane in saved.panes)
    scene = Scene(
        table,
        panes,
        min(saved.active, len(panes) - 1),
        saved.axes,
        saved.switches,
        new_rows=new_rows,
        names=ClusterNames(saved.names),
        colour_by=saved.colour_by,
        report=saved.report,
    )
    view = saved.view if saved.view and (np.diff(saved.view, axis=0) > 0).all() else None
    steps = tuple(pane.step for pane in saved.panes)
    angles = saved.angles.turned(0, 0)  # which brings them into their range
    return Snapshot(scene, steps, view, saved.page, layout=saved.layout, angles=angles)
