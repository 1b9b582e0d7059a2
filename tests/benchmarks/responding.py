"""How long the window pauses while a large run computes, and how soon work is cancelled."""

import time
from concurrent.futures import ThreadPoolExecutor

from clustviz.core.jobs import Job
from clustviz.data.table import Table
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from tests.benchmarks.harness import Row, blobs
from tests.benchmarks.painting import RUNS, opened, settle


def _slowest_cancel(run_of):
    """The worst of cancelling at several moments of a run."""
    worst = 0.0
    with ThreadPoolExecutor(1) as thread:
        for delay in (0.02, 0.1, 0.4):
            job = Job()
            future = thread.submit(job.do, run_of().compute)
            time.sleep(delay)
            start = time.perf_counter()
            job.cancel()
            future.exception()
            worst = max(worst, time.perf_counter() - start)
    return worst


def rows():
    window = opened(None, "kmeans")
    for name, settings, counts in RUNS:
        table, setup = Table.of_points(blobs(counts[-1], 2)), Setup.of(name, **settings)
        window.workspace.open_table(Table.of_points(blobs(300, 2)))
        window.workspace.change(algorithm=name)
        settle(window)
        start = time.perf_counter()
        window.workspace.open_table(Table.of_points(blobs(300, 2, seed=1)))
        settle(window)
        yield Row(f"New data to a painted run, {name}, 300 points", time.perf_counter() - start)
        window.workspace.change(**settings)
        window.workspace.open_table(table)
        window.workspace.change(**settings)
        where = f"{name}, {len(table):,} points"
        yield Row(f"Longest pause while computing, {where}", settle(window))
        cancel = _slowest_cancel(lambda table=table, setup=setup: Run(table, setup))
        yield Row(f"Slowest cancel, {where}", cancel)

    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    for seconds in (2, 5):  # the first lets the last run's garbage go
        start = time.process_time()
        QTimer.singleShot(seconds * 1000, loop.quit)
        loop.exec()
    yield Row("Processor time in 5 idle seconds", time.process_time() - start)
    window.close()
