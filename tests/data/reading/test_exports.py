"""Small files in the shapes that schools, statistics offices and other programs write."""

import pytest

from clustviz.data.table import Role

# Each has three rows of data. After its text: the features, and the columns that name the rows.
EXPORTS = {
    "marks": (
        "중간고사 성적표,,,\n학번,이름,국어,영어\n20230101,김,90,85\n20230102,이,88,70\n"
        "20230103,박,71,65\n,평균,83,73.33\n",
        ["국어", "영어"],
        ["학번", "이름"],
    ),
    "class list": (
        "학년,반,번호,키(cm)\n1,1,1,170.2\n1,2,1,160\n2,1,2,175\n",
        ["키(cm)"],
        ["번호"],
    ),
    "KOSIS by month": (
        '"시도별",2023.09,2023.10\n"서울",4.1,3.5\n"부산",3.9,3.2\n"대구",3.8,3.9\n',
        ["2023.09", "2023.10"],
        ["시도별"],
    ),
    "months without a point": (
        "region,202312,202401\nN,41,35\nS,39,32\nW,38,39\n",
        ["202312", "202401"],
        ["region"],
    ),
    "KOSIS turned round": (
        "시점,서울,부산\n2020,4.1,3.5\n2021,3.9,3.2\n2022,3.8,3.9\n",
        ["서울", "부산"],
        [],
    ),
    "survey": (
        'Q1,Q2\nAge?,Rate it\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'
        "20,1\n23,5\n19,4\n",
        ["Q1 Age?", "Q2 Rate it"],
        [],
    ),
    "gradebook": (
        "Quiz,Email address\n8,a@example.com\n6,b@example.com\n9,c@example.com\n",
        ["Quiz"],
        ["Email address"],
    ),
    "German": (
        "Matrikelnummer;PLZ;Größe\n4711023;80331;1,82\n4598211;50667;1,65\n5012345;20095;1,74\n",
        ["Größe"],
        ["Matrikelnummer", "PLZ"],
    ),
    "French": (
        "N°;Prénom;Taille\n1;Luc;1,82\n2;Anne;1,65\n3;Paul;1,7\n",
        ["Taille"],
        ["N°", "Prénom"],
    ),
    "R, shuffled": ('"","x","y"\n"14",1.5,2\n"3",2.5,3\n"77",7,1\n', ["x", "y"], ["x1"]),
    "pandas, grouped": (
        ",height,height\n,mean,std\nteam,,\nA,170,5\nB,175,6\nC,180,4\n",
        ["height mean", "height std"],
        ["team"],
    ),
    "Markdown": (
        "| name | a | b |\n|---|---|---|\n| p | 1 | 2 |\n| q | 4 | 5 |\n| r | 4 | 7 |\n",
        ["a", "b"],
        ["name"],
    ),
    "dashes for units": ("a,b\n-,-\n1,2\n4,5\n7,9\n", ["a", "b"], []),
    "a row of types": ("name;fat\nString;Int\nBran;1\nOats;5\nRice;0\n", ["fat"], ["name"]),
    "Orange": (
        "a\tb\tgrade\twho\nc\tcontinuous\td\ts\n\t\tclass\tmeta\n"
        "5.1\t3.5\t1\tp\n4.9\t3\t1\tq\n7\t3.2\t2\tr\n",
        ["a", "b"],
        ["who"],
    ),
}


@pytest.mark.parametrize(("text", "features", "identifiers"), EXPORTS.values(), ids=EXPORTS)
def test_only_the_measurements_are_clustered(load, text, features, identifiers):
    table = load(text)
    assert [column.name for column in table.features] == features
    assert [column.name for column in table.with_role(Role.IDENTIFIER)] == identifiers
    assert len(table) == 3
    assert not any(column.missing for column in table.features)


def test_measurements_that_look_like_months_stay_data(load):
    assert len(load("2001.05,2003.11\n2002.5,1999.25\n2010.75,2005.3\n")) == 3


def test_short_codes_name_the_rows_only_ahead_of_the_features(load):
    rows = [(f"c{i}", str(i * 7 % 5 + 0.5)) for i in range(15)]
    ahead = load("v,x\n" + "".join(f"{code},{x}\n" for code, x in rows))
    behind = load("x,v\n" + "".join(f"{x},{code}\n" for code, x in rows))
    assert (ahead["v"].role, behind["v"].role) == ("identifier", "feature")


def test_categories_that_are_spelt_alike_are_merged_with_a_note(load):
    table = load("x,sex\n1,male\n5,Male\n2,female\n7,male.\n3,ｍａｌｅ\n")
    assert (table["sex"].levels, table["sex"].text(1)) == (("female", "male"), "Male")
    assert "one category: male, Male, male., ｍａｌｅ." in str(table.notes[-1])


def test_codes_that_differ_in_case_stay_apart_with_a_note(load):
    table = load("x,gene\n1,Aa\n5,aa\n2,AA\n7,aa\n")
    assert table["gene"].levels == ("AA", "Aa", "aa")
    assert "different categories: aa, Aa, AA." in str(table.notes[-1])
