"""Blocks as tab-separated text, which a spreadsheet pastes as cells."""

import csv
import io
from collections.abc import Iterable

from clustviz.core.document import Block, Table
from clustviz.data.export import defused
from clustviz.documents.spans import contents, plain


def as_cells(blocks: Iterable[Block]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for block in blocks:
        rows = [block.header, *block.rows] if isinstance(block, Table) else [[*contents(block)]]
        writer.writerows([defused(plain(cell)) for cell in row] for row in rows)
    return text.getvalue()
