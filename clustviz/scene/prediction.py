"""New rows, placed by a finished run."""

from dataclasses import dataclass

import numpy as np

from clustviz.algorithms.prediction import Predictor, by_nearest_row
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import LEFT_OUT
from clustviz.data.new_rows import prepare_new_rows
from clustviz.data.table import Table
from clustviz.distance.points import missing_rule
from clustviz.scene.run import Run


@dataclass(frozen=True, eq=False)
class Prediction:
    run: Run
    table: Table  # the new rows
    rows: Ints  # those that could be used; the others have missing values
    points: Floats  # one for each of `rows`, prepared like the data
    values: np.ndarray  # for every new row: its cluster, or else its coordinates
    rule: Message

    @property
    def labels(self) -> Ints | None:
        return self.values if self.values.ndim == 1 else None

    @property
    def columns(self) -> dict[str, np.ndarray]:
        """What an export adds to the new rows."""
        if self.labels is not None:
            return {"cluster": self.labels}
        return dict(zip(self.run.compute().coordinates, self.values.T, strict=True))


def predict(run: Run, new: Table) -> Prediction:
    predictor, setup = predictor_of(run), run.setup
    missing = missing_rule(setup.measure, setup.values["missing"])
    rows, points = prepare_new_rows(run.prepare().prepared, new, missing)
    outcome = run.compute()
    values: np.ndarray
    if outcome.labels is None:
        values = np.full((len(new), len(outcome.coordinates)), np.nan)
    else:
        values = np.full(len(new), LEFT_OUT)
    if len(rows):
        values[rows] = predictor.predict(points)
    return Prediction(run, new, rows, points, values, predictor.rule)


def predictor_of(run: Run) -> Predictor:
    outcome = run.compute()
    if outcome.predictor:
        return outcome.predictor
    if outcome.labels is None:
        name = run.setup.algorithm.label
        raise InputError(msg("{algorithm} has no rule for placing new rows.", algorithm=name))
    return by_nearest_row(run.prepare(), outcome.labels)
