"""From a file's bytes to a table, whose format is found from its content and not its name."""

import codecs
import gzip
import io
import re
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from clustviz.core.errors import InputError, reason_for
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg, plural
from clustviz.core.parameters import Values, resolve
from clustviz.data.matrix_shapes import squared_if_matrix
from clustviz.data.photo import Photo, is_photo
from clustviz.data.reading import UnopenedFileError
from clustviz.data.reading import options as declared
from clustviz.data.reading.arff import is_arff, read_arff
from clustviz.data.reading.arrays import from_array
from clustviz.data.reading.cells import Cells
from clustviz.data.reading.decoding import NOT_TEXT, in_utf8
from clustviz.data.reading.delimited import Delimited
from clustviz.data.reading.frames import from_frame
from clustviz.data.reading.grids import Grid, Reading, read_grid
from clustviz.data.reading.kinds import Notation
from clustviz.data.reading.limits import check_size
from clustviz.data.reading.options import Source
from clustviz.data.reading.photos import from_photo
from clustviz.data.reading.separators import holds_whole_lines
from clustviz.data.reading.spss_stata import is_spss_or_stata, read_spss_or_stata
from clustviz.data.reading.workbooks import Workbook
from clustviz.data.table import Kind, Table

_CHUNK = 8_000_000
_OPENING = 200_000  # bytes
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FILES = {
    rb"....ftyp(hei[cx]|mif1|avif)": msg(
        "The picture is in the HEIC or AVIF format. Save a copy of it as JPEG or PNG."
    ),
    rb"RD[ABX][23]\n|[ABX]\n\0\0\0[\x02\x03]": msg(
        'The file holds R data. In R, save its table with write.csv(table, "table.csv").'
    ),
    rb"PAR1\x15|ARROW1\0": msg(
        "The file is in the Parquet or Feather format. "
        "Open it in pandas, and save it as CSV with to_csv."
    ),
    rb"PK\x03\x04.{26}[^/\0]+\.npy": msg(
        "The file is a NumPy archive (.npz). Save one of its arrays as CSV with numpy.savetxt."
    ),
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": msg(
        "The file holds SAS data. In SAS, export its table as CSV."
    ),
    rb"MATLAB \d\.\d MAT-file": msg("The file holds MATLAB data. Save its table with writematrix."),
    rb"BZh\d1AY&SY|\xfd7zXZ": msg(
        "The file is compressed with bzip2 or xz. Unpack it. If it is R data, use write.csv in R."
    ),
    rb"%PDF-": msg("The file is a PDF document. Copy its table into a spreadsheet first."),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|meta|head|svg)": msg(
        "The file is a web page or XML. Open it in a spreadsheet, and save it as CSV or xlsx."
    ),
    rb'\s*(\[\s*[\[{]|\{\s*")': msg("The file is JSON. Save its table as CSV or xlsx."),
}


def read_source(source: Source) -> Table:
    options = resolve(declared.OPTIONS, source.given, msg("Reading a file"))
    sheets: tuple[str, ...] = ()
    if isinstance(source.origin, str):
        reading = _from_text(source.origin.encode(errors="replace"), options)
    elif (data := _content(source.origin)).startswith(_WORKBOOKS):
        book = Workbook(data)
        sheets = book.names
        reading = _from_workbook(book, options)
    elif data.startswith(b"\x93NUMPY"):
        reading = Reading(_from_npy(data, Notation.of(options)), {})
    elif is_photo(data):
        options = {"pixels": options["pixels"] or source.usual_pixels}  # no other applies
        reading = _from_picture(data, source, options["pixels"])
    elif is_spss_or_stata(data):
        reading = Reading(read_spss_or_stata(data, Notation.of(options)), {})
    else:
        text, encoding = in_utf8(data, options["encoding"])
        del data
        with progress_between(0.05, 1):
            reading = _from_text(text, options)
        reading.options["encoding"] = encoding
    table, found, head = reading
    if not table.photo:
        table = squared_if_matrix(table)
    _check_usable(table)
    given = {name: value for name, value in options.items() if value is not None}
    found |= {o.name: given[o.name] for o in declared.SPELLINGS if o.name in given}
    source = replace(source, given=given, options=found, sheets=sheets, head=head)
    summary = msg(
        "Read {rows} and {columns} ({how}).",
        rows=plural("{n} row", "{n} rows", n=len(table)),
        columns=plural("{n} column", "{n} columns", n=len(table.columns)),
        how=source.how,
    )
    return replace(table, name=source.name, notes=(summary, *table.notes), source=source)


def _content(path: Path) -> bytes:
    try:
        check_size(size := path.stat().st_size)
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            chunks: list[bytes] = []  # one for a plain file, which saves a copy
            while chunk := stream.read(size + _CHUNK):
                checkpoint()
                chunks.append(chunk)
                check_size(sum(map(len, chunks)))
    except InputError:
        raise
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(msg("The gzip file is damaged or incomplete.")) from None
    except (OSError, ValueError) as error:
        raise UnopenedFileError(
            msg("Could not read {path}: {reason}.", path=path, reason=reason_for(error))
        ) from None
    data = b"".join(chunks)
    for signature, refusal in _OTHER_FILES.items():
        if re.match(signature, data[:200], re.DOTALL):
            raise InputError(refusal)
    return data


def _from_text(text: bytes, options: Values) -> Reading:
    """`text` is in UTF-8."""
    text = text.removeprefix(codecs.BOM_UTF8).rstrip(b"\0")
    opening = text[:_OPENING].decode(errors="ignore")
    if not (opening.strip() or text.decode().strip()):
        raise InputError(msg("The file is empty."))
    if b"\0" in text:
        if text.count(b"\0") > len(text) / 10:  # as in UTF-16 without its mark
            raise InputError(NOT_TEXT)
        line = str(text.count(b"\n", 0, text.index(b"\0")) + 1)
        raise InputError(
            msg("Line {n} holds a NUL character, so the file is damaged or is not text.", n=line)
        )
    if is_arff(opening):
        return Reading(read_arff(text.decode(), Notation.of(options)), {})
    return _from_grid(Delimited(text, options["separator"]), options)


def _from_grid(grid: Grid, options: Values) -> Reading:
    """A spreadsheet that opens a text with the wrong separator puts each line in one cell."""
    if holds_whole_lines(grid.head, declared.SEPARATORS.get(options["separator"])):
        text = "\n".join(grid.lines_in_cells())
        grid = Delimited(text.encode(errors="replace"), options["separator"])
        grid.notes.append(
            msg("Each row was a single cell that held a whole line, so it was split into columns.")
        )
    reading = read_grid(grid, options)
    if isinstance(grid, Delimited):
        reading.options["separator"] = declared.SEPARATOR.parse(grid.separator)
    return reading


def _from_workbook(book: Workbook, options: Values) -> Reading:
    """The sheet asked for, or else the first with numbers in it: a cover often comes before."""
    names = [book.name_of(options["sheet"])] if options["sheet"] else book.visible or book.names
    readings: list[Reading] = []
    refusals = []
    for name in names:
        try:
            table, found, head = _from_grid(book.sheet(name), options)
        except InputError as refusal:
            refusals.append(refusal)
            continue
        if others := [other for other in book.names if other != name]:
            table = replace(
                table, notes=(*table.notes, msg("Other sheets: {names}.", names=others))
            )
        readings.append(Reading(table, found | {"sheet": name}, head))
        if len(table) > 1 and any(column.is_quantity for column in table.features):
            return readings[-1]
    if not readings:
        raise next(
            iter(refusals), InputError(msg("The workbook has no sheet that contains cells."))
        )
    return max(readings, key=lambda reading: len(reading.table) * len(reading.table.columns))


def _from_picture(data: bytes, source: Source, pixels: int | None) -> Reading:
    try:
        photo = Photo.of(data)
    except InputError as error:
        named = msg("{name}: {reason}", name=source.name, reason=error.message)
        raise UnopenedFileError(named) from error
    table = from_photo(photo, pixels)
    return Reading(table, {"pixels": len(table)})


def _from_npy(data: bytes, notation: Notation) -> Table:
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header fails in as many ways as Python's parser can
        raise InputError(
            msg("The .npy file is damaged, or holds Python objects, which are unsafe to load.")
        ) from error
    if (
        array.dtype.names
        and array.ndim == 1
        and not any(array.dtype[n].shape for n in array.dtype.names)
    ):
        return from_frame({name: array[name].tolist() for name in array.dtype.names}, notation)
    table = from_array(array)
    columns = [replace(column, heading="") for column in table.columns]
    for spellings, value in ((notation.missing, np.nan), (notation.zeros, 0)):
        if spellings:
            cells = (Cells.of([c.values]).with_spellings(spellings, value) for c in columns)
            columns = [c.reinterpreted(own.numbers) for c, own in zip(columns, cells, strict=True)]
    return Table(tuple(columns))


def _check_usable(table: Table) -> None:
    if all(c.kind is Kind.TEXT or c.missing == len(table) for c in table.columns):
        raise InputError(
            msg(
                "No column holds numbers or categories to cluster. The columns are: {names}.",
                names=[column.name[:40] for column in table.columns],
            )
        )
