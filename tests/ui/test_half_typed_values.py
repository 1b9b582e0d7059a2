"""A value that was being typed is dropped with its field, and not given to the next scene."""

import pytest
from PySide6.QtTest import QTest

from clustviz.data.samples import sample


@pytest.mark.parametrize("field", ["count", "noise"])
def test_a_field_that_is_removed_changes_nothing(open_app, field):
    app = open_app(sample("iris"))
    before = app.workspace.scene
    app.trigger("moons")
    editor = app.widget(field).editor
    editor.setFocus()
    editor.selectAll()
    QTest.keyClicks(editor, "5")
    app.workspace.undo()  # not by its command, which would first apply what was typed
    app.settle()
    assert app.workspace.scene is before and app.problem is None
