import csv
import datetime
import io

import numpy as np
import openpyxl
import pytest

from clustviz.core.errors import InputError
from clustviz.data.export import write_rows, write_table
from clustviz.data.reading import read, read_text
from clustviz.data.table import Column, Table

TEXT = """=name,code,cluster,change,size
=1+1,007,-1.5,-5%,0.30000000000000004
@SUM(A1),12345678901234567890,oops,2%,
-2+3,008,2,3%,1e-07
김,009,3,4%,4
"""
EXTRA = {"cluster": np.array([0, -1, -2, 1]), "silhouette": np.array([-0.25, np.nan, np.nan, 1])}


def test_csv_keeps_the_original_cells_and_defuses_formulas(tmp_path):
    write_table(tmp_path / "out.csv", read_text(TEXT), EXTRA)
    content = (tmp_path / "out.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig")))) == [
        ["'=name", "code", "cluster", "change", "size", "cluster (2)", "silhouette"],
        ["'=1+1", "007", "-1.5", "-5%", "0.30000000000000004", "0", "-0.25"],
        ["'@SUM(A1)", "12345678901234567890", "oops", "2%", "", "-1", ""],
        ["'-2+3", "008", "2", "3%", "1e-07", "-2", ""],
        ["김", "009", "3", "4%", "4", "1", "1"],
    ]


def test_xlsx_holds_text_numbers_and_dates_but_no_formula(tmp_path):
    day = datetime.datetime(2024, 3, 1)
    write_rows(
        tmp_path / "out.xlsx", ["=a", "b", "c"], [["=1+1", "<r>x</r>"], [-1.5, 2], [day] * 2]
    )
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active)
    assert [[cell.value for cell in row] for row in rows[1:]] == [
        ["=1+1", -1.5, day],
        ["<r>x</r>", 2, day],
    ]
    assert not any(cell.data_type == "f" for row in rows for cell in row)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_an_export_reads_back_the_same(tmp_path, suffix):
    table = read_text(TEXT)
    write_table(tmp_path / f"out{suffix}", table, {})
    again = read(tmp_path / f"out{suffix}")
    for before, after in zip(table.columns, again.columns, strict=True):
        assert after.name == before.name
        assert [after.text(row) for row in range(4)] == [before.text(row) for row in range(4)]


def test_rows_can_go_to_a_stream():
    write_rows(stream := io.StringIO(), ["", "+a"], [["p", "q"], np.array([0.0, 0.5])])
    assert stream.getvalue() == ",'+a\np,0\nq,0.5\n"


@pytest.mark.parametrize(
    "column",
    [Column("x", np.zeros(1_048_576)), Column("x", np.zeros(1), levels=("a" * 40_000,))],
)
def test_what_a_sheet_cannot_hold_is_refused_and_the_old_file_kept(tmp_path, column):
    path = tmp_path / "out.xlsx"
    path.write_text("old")
    with pytest.raises(InputError, match="CSV instead"):
        write_table(path, Table((column,)), {})
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
