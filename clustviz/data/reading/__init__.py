"""One reader for files, pasted cells, data frames and arrays.

The modules that do the work import pandas, so they are imported on first use.
"""

import os
from pathlib import Path
from typing import Any

from clustviz.core.errors import InputError
from clustviz.data import photo
from clustviz.data.matrix_shapes import squared_if_matrix
from clustviz.data.reading.options import WINDOW_PIXELS, Source
from clustviz.data.table import Table

SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".gz"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".arff", ".npy", ".sav", ".zsav", ".dta"),
    *photo.SUFFIXES,
)


class UnopenedFileError(InputError):
    """The file could not be opened at all, so no reading option would help."""


def read(path: str | os.PathLike[str], **options: Any) -> Table:
    """The table in a file, whose format is told from its content. See `options.OPTIONS`."""
    return read_source(Source(Path(path), options))


def for_window(path: str | os.PathLike[str], **options: Any) -> Source:
    """A file as the window reads it, which is with only a sample of a photo's pixels."""
    return Source(Path(path).absolute(), options, usual_pixels=WINDOW_PIXELS)


def read_text(text: str, **options: Any) -> Table:
    """The table in cells that were copied from a spreadsheet or typed."""
    return read_source(Source(text, options))


def read_source(source: Source) -> Table:
    from clustviz.data.reading import formats

    return formats.read_source(source)


def from_frame(frame: Any) -> Table:
    """A pandas DataFrame or Series, with the kinds and roles that a file would get."""
    from clustviz.data.reading import frames

    return squared_if_matrix(frames.from_frame(frame))


def from_array(points: Any) -> Table:
    """Rows of numbers, every column a feature. A flat list is one column."""
    from clustviz.data.reading import arrays

    return arrays.from_array(points)
