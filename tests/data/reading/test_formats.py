"""Encodings, workbooks, ARFF and arrays; limits; and files that are none of these."""

import datetime
import gzip
import io
import random
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
import xlsxwriter

from clustviz.core.errors import InputError
from clustviz.core.jobs import Cancelled, Job
from clustviz.data.reading import read, read_text

ARFF = """% a comment
@RELATION people
@attribute 'body mass' NUMERIC
@attribute 성별 {남,여}
@attribute remark string
@data
1.5,남,'it\\'s, well'
?, 여, ? % no more
{1 여, 2 "a b"}
"""


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return stream.getvalue()


def ods_row(rows, columns):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
        f'table:number-columns-repeated="{columns}" office:value-type="float" office:value="2.5"/>'
        "</table:table-row>"
    )


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *(("키,몸무게", e) for e in ("utf-8", "utf-8-sig", "utf-16", "cp949")),
        ("국어,영어", "cp949"),
        *((names, "cp949") for names in ("똠방,키", "temp(℃),x", "漢字,값")),
        *((names, "cp1252") for names in ("größe,température", "°C,µg", "it’s,x", "Süße,x")),
        ("größe,température", "utf-8"),
        ("°C,µg/m³", "utf-8"),
        ("x,−y", "utf-8"),
        ("α,β", "utf-8"),
    ],
)
def test_encodings(load, cells, names, encoding):
    table = load(f"{names}\n170,65\n160,50\n".encode(encoding))
    assert cells(table) == dict(zip(names.split(","), [[170, 160], [65, 50]], strict=True))


@pytest.mark.parametrize("word", ["이영희", "몸무게(㎏)", "남", "℃"])
@pytest.mark.parametrize("row", [0, 150, 300])
def test_one_korean_word_in_a_long_table_is_enough_to_show_cp949(load, word, row):
    names = ["name", *(f"p{i}" for i in range(300))]
    names[row] = word
    lines = [f"{name},{i / 7:.3f}" if i else f"{name},x" for i, name in enumerate(names)]
    column = load("\n".join(lines).encode("cp949")).columns[0]
    assert [column.name, *column.levels] == names


def test_any_other_encoding_can_be_named(load):
    assert load("身長\n1\n2\n".encode("shift_jis"), encoding="shift_jis").columns[0].name == "身長"


def test_the_format_is_told_from_the_content(load, cells):
    assert cells(load(gzip.compress(b"a\tb\n1\t2\n"), "t.xlsx")) == {"a": [1], "b": [2]}
    assert cells(load(workbook(S=[["a"], [1]]), "t.csv")) == {"a": [1]}


def test_a_workbook_opens_on_its_first_sheet_of_numbers(load, cells):
    data = workbook(Cover=[["About"], ["Marks"]], Marks=[["a"], [1], ["2"]], More=[["b"], [3]])
    table = load(data)
    assert cells(table) == {"a": [1, 2]}
    assert table.source.sheets == ("Cover", "Marks", "More")
    assert cells(load(data, sheet="More")) == cells(load(data, sheet=3)) == {"b": [3]}
    with pytest.raises(InputError, match="Cover, Marks, More"):
        load(data, sheet="Less")


def test_a_sheet_with_a_title_merged_cells_dates_and_errors(load, cells):
    day = datetime.date(2024, 3, 1)
    rows = [["Title"], [], ["team", "seen", "v", "ok"], ["A", day, 1.5, True]]
    rows += [[None, day, "#DIV/0!", False], ["B", day, "1,200", True]]
    table = load(workbook("A4:A5", S=rows))
    assert cells(table) == {
        "team": ["A", "A", "B"],
        "seen": ["2024-03-01"] * 3,
        "v": [1.5, None, 1200],
        "ok": [1, 0, 1],
    }


def test_ods(load, cells):
    assert cells(load(ods(ods_row(2, 2)))) == {"x1": [2.5, 2.5], "x2": [2.5, 2.5]}


def test_arff(load, cells):
    assert cells(load(ARFF)) == {
        "body mass": [1.5, None, 0],
        "성별": ["남", "여", "여"],
        "remark": ["it's, well", None, "a b"],
    }
    sparse = "@relation r\n@attribute a real\n@attribute b real\n@data\n{1 5}\n"
    assert cells(load(sparse)) == {"a": [0], "b": [5]}


def test_npy(load, cells):
    assert cells(load(npy(np.array([[1, 2], [3, 4]])))) == {"x": [1, 3], "y": [2, 4]}
    assert cells(load(npy(np.array([(1.5, 2)], [("a", float), ("b", int)])))) == {
        "a": [1.5],
        "b": [2],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        (b"<html><table>", "web page"),
        (b'[{"a": 1}]', "JSON"),
        (bytes(range(256)), "not text"),
        (gzip.compress(b"a\n1\n" * 99)[:-9], "damaged"),
        (b"PK\x03\x04 and no more", "damaged"),
        (workbook(S=[]), "empty"),
        (npy(np.array([{}])), "unsafe"),
        (ARFF + "1,2\n", "Line 10"),
        ("name\n" + "".join(f"person x{i}\n" for i in range(30)), "No column holds numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_refusal_names_its_cause(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path, "a\0b"):
        with pytest.raises(InputError, match="Could not read"):
            read(path)


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_COLUMNS", "MOST_CELLS", "MOST_BYTES"])
@pytest.mark.parametrize(
    "content",
    [gzip.compress(b"1,2,3,4\n" * 9), workbook(S=[[1, 2, 3, 4]] * 9), npy(np.ones((9, 4))), ARFF],
    ids=["text", "xlsx", "npy", "arff"],
)
def test_limits(load, monkeypatch, limit, content):
    monkeypatch.setattr(f"clustviz.data.reading.limits.{limit}", 2)
    with pytest.raises(InputError, match="limit"):
        load(content)


def test_a_small_workbook_cannot_claim_a_huge_sheet(load):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(stream := io.BytesIO())
    for content in (stream.getvalue(), ods(ods_row(1_000_000, 16_000))):
        with pytest.raises(InputError, match="limit"):
            load(content)


def test_a_repeated_text_counts_each_time(load, monkeypatch):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        book.add_worksheet().write_column(0, 0, ["a" * 30_000] * 100)
    repeated = ods_row(50, 2).replace("/>", f"><text:p>{'a' * 30_000}</text:p></table:table-cell>")
    monkeypatch.setattr("clustviz.data.reading.limits.MOST_BYTES", 1_000_000)
    for content in (stream.getvalue(), ods(repeated)):
        with pytest.raises(InputError, match="limit"):
            load(content)


def test_reading_reports_progress_and_can_be_cancelled():
    job = Job()
    job.do(lambda: read_text("a,b\n1,2\n"))
    assert job.progress > 0.5
    with pytest.raises(Cancelled):
        job.do(lambda: (job.cancel(), read_text("a,b\n1,2\n")))


@pytest.mark.parametrize(
    "original",
    [
        'Title\nname;a;b\n;cm;kg\n"김";1,5;2\nLee;3;4 %\nTotal;4,5;6\n'.encode(),
        ARFF.encode(),
        npy(np.ones((2, 2))),
        ods(ods_row(2, 2)),
    ],
    ids=["text", "arff", "npy", "ods"],
)
@pytest.mark.filterwarnings("ignore:Reading `.npy`")
def test_damaged_files_give_a_table_or_a_refusal(load, original):
    chance = random.Random(0)
    pieces = [b"", b"\n", b'"', b",", b";", b"\t", b"\0", b"\xff", b"{", b"-", b"9" * 20, b"1e999"]
    refused = 0
    for _ in range(150):
        damaged = bytearray(original)
        for _ in range(chance.randint(1, 5)):
            at = chance.randrange(len(damaged) + 1)
            damaged[at : at + chance.choice([0, 1, 9])] = chance.choice(pieces)
        try:
            table = load(bytes(damaged))
        except InputError:
            refused += 1
        else:
            assert {len(column.values) for column in table.columns} == {len(table)}
    assert refused


def test_importing_the_reader_does_not_import_pandas():
    code = "import sys, clustviz.data.reading, clustviz.data.export; exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
