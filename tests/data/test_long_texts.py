"""The cells of a text that is read in blocks, as they are given back."""

import numpy as np
import pytest

from clustviz.data.reading import read, read_text
from clustviz.scene.stored_table import describe_table

ROWS = 1000


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("lines", "cells"),
    [
        (["a b,1.50, 2"], ["a b", "1.50", " 2"]),
        (['"a,b",1.50,2'], ["a,b", "1.50", "2"]),
        (["a,1.50"], ["a", "1.50", ""]),
        (["", "a,1.50"], ["a", "1.50", ""]),
        (["a,1.50,2", "", "", ""], ["a", "1.50", "2"]),
    ],
)
def test_a_late_row_comes_back_as_it_was_written(end, lines, cells):
    table = read_text(end.join(["name,x,n", *["Kim,0.5,1", "Lee,1.5,2"] * (ROWS // 2), *lines]))
    assert len(table) == ROWS + 1
    assert [column.written.cells(np.array([ROWS]))[0] for column in table.columns] == cells


def test_a_second_save_has_the_edits_made_since_the_first():
    table = read_text("x,y\n" + "1.50,2.50\n" * ROWS)
    assert describe_table(table).columns[0].written == ["1.50"] * ROWS
    x, y = describe_table(table.with_cells(np.array([0]), {"x": [3.0]})).columns
    assert x.written == [None, *["1.50"] * (ROWS - 1)]
    assert y.written == ["2.50"] * ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
@pytest.mark.parametrize("above", ["Kim", "김철수" * 10])
def test_the_encoding_is_judged_by_the_whole_file(tmp_path, encoding, above):
    """Its only Korean may come last, or a letter may straddle two of the pieces checked."""
    path, last = tmp_path / "long.csv", "이영희 박민수"
    path.write_bytes(("who,x\n" + f"{above},0.25\n" * 30_000 + f"{last},1.5\n").encode(encoding))
    table = read(path)
    assert table.source.options["encoding"] == encoding
    assert [table["who"].text(row) for row in (0, 30_000)] == [above, last]


@pytest.mark.parametrize(("last", "value"), [("Q", ROWS), ("P7", 7), ("Missing", np.nan)])
def test_the_last_of_many_names_may_be_new_or_repeated_or_missing(last, value):
    table = read_text("name,x\n" + "".join(f"P{n},0.5\n" for n in range(ROWS)) + f"{last},1.5")
    np.testing.assert_array_equal(table["name"].values, [*range(ROWS), value])
