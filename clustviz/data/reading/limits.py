"""How much the reader takes on. More is refused before it can fill the memory."""

from clustviz.core.errors import InputError
from clustviz.core.messages import msg

MOST_ROWS = 5_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 30_000_000
MOST_PIXEL_ROWS = 25_000_000  # a photo has only three columns, and no text
MOST_BYTES = 400_000_000  # once unpacked


def check_shape(rows: int, columns: int, other_cells: int = 0) -> None:
    if rows > MOST_ROWS:
        raise InputError(msg("The table has more than the limit of {n} rows.", n=MOST_ROWS))
    if columns > MOST_COLUMNS:
        raise InputError(msg("The table has more than the limit of {n} columns.", n=MOST_COLUMNS))
    if rows * columns + other_cells > MOST_CELLS:
        raise InputError(msg("The table has more than the limit of {n} cells.", n=MOST_CELLS))


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            msg("The file holds more than the limit of {n} MB of data.", n=MOST_BYTES // 10**6)
        )
