"""A cell that the user did not edit comes back from an export and from a scene as it was."""

import csv
import datetime
import io
import random
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from clustviz.data.column_edits import with_kind
from clustviz.data.export import write_table
from clustviz.data.reading import from_array, from_frame, read, read_text
from clustviz.data.table import Kind
from clustviz.scene.scene import Scene
from clustviz.scene.snapshot import Snapshot
from clustviz.scene.storage import read_scene, write_scene

POOLS = (
    ("1.50", "2", "0.10", "-3.0", "1e-07", "2E3", "+4", ".5", "NA", "", "0.30000000000000004"),
    ("1", "20", "300", " 4", "5 ", "-0"),
    ("007", "12345678901234567890", "+15550100001", "42"),
    ("2023.09", "2023.10", "2023.11"),
    ("192.168.100.200", "10.0.0.1"),
    ("$1,200", "$5", "-", "oops", "$7.50", "$8"),
    ("1,234.50", "12", "-1,000", "5 or more"),
    ("two  spaces", "two\nlines", " lead", "trail ", 'say "hi"', "cafe\u0301", "n/a", "김"),
    ("TRUE", "false", "True"),
    ("26:44", "1:05:00", ""),
    ("Agree", "agree ", "Strongly disagree", "Neutral"),
)


def rows_in(path):
    text = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter="\t" if path.suffix == ".tsv" else ","))


def exported(table, path):
    write_table(path, table, {})
    return rows_in(path)


def through_a_scene(table, folder):
    write_scene(folder / "s.clustviz", Snapshot(Scene(table)))
    return read_scene(folder / "s.clustviz").scene.table


def shown(cell):
    """As a spreadsheet shows it."""
    pattern = cell.number_format
    if cell.value is None or isinstance(cell.value, str):
        return cell.value or ""
    if pattern == "General":
        return repr(cell.value).removesuffix(".0")
    places = len(pattern.partition("E")[0].partition(".")[2])
    return f"{cell.value:{',' * (',' in pattern)}.{places}{'e' if 'E' in pattern else 'f'}}"


@pytest.mark.parametrize("seed", range(12))
def test_unedited_cells_come_back(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("clustviz.data.reading.delimited._BLOCK", 1500)
    chance = random.Random(seed)
    pools = [POOLS[0][:5], *chance.sample(POOLS, 3)]
    header = ["x", "two  words", "v", "v"]
    rows = [list(map(chance.choice, pools)) for _ in range(chance.choice([12, 500]))]
    csv.writer(text := io.StringIO(), delimiter=chance.choice(",;\t")).writerows([header, *rows])
    table = read_text(text.getvalue())

    gone, edited = chance.sample(range(10), 2)
    table = table.without_rows(np.array([gone])).with_cells(np.array([edited]), {"x": [9.25]})
    table = table.with_new_rows({"x": [8.0]})
    table = table.with_columns([with_kind(table[chance.choice(["x", "v"])], Kind.CATEGORICAL)])
    del rows[gone]
    rows[edited][0] = "9.25"
    rows = [header, *rows, ["8", "", "", ""]]

    for version in (table, through_a_scene(table, tmp_path)):
        assert exported(version, tmp_path / "out.csv") == rows
        assert exported(version, tmp_path / "out.tsv") == rows
        write_table(tmp_path / "out.xlsx", version, {})
        sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
        for cells, row in zip(sheet, rows, strict=True):
            for cell, text in zip(cells, row, strict=True):  # a number has no room for spaces
                assert shown(cell) == (text.strip() if cell.data_type == "n" else text)


def test_codes_stay_codes_and_measurements_stay_numbers(tmp_path):
    source = Path(__file__).parent / "small" / "codes.csv"
    assert exported(read(source), tmp_path / "out.csv") == rows_in(source)
    write_table(tmp_path / "out.xlsx", read(source), {})
    third = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)[3]
    assert third == ("2023.10", "1.10", "192.168.101.117", "+15550100003", "plain", 8.5, 3)


def test_a_sheet_keeps_its_types(tmp_path):
    day, span = datetime.datetime(2024, 3, 1, 9, 30), datetime.timedelta(hours=40, minutes=48)
    rows = [("v", "span", "ok", "day", "code"), (1.5, span, True, day, "007")]
    rows += [(2, span / 2, False, day, "010")]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    table = through_a_scene(read(tmp_path / "in.xlsx"), tmp_path)
    write_table(tmp_path / "out.xlsx", table, {})
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values) == rows
    assert exported(table, tmp_path / "out.csv")[1][1:3] == ["40:48:00", "TRUE"]


@pytest.mark.parametrize("dtype", ["int64", "Int64", "uint64", object])
def test_long_integers_of_a_frame_are_kept_as_text(tmp_path, dtype):
    keys = [1234567890123456789, 1234567890123456790]
    table = from_frame(pd.DataFrame({"key": pd.Series(keys, dtype=dtype), "v": [0.1 + 0.2, 2]}))
    write_table(tmp_path / "out.xlsx", through_a_scene(table, tmp_path), {})
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows[1:] == [(str(keys[0]), 0.1 + 0.2), (str(keys[1]), 2)]


def test_long_integers_of_an_array_are_kept(tmp_path):
    table = from_array(np.array([1234567890123456789, 2]))
    assert exported(table, tmp_path / "out.csv") == [["x"], ["1234567890123456789"], ["2"]]


def test_no_formula_starts_where_a_spreadsheet_splits_on_semicolons(tmp_path):
    cells = ["x;=1+1", "＝1+1", "a; @b", 'x;"=1+1', "3;-4"]
    table = from_frame({"t": cells, "v": [1.5, 2, 7, 3, 4]})
    rows = exported(table, tmp_path / "out.csv")
    assert [row[0] for row in rows[1:]] == ["x;'=1+1", "'＝1+1", "a; '@b", "x;\"'=1+1", "3;-4"]
    again = read(tmp_path / "out.csv")
    assert [again["t"].text(row) for row in range(3)] == cells[:3]
    assert exported(again, tmp_path / "again.csv") == rows
