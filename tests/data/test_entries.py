"""Typing and pasting into a table."""

import numpy as np
import pytest

from clustviz.core.errors import InputError
from clustviz.data.entries import with_pasted, with_typed_cell
from clustviz.data.matrix import read_matrix, require_square
from clustviz.data.reading import read_text
from clustviz.data.row_choice import rows_where
from clustviz.data.table_edits import blank_matrix, blank_points, with_heading, without_items

DISTANCES = [[0, 2, 6], [2, 0, 5], [6, 5, 0]]


def paste(table, text):
    return with_pasted(table, np.arange(len(table)), 1, text)


def names(table):
    return "".join(map(table.row_name, range(len(table))))


def matrix(table):
    return read_matrix(table, require_square(table)).values.tolist()


@pytest.mark.parametrize(
    ("text", "called", "headings"),
    [
        ("P(2, 10), Q = (−1/2, 5) and R(8, 4.5).", "PQR", "name x y"),
        ("2 10\n-0.5 5\n8 4.5\n", "ABC", "name x y"),
        ("P,2,10\nQ,-0.5,5\nR,8,4.5", "PQR", "name x y"),
        ("point\tu\tv\r\nP\t2\t10\r\nQ\t-0,5\t5\r\nR\t8\t4,5\r\n", "PQR", "point u v"),
        ("u v\n2 10\n-0.5 5\n8 4.5", "ABC", "name u v"),
    ],
)
def test_points_are_pasted_as_books_print_them(text, called, headings):
    table = paste(blank_points(), text)
    assert (names(table), [column.name for column in table.columns]) == (called, headings.split())
    assert [c.values.tolist() for c in table.features] == [[2, -0.5, 8], [10, 5, 4.5]]
    assert not table.needs_scaling


@pytest.mark.parametrize("width", [1, 5])
def test_points_have_any_number_of_dimensions(width):
    table = paste(blank_points(), "\n".join([" ".join("7" * width)] * 3))
    assert [column.values.tolist() for column in table.features] == [[7] * 3] * width


@pytest.mark.parametrize(
    ("text", "called"),
    [
        ("0 2 6\n2 0 5\n6 5 0", "ABC"),
        ("0\n2 0\n6 5 0", "ABC"),
        ("2\n6 5", "ABC"),
        ("0 2 6\n0 5\n0", "ABC"),
        ("2 6\n5", "ABC"),
        ("P 0\nQ 2 0\nR 6 5 0", "PQR"),
        ("B 2\nC 6 5", "ABC"),
        ("\tP\tQ\nQ\t2\t\nR\t6\t5", "PQR"),
        ("city\tP\tQ\tR\nP\t0\t2\t6\nQ\t\t0\t5\nR\t\t\t0", "PQR"),
    ],
)
def test_one_triangle_is_enough(text, called):
    table = paste(blank_matrix(), text)
    assert (matrix(table), names(table)) == (DISTANCES, called)


def test_a_matrix_stays_a_matrix_through_edits():
    table = paste(blank_points(), "P Q R\nP 0 2 6\nQ 2 0 5\nR 6 5 0")
    table = with_heading(with_typed_cell(table, 2, 1, "7"), 1, "Seoul")
    table = without_items(table, np.array([1]))
    assert (matrix(table), names(table)) == ([[0, 7], [7, 0]], "SeoulR")
    with pytest.raises(InputError, match="no other column"):
        with_typed_cell(table, 1, 0, "Seoul")


@pytest.mark.parametrize(
    ("name", "test", "text", "rows"),
    [
        ("share", "above", "20%", [3]),
        ("share", "at most", "20", [0, 1]),
        ("share", "is not", "10", [1, 3]),
        ("share", "missing", "", [2]),
        ("town", "is", "Busan", [1, 2]),
    ],
)
def test_conditions(name, test, text, rows):
    table = read_text("share,town\n10%,Seoul\n20%,Busan\n,Busan\n35%,Seoul")
    assert rows_where(table[name], test, text).tolist() == rows
