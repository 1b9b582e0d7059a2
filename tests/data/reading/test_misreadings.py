"""Tables that are easily misread, with other tables of the same kinds."""

import datetime
import gzip
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from clustviz.core.errors import InputError
from clustviz.core.messages import RESOURCES
from clustviz.data.reading import UnopenedFileError, from_frame, read, read_text

SMALL = Path(__file__).parents[1] / "small"
NOISE = np.random.default_rng(0).normal(size=(2, 24)).round(2)
RATINGS = np.random.default_rng(1).integers(1, 6, (24, 5))


def features(table):
    return [column.name for column in table.features]


def notes(table):
    return " ".join(map(str, table.notes))


def beside_noise(**columns):
    frame = pd.DataFrame({"a": NOISE[0], **columns, "b": NOISE[1]})
    return read_text(frame.to_csv(index=False))


@pytest.mark.parametrize(
    ("name", "rows", "wanted", "label"),
    [
        ("codes.csv", 4, ["item", "remark", "a", "b"], None),
        ("row_names_filtered.txt", 4, ["len", "wid"], None),
        ("row_names_dates.csv", 4, ["rain", "wind"], None),
        ("numeric_header.csv", 20, ["400", "410", "420", "430"], None),
        ("off_target.csv", 16, ["Passes", "On-Target", "Off-Target", "Corners", "Saves"], None),
        ("two_types.csv", 16, ["Type 2", "speed", "power", "size"], "Type 1"),
        ("year_words.csv", 16, ["score", "hours"], None),
        ("orange_value_lists.tab", 12, ["size", "smoker", "weight"], "sick"),
        ("sparse_column.csv", 20, ["a", "b"], None),
        ("open_ended_answer.csv", 24, ["pets", "age"], None),
        ("subtotals_blocks.csv", 8, ["구", "항목", "청년", "노인"], None),
        ("rows_in_quotes.csv", 4, ["a", "b"], None),
        ("stata.dta", 4, ["a", "b"], None),
        ("matrix_full.csv", 5, list("ABCDE"), None),
        ("matrix_lower.csv", 5, list("ABCDE"), None),
    ],
)
def test_rows_features_and_label(name, rows, wanted, label):
    table = read(SMALL / name)
    assert (len(table), features(table)) == (rows, wanted)
    assert (table.classes and table.classes.name) == label


@pytest.mark.parametrize(
    ("name", "column", "first"),
    [
        ("row_names_filtered.txt", "len", [1.5, 2.5, 7.5, 8.5]),
        ("row_names_dates.csv", "rain", [1.5, 2.5, 7.5, 8.5]),
        ("likert_unused_level.csv", "q1", [0, 3, 4]),
        ("likert_unused_level.csv", "q2", [0, 1, 2, 3, 4]),
        ("likert_somewhat.csv", "I like tea", [0, 1, 2, 3, 4]),
        ("likert_korean.csv", "차를 좋아한다", [0, 1, 2, 3, 4]),
        ("open_ended_answer.csv", "pets", [2, 0, 2, 5]),
        ("percent_as_text.xlsx", "rate", [0.4, 0.41, 0.42, 0.45]),
        ("true_false.csv", "flag", [1, 0, 1]),
        ("durations.csv", "swim", [26 * 60 + 44]),
        ("durations.csv", "run", [3600 + 45 * 60 + 24]),
        ("subtotals_blocks.csv", "청년", [10, 15, 20, 25, 30, 35, 40]),
    ],
)
def test_values(name, column, first):
    found = read(SMALL / name)[column]
    assert found.is_quantity
    assert found.values[: len(first)].tolist() == first


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("open_ended_answer.csv", "“5 or more” is read as 5"),
        ("percent_as_text.xlsx", "“45%” is read as 0.45"),
        ("formula_no_value.xlsx", "formulas with no saved value (1)"),
        ("hidden_rows.xlsx", "hidden or filtered rows (2)"),
        ("sparse_column.csv", "over half of their values are missing: bonus"),
    ],
)
def test_notes(name, note):
    assert note in notes(read(SMALL / name))


def test_na_beside_none_is_a_category():
    assert read(SMALL / "na_beside_none.csv")["c"].levels == ("KR", "NA", "None")


def test_questions_are_features_whatever_their_last_word():
    assert len(read(SMALL / "question_ends_in_keyword.csv").features) == 6
    names = ["Sleep quality", "I know my ID", "phone", "Lines of code", "이 수업의 유형"]
    assert features(from_frame(pd.DataFrame(RATINGS, columns=names))) == names


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("Shots on target", [0, 1, 2, 3] * 6, "feature"),
        ("ticket", range(20, 140, 5), "feature"),
        ("phone", ["iOS", "Android"] * 12, "feature"),
        ("phone", range(5550100, 5550340, 10), "identifier"),
        ("What is your student ID", range(20240001, 20262001, 917), "identifier"),
        ("region_code", [1, 2, 3] * 8, "ignored"),
        ("class", ["a", "b", ""] * 8, "feature"),
        ("true class", [1, 2, 3] * 8, "label"),
        ("class", [True, False] * 12, "label"),
        ("YearBuilt", range(1950, 1998, 2), "ignored"),
        ("출생연도", [1999, 2001] * 12, "ignored"),
        ("years of service", [3, 10, 25] * 8, "feature"),
        ("period", ["2023.09", "2023.10", "2023.11"] * 8, "ignored"),
        ("month", [202311, 202312, 202401] * 8, "ignored"),
    ],
)
def test_values_must_agree_with_the_heading(name, cells, role):
    assert beside_noise(**{name: list(cells)})[name].role == role


@pytest.mark.parametrize(
    "header", ["name,1,2,3,4", "who,1,2,3,4", "id,10,20,40,80", "Dose,400.5,410.5,420.5,430.5"]
)
def test_a_header_of_numbers(header):
    rows = (f"p{i}," + ",".join(map(str, row[:4])) for i, row in enumerate(RATINGS))
    table = read_text("\n".join([header, *rows]))
    assert (len(table), features(table)) == (24, header.split(",")[1:])


@pytest.mark.parametrize("first", ["p99,1,2,3,5", "p99,100,300,400,900", "p99,5,4,3,2"])
def test_a_first_record_in_order_is_no_header(first):
    rows = (f"p{i}," + ",".join(map(str, row[:4])) for i, row in enumerate(RATINGS))
    assert len(read_text("\n".join([first, *rows]))) == 25


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0", "1", "2", "3+"], [0, 1, 2, 3]),
        (["1", "2", "3", "4명 이상"], [1, 2, 3, 4]),
        (["<0.1", "0.4", "2.5", ">10"], [0.1, 0.4, 2.5, 10]),
        (["under 18", "25", "40", "65 and over"], [18, 25, 40, 65]),
        (["0.5", "25%", "0.75", "1"], [0.5, 0.25, 0.75, 1]),
        (["50", "25%", "75", "100"], [50, 25, 75, 100]),
        (["59:30", "1:00:10", "DNF", "0:09.5"], [3570, 3610, np.nan, 9.5]),
        (["True", "false", "", "TRUE"], [1, 0, np.nan, 1]),
        (["Agree", "Somewhat agree", "strongly disagree", "Agree"], [5, 4, 0, 5]),
        (["매우 만족", "불만족", "보통", "보통"], [4, 1, 2, 2]),
        (["1 - Strongly disagree", "4 - Agree", "5 (Strongly agree)", "③ 보통"], [1, 4, 5, 3]),
        (["Agree", "Don't know", "Disagree", "Neutral"], [3, np.nan, 1, 2]),
        (["1 hour", "2 hours", "3 hours", "5 hours or more"], [1, 2, 3, 5]),
        (["Never", "Often", "Always", "Never"], [0, 3, 4, 0]),
    ],
)
def test_answers_that_stand_for_numbers(cells, values):
    column = beside_noise(v=cells * 6)["v"]
    assert column.is_quantity
    np.testing.assert_array_equal(column.values[:4], values)


def test_age_groups_stay_categories():
    assert beside_noise(v=["under 18", "18-39", "40-64", "65+"] * 6)["v"].kind == "categorical"


def test_columns_share_their_scale():
    table = beside_noise(
        p=["Agree", "Strongly agree"] * 12, q=["Disagree", "Somewhat disagree", "Neutral"] * 8
    )
    assert (table["p"].values[:2].tolist(), table["q"].values[:3].tolist()) == ([5, 6], [1, 2, 3])


@pytest.mark.parametrize("again", ["Total", ""])
def test_totals_for_each_item(again):
    text = "area,sex,n,m\nN,M,1,2\n{n},F,3,5\nS,M,10,20\n{s},F,30,70\nTotal,M,11,22\n{t},F,33,75\n"
    table = read_text(text.format(n=again and "N", s=again and "S", t=again))
    assert table["n"].values.tolist() == [1, 3, 10, 30]


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        (",A,B,C,D\nA,0,2,6,9\nB,,0,5,8\nC,,,0,4\nD,,,,0\n", (4, 10)),
        (",A,B,C,D\nA\nB,2\nC,6,5\nD,9,8,4\n", (4, 6)),
        (",A,B,C\nB,2\nC,6,5\nD,9,8,4\n", (4, 6)),
        (",A,B,C,D\nA,-\nB,2,-\nC,6,5,-\nD,9,8,4,-\n", (4, 6)),
        (",1,2,3,4\n1,0\n2,2,0\n3,6,5,0\n4,9,8,4,0\n", (4, 10)),
        ("0\n2,0\n6,5,0\n9,8,4,0\n7,3,5,2,0\n", (5, 15)),
        ("0\n2 0\n6 5 0\n9 8 4 0\n7 3 5 2 0\n", (5, 15)),
        ("A,0\nB,2,0\nC,6,5,0\nD,9,8,4,0\n", (4, 10)),
        ("A,B,C,D\n0\n2,0\n6,5,0\n9,8,4,0\n", (4, 10)),
        ("0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0\n", (4, 16)),
    ],
)
def test_a_matrix_keeps_all_its_numbers(text, shape):
    table = read_text(text)
    assert (len(table), sum(len(table) - c.missing for c in table.features)) == shape


@pytest.mark.parametrize("before", [2, 300])
def test_one_line_in_quotes_among_plain_ones(before):
    table = read_text("name,a,b\n" + "q,2.5,4\n" * before + '"""Kim, J"",1.5,2"\nr,3,5\n')
    assert [column.text(before) for column in table.columns] == ["Kim, J", "1.5", "2"]


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def test_a_sheet_with_whole_lines_in_one_column(load, cells):
    book = openpyxl.Workbook()
    for line in ("a;b", "1,5;2", "3;4"):
        book.active.append([line])
    assert cells(load(saved(book))) == {"a": [1.5, 3], "b": [2, 4]}


def test_notes_belong_to_the_sheet_that_is_read(load):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Other")):
        for row in (["a", "t"], [1, datetime.timedelta(hours=30)], [2, datetime.time(0, 1, 5)]):
            sheet.append(row)
    sheet.column_dimensions["A"].hidden = True
    assert "hidden" not in notes(table := load(saved(book)))
    assert table["t"].values.tolist() == [108_000, 65]
    assert "hidden columns" in notes(load(saved(book), sheet="Other"))


def test_arff_as_weka_reads_it(load, cells):
    table = load(
        "@relation r\n@attribute a real % size\n@attribute k {x y z} % a {kind}\n@data\n"
        "1,x% it's first\n2,y, { 5 } % heavy\n{0 3, 1 z} % sparse }\n{0 4} {0.5}\n5 'y'\n"
    )
    assert cells(table) == {"a": [1, 2, 3, 4, 5], "k": list("xyzxy")}
    assert "weights" in notes(table)


SURVEY = pd.DataFrame(
    {"sex": [1, 2, 2, 1], "mood": [1, 3, 4, 9], "pay": [2.5, -1, 4, 8], "fun": [1, 4, 7, 2]},
    dtype=float,
)
LABELS = {
    "sex": {1: "man", 2: "woman"},
    "mood": {1: "sad", 2: "calm", 3: "glad", 4: "elated", 9: "refused"},
    "fun": {1: "none", 7: "lots"},
}


@pytest.mark.parametrize("compress", [False, True])
def test_spss(tmp_path, cells, compress):
    pyreadstat.write_sav(
        SURVEY,
        path := tmp_path / "survey.sav",
        compress=compress,
        variable_value_labels=LABELS,
        missing_ranges={"mood": [9], "pay": [{"lo": -9, "hi": -1}]},
        variable_measure={"sex": "nominal", "mood": "ordinal"},
    )
    table = read(path)
    assert cells(table) == {
        "sex": ["man", "woman", "woman", "man"],
        "mood": ["sad", "glad", "elated", None],
        "pay": [2.5, None, 4, 8],
        "fun": [1, 4, 7, 2],
    }
    assert (table["mood"].kind, table["mood"].values[:3].tolist()) == ("ordinal", [0, 2, 3])
    assert table["pay"].text(1) == "-1"
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match="SPSS"):
        read(path)


@pytest.mark.parametrize("version", [10, 15])
def test_stata(tmp_path, cells, version):
    pyreadstat.write_dta(
        SURVEY.assign(pay=[2.5, "a", None, 8.0], who=list("pqrs")),
        path := tmp_path / "survey.dta",
        version=version,
        variable_value_labels={"sex": LABELS["sex"]},
        missing_user_values={"pay": ["a"]},
    )
    found = cells(read(path))
    assert (found["sex"][:2], found["pay"]) == (["man", "woman"], [2.5, None, None, 8])
    assert found["who"] == list("pqrs")


def test_other_programs_files_are_named(load, tmp_path):
    np.savez(archive := io.BytesIO(), points=np.ones((2, 2)))
    for content, name in (
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "R data"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "R data"),
        (b"PAR1\x15\x04\x15", "Parquet"),
        (archive.getvalue(), "npz"),
    ):
        with pytest.raises(InputError, match=f"{name}.*(csv|CSV)"):
            load(content)
    with pytest.raises(UnopenedFileError):
        read(tmp_path / "absent.csv")


@pytest.mark.parametrize("given", ["999, -99,refused", [999, -99.0, "Refused"]])
@pytest.mark.parametrize("repeats", [1, 100])
def test_more_spellings_of_a_missing_value(cells, given, repeats):
    text = "v,k\n" + "1,a\n999.0,b\n-99,refused\n9990,a\n" * repeats
    found = cells(read_text(text, missing_values=given))
    assert found == {"v": [1, None, None, 9990] * repeats, "k": ["a", "b", None, "a"] * repeats}


def test_a_dash_can_be_read_as_zero(cells):
    text = "v,k\n" + "1,a\n-,-\n5,b\n" * 100
    found = cells(read_text(text, zero_values="-"))
    assert (found["v"][-3:], found["k"][-3:]) == ([1, 0, 5], ["a", None, "b"])


@pytest.mark.parametrize(
    ("header", "scaled"),
    [
        *(
            (h, False)
            for h in ("x,y", "X,Y,Z", "x1,x2,x3", "lat,lng", "pixel0,pixel1", "x,y,class")
        ),
        *((h, True) for h in ("", "x,age", "x,latitude", "x1,x2,x3,x4", "lat,long,depth")),
    ],
)
def test_coordinates_and_pixels_are_not_scaled(header, scaled):
    rows = (",".join(map(str, row[: header.count(",") + 1 if header else 2])) for row in RATINGS)
    assert read_text("\n".join([header, *rows])).needs_scaling is scaled


def test_files_of_coordinates_and_pixels():
    paths = (SMALL / "coordinates.csv", SMALL / "latlon.csv", RESOURCES / "samples" / "digits.csv")
    assert not any(read(path).needs_scaling for path in paths)
