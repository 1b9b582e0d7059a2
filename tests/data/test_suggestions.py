"""Doubts that only the user can settle: each is raised with its fix, and not on clean data."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clustviz
from clustviz.cli import main
from clustviz.core.messages import RESOURCES
from clustviz.data.export import write_rows
from clustviz.data.preparation import prepare
from clustviz.data.reading import from_frame, read
from clustviz.data.suggestions import suggestions

SMALL = Path(__file__).parent / "small"


def doubts(table):
    return suggestions(prepare(table, [c for c in table.features if c.is_quantity], scale="none"))


def fixed(table):
    (doubt,) = doubts(table)
    table = doubt.fixes[0].edit(table)
    assert not doubts(table)
    return table


def sizes(table):
    labels = clustviz.run(table, "kmeans", n_clusters=2).labels
    return sorted(np.bincount(labels[labels >= 0]).tolist())


def test_codes_for_no_answer_become_missing_but_are_exported_as_written():
    table = read(SMALL / "missing_code_999.csv")
    assert "missing_values=999,-99" in " ".join(clustviz.run(table, "kmeans").notes)
    table = fixed(table)
    assert sizes(table) == [9, 9]
    write_rows(text := io.StringIO(), ["q1"], [table["q1"]])
    assert text.getvalue().split()[5] == "999"


@pytest.mark.parametrize(
    "typed",
    [["missing_values=999,-99"], ["--missing-values", "-99,999"], ["--missing_values=999,-99"]],
)
def test_missing_values_on_the_command_line(capsys, typed):
    main(["run", str(SMALL / "missing_code_999.csv"), "kmeans", "n_clusters=2", *typed, "--json"])
    assert json.loads(capsys.readouterr().out)["labels"].count(-2) == 2


def test_a_far_row_can_be_left_out():
    table = read(SMALL / "zero_coordinates.csv")
    assert "exclude=19" in " ".join(clustviz.run(table, "kmeans").notes)
    assert fixed(table).excluded == (19,)
    assert sizes(fixed(table)) == [9, 10]


def test_serial_dates_can_be_left_out():
    table = from_frame({"visit": [45312, 45377, 45290, 45401, 45333], "v": [1.5, 2, 7, 3, 4]})
    assert "2023-12-30" in str(doubts(table)[0].message)
    assert [column.name for column in fixed(table).features] == ["v"]


def test_dashes_can_be_read_as_zero_or_filled():
    table = read(SMALL / "dash_for_zero.csv")
    assert fixed(table)["other"].values[:2].tolist() == [0, 0.5]
    assert doubts(table)[0].fixes[1].settings == {"missing": "median"}
    assert "zero_values=-" in " ".join(clustviz.run(table, "kmeans").notes)


def test_clean_data_raises_no_doubt():
    chance = np.random.default_rng(0)
    made = {
        "age": [*chance.integers(18, 90, 199), 99],
        "count": [*chance.integers(0, 5, 198), 9, 9],
        "sign": chance.integers(-1, 3, 200),
        "income": chance.lognormal(10, 1, 200).round(),
        "salary": chance.integers(410, 480, 200) * 100,
        "rare": [0] * 198 + [3, 40],
    }
    tables = [from_frame(pd.DataFrame(made)), *map(read, (RESOURCES / "samples").glob("*.csv"))]
    assert [str(doubt.message) for table in tables for doubt in doubts(table)] == []


def test_a_round_negative_number_is_a_code_only_where_it_stands_apart():
    readings = np.arange(20.0) + 3
    table = from_frame(
        {
            "ozone": np.where(readings < 7, -200, readings),
            "profit": np.maximum(readings * 40 - 500, -200),
        }
    )
    (doubt,) = doubts(table)
    assert "In ozone, -200 looks like a code" in str(doubt.typed)
