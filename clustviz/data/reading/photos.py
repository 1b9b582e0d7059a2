"""A photo as a table, with a row for each pixel and a column for each of red, green and blue."""

import numpy as np

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.photo import CHANNELS, Photo, as_bytes
from clustviz.data.preparation import sample_of
from clustviz.data.reading.limits import MOST_PIXEL_ROWS
from clustviz.data.table import Column, Table


def from_photo(photo: Photo, count: int | None = None) -> Table:
    """Row by row from the top left. With `count`, at most that many pixels, drawn at random."""
    if count is None and len(photo) > MOST_PIXEL_ROWS:
        raise InputError(
            msg(
                "At most {n} pixels can become rows. Read a sample, such as pixels=100000.",
                n=MOST_PIXEL_ROWS,
            )
        )
    colours, notes = photo.pixels().reshape(-1, 3), photo.notes
    if count is not None and count < len(photo):
        colours = colours[sample_of(len(photo), count)]
        sampled = msg(
            "The rows are a random sample of {n} of the photo's {all} pixels.",
            n=count,
            all=len(photo),
        )
        notes = (sampled, *notes)
    columns = tuple(map(Column, CHANNELS, colours.T))
    return Table(columns, notes=notes, same_units=True, photo=photo)


def holds_every_pixel(table: Table) -> bool:
    """Whether its values are those of its photo, whole and unedited."""
    photo = table.photo
    if photo is None or (len(table), len(table.columns)) != (len(photo), len(CHANNELS)):
        return False
    channels = photo.pixels().reshape(-1, 3).T
    return all(map(np.array_equal, (column.values for column in table.columns), channels))


def colours_of(table: Table, rows: Ints) -> np.ndarray | None:
    """The red, green and blue of these rows, if they are pixels of a photo."""
    if table.photo is None or not set(CHANNELS) <= {column.name for column in table.columns}:
        return None
    return as_bytes(np.column_stack([table[name].values[rows] for name in CHANNELS]))
