"""New rows, placed by a finished run."""

from dataclasses import dataclass

import numpy as np

from clustviz.algorithms.prediction import Predictor, by_nearest_row
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg, plural
from clustviz.core.timeline import LEFT_OUT
from clustviz.data.new_rows import usable_new_rows
from clustviz.data.table import Table
from clustviz.distance.points import missing_rule
from clustviz.scene.run import Run


@dataclass(frozen=True, eq=False)
class Prediction:
    run: Run
    table: Table  # the new rows
    rows: Ints  # those that could be used; the others have missing values
    unscaled: Floats  # one line for each of `rows`, in the columns that are used
    points: Floats  # the same, prepared like the data
    values: np.ndarray  # for every new row: its cluster, or else its coordinates
    rule: Message

    @property
    def labels(self) -> Ints | None:
        return self.values if self.values.ndim == 1 else None

    @property
    def explanation(self) -> list[Message]:
        """The rule, and why it passes over any rows."""
        note = plural(
            "{n} new row is left out, because it has a missing value.",
            "{n} new rows are left out, because they have missing values.",
            n=len(self.table) - len(self.rows),
        )
        return [self.rule, note] if len(self.rows) < len(self.table) else [self.rule]

    @property
    def columns(self) -> dict[str, np.ndarray]:
        """What an export adds to the new rows."""
        if self.labels is not None:
            return {"cluster": self.labels}
        return dict(zip(self.run.compute().coordinates, self.values.T, strict=True))


def predict(run: Run, new: Table) -> Prediction:
    predictor, setup = predictor_of(run), run.setup
    missing = missing_rule(setup.measure, setup.values["missing"])
    prepared, outcome = run.prepare().prepared, run.compute()
    rows, unscaled = usable_new_rows(prepared, new, missing)
    points = prepared.from_original(unscaled)
    values: np.ndarray
    if outcome.labels is None:
        values = np.full((len(new), len(outcome.coordinates)), np.nan)
    else:
        values = np.full(len(new), LEFT_OUT)
    if len(rows):
        values[rows] = predictor.predict(points)
    return Prediction(run, new, rows, unscaled, points, values, predictor.rule)


def predictor_of(run: Run) -> Predictor:
    if not run.setup.measure.has_coordinates:
        raise InputError(msg("A matrix does not hold the values of rows, so it takes no new rows."))
    outcome = run.compute()
    if outcome.predictor:
        return outcome.predictor
    if outcome.labels is None:
        name = run.setup.algorithm.label
        raise InputError(msg("{algorithm} has no rule for placing new rows.", algorithm=name))
    return by_nearest_row(run.prepare(), outcome.labels)
