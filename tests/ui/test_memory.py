"""What the window has finished with is let go, though no test collects it."""

import gc
import weakref

from clustviz.data.generators import generate
from clustviz.ui.app import gc_timer


def test_the_runs_of_earlier_data_are_freed(open_app, qtbot):
    app, spaces = open_app(None, "agglomerative"), []
    gc.freeze()  # numba, if it was only just imported, or it would be frozen with a run
    for count in (200, 210):
        app.workspace.open_table(generate("blobs", count=count))
        app.settle()
        spaces.append(weakref.ref(app.state.run.space))
        qtbot.wait(450)  # long enough to outlive a collection
    app.workspace.open_table(generate("blobs"))
    qtbot.waitUntil(lambda: not any(space() for space in spaces))


def test_python_collects_for_itself_again_once_the_window_is_closed(app):
    assert not gc.isenabled() and gc.get_freeze_count()
    app.window.close()
    assert gc.isenabled() and not gc.get_freeze_count()


def test_looking_through_frozen_objects_waits_for_a_lull(qapp, monkeypatch):
    thaws, timer = [], gc_timer.GcTimer(qapp)
    with monkeypatch.context() as patch:
        patch.setattr(gc, "unfreeze", lambda: thaws.append(True))
        patch.setattr(gc_timer, "_collect", lambda: None)
        for new_objects in [500] * 200 + ([0] * 10 + [500]) * 5 + [0] * 10:
            patch.setattr(gc, "get_count", lambda count=new_objects: (count, 0, 0))
            timer._tick()
        while_stepping = len(thaws)
        for _ in range(100):
            timer._tick()
    timer.stop()
    assert (while_stepping, len(thaws)) == (0, 1)
