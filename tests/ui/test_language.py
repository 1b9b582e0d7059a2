import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QDialogButtonBox


def save_button():
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Save)
    return box.buttons()[0].text()


def test_switching_language_mid_run_keeps_the_points_the_step_and_the_history(app):
    app.type("n_clusters", 4)
    app.key("Right", "Right")
    table, sentence, labels = app.table, app.sentence, app.state.frame.labels.copy()

    app.trigger("ko")
    assert app.sentence == str(app.state.frame.message) != sentence
    assert app.action("reset").text() == "처음으로"
    assert "저장" in save_button()
    assert app.table is table
    assert np.array_equal(app.state.frame.labels, labels)

    app.trigger("en")
    assert app.sentence == sentence
    assert "Save" in save_button()
    assert app.values["n_clusters"] == 4
    app.key("Ctrl+Z")
    assert app.values["n_clusters"] == 3


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere Qt does not read LC_ALL.")
def test_a_scripts_window_follows_the_language_of_the_system(tmp_path):
    script = (
        "import clustviz; window = clustviz.show(block=False);"
        "print(ascii(window.menuBar().actions()[0].text())); window.close()"
    )
    system = {
        **os.environ,
        "LC_ALL": "ko_KR.UTF-8",
        "LANGUAGE": "",
        "XDG_CONFIG_HOME": str(tmp_path),
    }
    printed = subprocess.check_output([sys.executable, "-c", script], env=system, text=True)
    assert printed.strip() == ascii("파일")


def test_a_long_file_name_does_not_widen_the_sidebar_after_a_switch(open_app, tmp_path):
    path = tmp_path / "closed_circuit_cameras_by_district_and_year.csv"
    path.write_text("a,b\n1,2\n3,5\n8,9\n4,4\n")
    app = open_app(path)
    before = app.widget("source").width()
    app.trigger("ko")
    assert app.widget("source").width() == before
