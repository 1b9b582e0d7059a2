"""The part of a script that turns `X` into the points that the algorithm was given."""

import numpy as np

from clustviz.algorithms.script import Script, literal
from clustviz.data.matrix import Content
from clustviz.distance.measures import Domain

_SCALERS = {"zscore": "StandardScaler", "minmax": "MinMaxScaler"}


def prepare_points(script: Script) -> None:
    space, prepared = script.space, script.space.prepared
    if space.given and space.given.content is not Content.DISTANCES:
        script.add(
            "S, deviations = X, np.sqrt(X.diagonal())",
            "X = (1 - S / deviations / deviations[:, None]).clip(min=0)",
        )
    if space.measure.domain is Domain.BINARY:
        _as_presence(script)
    if scaler := _SCALERS.get(prepared.scale):
        script.add(f"X = {script.use('sklearn.preprocessing', scaler)}().fit_transform(X)")
    if prepared.by_columns:
        script.add("X = X.T")
    if prepared.axes:
        pca, count = script.use("sklearn.decomposition", "PCA"), prepared.points.shape[1]
        script.add(f"X = {pca}({count}, svd_solver='full').fit_transform(X)")
        script.match_signs("X", prepared.points)


def _as_presence(script: Script) -> None:
    """Binary measures count presence, which a column may spell as any one of its two values."""
    prepared = script.space.prepared
    raw, present = prepared.points, script.space.points
    if not np.array_equal(raw, present):
        raw, present = (raw.T, present.T) if prepared.by_columns else (raw, present)
        spellings = np.where(
            present.any(axis=0), raw[present.argmax(axis=0), range(raw.shape[1])], np.nan
        )
        script.add(f"X = (X == {literal(spellings)}).astype(float)")
