import numpy as np
import pytest

from clustviz.core.errors import InputError
from clustviz.data.column_edits import with_kind, with_order, with_role
from clustviz.data.reading import read_text
from clustviz.data.table import Kind, Role

TABLE = read_text("doors,class,town,flag\n4,a,Ulm,1\n10,b,Ely,2\nmore,a,Rye,1\n2,b,Ely,\n")


def texts(column):
    return [column.text(row) for row in range(len(column.values))]


def test_numbers_become_ranks_and_back_without_losing_a_cell():
    ordinal = with_kind(TABLE["doors"], Kind.ORDINAL)
    assert ordinal.levels == ("2", "4", "10", "more")
    assert ordinal.values.tolist() == [1, 2, 3, 0]
    again = with_kind(ordinal, Kind.NUMERIC)
    np.testing.assert_array_equal(again.values, [4, 10, np.nan, 2])
    assert texts(ordinal) == texts(again) == ["4", "10", "more", "2"]


def test_ordering_changes_the_ranks_but_not_the_cells():
    column = with_order(with_kind(TABLE["town"], Kind.ORDINAL), ["Ulm", "Rye", "Ely"])
    assert column.values.tolist() == [0, 2, 1, 2]
    assert texts(column) == texts(TABLE["town"])


def test_two_numbers_can_be_made_binary():
    np.testing.assert_array_equal(with_kind(TABLE["flag"], Kind.BINARY).values, [0, 1, 0, np.nan])


@pytest.mark.parametrize("kind", [Kind.NUMERIC, Kind.BINARY])
def test_a_kind_that_cannot_fit_is_refused(kind):
    with pytest.raises(InputError, match="town"):
        with_kind(TABLE["town"], kind)


def test_a_new_known_label_displaces_the_old():
    table = with_role(TABLE, ["town"], Role.LABEL)
    assert [column.name for column in table.with_role(Role.LABEL)] == ["town"]
