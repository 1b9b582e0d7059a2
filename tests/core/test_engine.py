import time

import numpy as np
import pytest

from clustviz.core.errors import InputError
from clustviz.core.files import replacing
from clustviz.core.jobs import Cancelled, Job, checkpoint, in_slices, progress_between
from clustviz.core.messages import msg, number, told_apart
from clustviz.core.timeline import Chapter, Frame, Phase, StepEnds, Timeline
from clustviz.playback import pace


def test_a_whole_step_rests_where_the_chapters_say():
    timeline = Timeline()
    for name, length, step_ends in [
        ("a", 1, StepEnds.NONE),
        ("b", 2, StepEnds.EACH),
        ("c", 0, StepEnds.LAST),
        ("d", 3, StepEnds.LAST),
        ("b", 2, StepEnds.NONE),
    ]:
        phase = Phase(name, msg("x"), None)
        timeline.append(
            Chapter(phase, length, lambda i: Frame(np.array([i]), msg("x"), None), step_ends)
        )
    assert timeline.step_ends().tolist() == [0, 1, 2, 5, 7]
    assert timeline.frames_of("b").tolist() == [1, 2, 6, 7]
    assert [frame.labels[0] for frame in timeline] == [0, 0, 1, 0, 1, 2, 0, 1]


@pytest.mark.parametrize("count", [0, 1, 7, 1000])
@pytest.mark.parametrize("cost", [1, 1e6, 1e9])
def test_slices_cover_the_range_once_and_in_order(count, cost):
    assert [i for part in in_slices(range, count, cost) for i in part] == list(range(count))


def test_a_job_is_cancelled_between_slices():
    job, done = Job(), []
    with pytest.raises(Cancelled):
        job.do(lambda: in_slices(lambda start, _: done.append(job.cancel()), 10_000, 1e9))
    assert len(done) < 1000


def test_progress_is_scaled_to_its_stage():
    def work():
        with progress_between(0.5, 1), progress_between(0, 0.5):
            checkpoint(0.5)

    job = Job()
    job.do(work)
    assert job.progress == 0.625


def test_numbers_read_as_a_person_would_write_them():
    values = [1234567, 1234567.8, 84.123, 1e-7, -0.0, 2.5e20]
    assert [number(v) for v in values] == [
        "1,234,567",
        "1,234,568",
        "84.12",
        "1e-07",
        "0",
        "2.5e+20",
    ]
    assert told_apart(5.00012, 5.00008) == ("5.00012", "5.00008")
    assert str(msg("{name}!", name="{0.x}")) == "{0.x}!"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(InputError, match="No space left"), replacing(path) as stream:
        stream.write(b"new")
        raise OSError(28, "No space left on device")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize("steps", [100, 5000, 200_000])
def test_auto_ends_a_long_run_in_about_twenty_seconds_and_slows_for_the_last_steps(steps):
    step, seconds, shown = 0, 0.0, []
    while step < steps:
        shown.append((step, max(pace.dwell(step, steps), 1 / 30)))
        seconds += shown[-1][1]
        step = pace.advance(step, steps, shown[-1][1])
    assert 15 < seconds < 26
    assert shown[-4:] == [(step, pace.LONGEST) for step in range(steps - 4, steps)]


@pytest.mark.parametrize("failing", [0, 1, 7])
def test_a_failure_in_any_slice_is_raised_and_stops_the_rest(failing):
    done = []

    def work(start, stop):
        if start == failing:
            raise ZeroDivisionError
        time.sleep(0.001)
        done.append(start)

    with pytest.raises(ZeroDivisionError):
        in_slices(work, 1000, 1e9)
    assert len(done) < 500
