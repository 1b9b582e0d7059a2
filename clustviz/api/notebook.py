"""A result for a notebook: as a picture with a summary, and as a DataFrame."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from clustviz.api.publishing import renderer
from clustviz.core.errors import InputError
from clustviz.data.export import sheet_cells
from clustviz.data.table import Column, Kind, Role, distinct_names
from clustviz.documents import Block, Figure, Marked, Text
from clustviz.documents.html import to_fragment
from clustviz.handouts.draft import Picture, Subject
from clustviz.handouts.report.tables import clusters
from clustviz.handouts.report.whole import findings, usual_title
from clustviz.scene.cluster_names import with_name_column

_SILHOUETTE_SAMPLE = 5000  # so that showing a large result is quick


def summary_html(subject: Subject) -> str:
    run = subject.run
    blocks: list[Block] = [Text(Marked(usual_title(run), strong=True))]
    with suppress(InputError):  # where Qt cannot start, the summary is still of use
        picture = Picture(subject)
        blocks.append(Figure(renderer().draw([picture])[picture], width=1))
    blocks += findings(run)
    if run.compute().labels is not None:
        blocks += clusters(subject, _SILHOUETTE_SAMPLE)
    blocks += [Text(note, note=True) for note in run.prepare().notes]
    return to_fragment(blocks)


def as_frame(subject: Subject, given: pd.DataFrame | None) -> pd.DataFrame:
    """`given` is the caller's own DataFrame, whose index and types are then kept."""
    table, added = subject.run.labelled()
    extra = with_name_column(added, subject.names)
    if given is not None and table is subject.run.table:
        frame = pd.DataFrame(given).copy()
    else:
        frame = pd.DataFrame({column.name: _cells(column) for column in table.columns})
    names = distinct_names([*map(str, frame.columns), *extra])[frame.shape[1] :]
    return frame.assign(**dict(zip(names, extra.values(), strict=True)))


def _cells(column: Column) -> Any:
    values = column.values
    if column.levels and column.kind is not Kind.TEXT:
        codes = np.nan_to_num(values, nan=-1).astype(int)
        return pd.Categorical.from_codes(codes, column.levels, column.kind is Kind.ORDINAL)
    if column.levels or column.role is Role.IDENTIFIER:  # a code such as 007 stays as written
        return sheet_cells(column, slice(0, len(values)))
    is_whole = (np.abs(values) < 2**53).all() and not (values % 1).any()
    return values.astype(np.int64 if is_whole else float)
