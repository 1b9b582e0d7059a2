"""Separators, headers, and rows that are not data."""

import pytest

from clustviz.core.errors import InputError

AB = {"a": [1, 3, 5], "b": [2.5, 4, 6]}
UNNAMED = {"x1": [1, 3, 5], "x2": [2.5, 4, 6]}
BODY = "1,2.5\n3,4\n5,6\n"
SCORES = "Kim,10,20\nLee,30,45\nPark,50,61\n"


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n" + BODY,
        "a,b\r\n1,2.5\r\n3,4\r\n5,6",
        "a,b\r1,2.5\r3,4\r5,6\r",
        "a,b\r\r\n1,2.5\r\r\n3,4\r\r\n5,6\r\r\n",
        "a;b\n1;2,5\n3;4\n5;6\n",
        "a\tb\n1\t2,5\n3\t4\n5\t6\n",
        "a|b\n1|2.5\n3|4\n5|6\n",
        "  a    b\n  1  2.5\n  3    4 \n  5    6\n",
        "a b\n1 2,5\n3 4\n5 6\n",
        "a\tb\n1\t\t2.5\n3\t4\n5\t6\n",
        'a, b\n1, "2.5"\n3, 4\n5, 6\n',
        "sep=;\na;b\n1;2.5\n3;4\n5;6\n",
        "a,b\n1,2.5,\n3,4,\n5,6,\n",
        "a,b,,\n1,2.5,,\n3,4,,\n5,6,,\n,,,\n",
        ",,\n,a,b\n,1,2.5\n,3,4\n,5,6\n",
        "\n\na,b\n\n1,2.5\n,\n3,4\n \n5,6\n\n",
        "Survey results\na,b\n" + BODY,
        "Survey results,\n,\na,b\n" + BODY,
        "Survey, second round\n\na,b\n" + BODY,
        "Exported:,2024-01-05\nRows:,3\n\na,b\n" + BODY,
        "Report\nExported,2024-01-05\nRows,3\na,b\n" + BODY,
        "# made by a script, on Monday, at noon\n# a,b\n" + BODY,
        "# a b\n1 2.5\n3 4\n5 6\n",
        "a,b\n1,2.5\n# a pause, then more, and more\n3,4\n5,6\n",
        "a,b\n" + BODY + "\nSource: the office, second floor, left\n",
        "a,b\n" + BODY + "end of report,\n",
        "```csv\na,b\n" + BODY + "```\n",
        "| a | b |\n|---|--:|\n| 1 | 2.5 |\n| 3 | 4 |\n| 5 | 6 |\n",
        "a,b\n,-\n" + BODY,
        "a,b\n1,2.5\na,b\n3,4\n5,6\n",
        "a,b\n" + BODY + "Total,12.5\n",
        "a,b\n" + BODY + "\x1a",
    ],
)
def test_the_same_table_in_many_layouts(load, cells, text):
    assert cells(load(text)) == AB


@pytest.mark.parametrize(
    "text", [BODY, "1;2,5\n3;4\n5;6\n", "My points\n" + BODY, "# x and y\n1 2.5\n3 4\n5 6\n"]
)
def test_no_header(load, cells, text):
    assert cells(load(text)) == UNNAMED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1,5;2,25\n", {"x": [1.5], "y": [2.25]}),
        ("a,b\n1,2,\n3,4,\n", {"a": [1, 3], "b": [2, 4]}),
        ("height\n170\n160\n", {"height": [170, 160]}),
        ("5.1,3.5\n4.9,3.0\n", {"x1": [5.1, 4.9], "x2": [3.5, 3]}),
        ("0,1\n1.5,2.5\n3.5,0.5\n", {"x1": [0, 1.5, 3.5], "x2": [1, 2.5, 0.5]}),
        ("1.5\n-\n-2\n", {"x1": [1.5, None, -2]}),
        ("v\n-\n1.5\n-2\n", {"v": [None, 1.5, -2]}),
        ("v\noops\n1\n2\n3\n", {"v": [None, 1, 2, 3]}),
        ("body mass\n1,5\n2,25\n", {"body mass": [1.5, 2.25]}),
        ("body height\n170 cm\n160 cm\n", {"body height": [170, 160]}),
        ('n\n"1,395"\n477\n', {"n": [1395, 477]}),
        ("n\n1,395\n477\n", {"n": [1395, 477]}),
        ("city\nNew York\nSan Jose\nNew York\n", {"city": ["New York", "San Jose", "New York"]}),
        ("a,b\n1,oops\n2,3\n4,5\n", {"a": [1, 2, 4], "b": [None, 3, 5]}),
        ("a,b\nNA,NA\n2,3\n4,5\n", {"a": [None, 2, 4], "b": [None, 3, 5]}),
        ("a,b\n1,2\nx,y\n4,5\n6,7\n", {"a": [1, None, 4, 6], "b": [2, None, 5, 7]}),
        ("1,2\nx,y\n4,5\n6,7\n", {"x1": [1, None, 4, 6], "x2": [2, None, 5, 7]}),
        ("a,b,c\n1\n2,3,4\n5,6\n", {"a": [1, 2, 5], "b": [None, 3, 6], "c": [None, 4, None]}),
        ("n,v\nA,absent\nB,2\nC,3\n", {"n": ["A", "B", "C"], "v": [None, 2, 3]}),
        ("n,v\nA,1\nB,2\nC,\n", {"n": ["A", "B", "C"], "v": [1, 2, None]}),
        ('"a" "b"\n"p" 1 2\n"q" 3 4\n', {"x1": ["p", "q"], "a": [1, 3], "b": [2, 4]}),
        ("a,b\n1,2,5\n3,4,6\n", {"x1": [1, 3], "a": [2, 4], "b": [5, 6]}),
        ("body mass  wing span\n1  2\n3  4\n", {"body mass": [1, 3], "wing span": [2, 4]}),
        ("A,2000,2000\nB,35,10\n", {"x1": ["A", "B"], "x2": [2000, 35], "x3": [2000, 10]}),
        (
            "n,a,b\nA,err,n.d.\nB,1,2\nC,3,4\n",
            {"n": list("ABC"), "a": [None, 1, 3], "b": [None, 2, 4]},
        ),
        ("x,y\nmetres,seconds\n1,2\n3,4\n", {"x metres": [1, 3], "y seconds": [2, 4]}),
        ("a\tb\tc\n1\t\t3\n4\t5\t6\n", {"a": [1, 4], "b": [None, 5], "c": [3, 6]}),
        ('n,v\n"two\nlines",1\nB,2\n', {"n": ["two lines", "B"], "v": [1, 2]}),
        ("t,v\na;b,1\nc;d,2\n", {"t": ["a;b", "c;d"], "v": [1, 2]}),
        ("p,x\ne,x\np,y\ne,y\n", {"x1": list("pepe"), "x2": list("xxyy")}),
    ],
)
def test_small_tables(load, cells, text, expected):
    assert cells(load(text)) == expected


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("name,a,a\n", ["name", "a", "a (2)"]),
        (",a,b\n", ["x1", "a", "b"]),
        ("name,,b\n", ["name", "x2", "b"]),
        ("name,2022,2023\n", ["name", "2022", "2023"]),
        ("name,2022년,2023년\n", ["name", "2022년", "2023년"]),
        ("name,100m,200m\n", ["name", "100m", "200m"]),
        ("name,2024-01,2024-02\n", ["name", "2024-01", "2024-02"]),
        (",0,1\n", ["x1", "0", "1"]),
        ("name,height,mass\n,cm,kg\n", ["name", "height cm", "mass kg"]),
        ("name,키(cm),mass (kg)\n,cm,(kg)\n", ["name", "키(cm)", "mass (kg)"]),
        ("name,height,mass\n-,(cm),(kg)\n", ["name", "height (cm)", "mass (kg)"]),
        ("name,score,\n,maths,art\n", ["name", "score maths", "score art"]),
        ("name,2023,2023\nname,maths,art\n", ["name", "2023 maths", "2023 art"]),
        ("name,score,score\nname,2022,2023\n", ["name", "score 2022", "score 2023"]),
        ("name,all,\n,score,\n,maths,art\n", ["name", "all score maths", "all score art"]),
        ("Marks,,(단위: 점)\nname,a,b\n", ["name", "a", "b"]),
        ("Author,Kim,\nname,a,b\n", ["name", "a", "b"]),
        ("Marks,,\nsecond term,,\nname,a,b\n", ["name", "a", "b"]),
    ],
)
def test_headers(load, header, names):
    table = load(header + SCORES)
    assert [column.name for column in table.columns] == names
    assert table.columns[2].values.tolist() == [20, 45, 61]


@pytest.mark.parametrize(
    "body",
    [
        SCORES + "Total,90,126\n",
        SCORES + "\n합 계,90,126\n평균,30,42\n",
        "계,90,126\n" + SCORES,
        "Kim,10,20\nLee,30,45\n소계,40,65\nPark,50,61\n소계,50,61\n총계,90,126\n",
        SCORES + "Total,90,126\n* provisional,,\n",
        SCORES + ",90,126\n",
    ],
)
def test_totals_are_set_aside_with_a_note(load, cells, body):
    table = load("name,a,b\n" + body)
    assert cells(table)["name"] == ["Kim", "Lee", "Park"]
    assert any("totals" in str(note) for note in table.notes)


@pytest.mark.parametrize(
    "body", ["Shell,5\nTotal,7\nEni,4\nBP,9\n", "Total,5\nPartial,7\nPartial,4\nTotal,9\n"]
)
def test_a_row_that_is_only_called_total_stays(load, body):
    assert len(load("name,a\n" + body)) == 4


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"header": 1}, {"1": [3, 5], "2.5": [4, 6]}),
        ({"header": "2"}, {"3": [5], "4": [6]}),
        ({"header": "1-2"}, {"1 3": [5], "2.5 4": [6]}),
        ({"header": False, "separator": ",", "decimal": "point", "sheet": None}, UNNAMED),
    ],
)
def test_options_overrule_detection(load, cells, options, expected):
    assert cells(load(BODY, **options)) == expected


def test_the_detected_options_read_the_same_table_again(load, cells):
    text = "Title\n\nname;score;\n;maths;art\nKim;1,5;2\nLee;3;4\n"
    table = load(text)
    expected = {"encoding": "utf-8", "separator": "semicolon", "decimal": "comma", "header": "3-4"}
    assert table.source.options == expected
    assert cells(load(text, **expected)) == cells(table)
    assert "2 rows and 3 columns" in str(table.notes[0])


@pytest.mark.parametrize(
    "options",
    [{"header": 0}, {"header": "3-2"}, {"header": 9}, {"encoding": "rot13"}, {"colour": 1}],
)
def test_bad_options_are_refused(load, options):
    with pytest.raises(InputError):
        load(BODY, **options)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n,v\nA,1\nKim, Jr,2\nB,3\nC,4\n", "Line 3 has 3 cells"),
        ('n,v\nA,1\n"B,2\nC,3\n', "Line 3 has a quotation mark"),
    ],
)
def test_a_row_that_has_slipped_is_named(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


@pytest.mark.parametrize(
    ("late", "last"),
    [
        ("A,oops,3\n", ["A", "oops", "3"]),
        ("A,NA,007\n", ["A", "NA", "007"]),
        ("A,1.5,12345678901234567890\n", ["A", "1.5", "12345678901234567890"]),
        ('"A\nB","1,234.5",3,,\n', ["A B", "1234.5", "3"]),
        ("A,0.1234567890123,3\n,,\nTotal,1,1\n", ["A", "0.1234567890123", "3"]),
        ("NA,NA,NA\n", ["NA", "", ""]),
    ],
)
def test_rows_far_down_are_read_like_the_first(load, late, last):
    table = load("name,x,n\n" + "Kim,0.5,1\nLee,1.5,2\n" * 1000 + late)
    assert len(table) == 2001
    assert [column.text(2000) for column in table.columns] == last


def test_quoted_line_ends_survive_being_read_in_blocks(load, monkeypatch):
    monkeypatch.setattr("clustviz.data.reading.delimited._BLOCK", 1)
    table = load("t,n\n" + "".join(f'"a\n\nb\nc",{i}.5\n' for i in range(5000)))
    assert table["n"].values.tolist() == [i + 0.5 for i in range(5000)]
    assert table["t"].levels == ("a b c",)


def test_a_total_is_found_after_very_many_names(load):
    assert (
        len(load("name,n\n" + "".join(f"P{i},2\n" for i in range(12_000)) + "Total,24000\n"))
        == 12_000
    )


def test_a_long_row_far_down_is_not_cut_short(load):
    with pytest.raises(InputError, match="Line 2002"):
        load("a,b\n" + "1,2\n" * 2000 + "1,2,3\n")
