"""The part of a script that turns `X` into the points that the algorithm was given."""

import numpy as np

from clustviz.algorithms.script import Script, literal, wrapped
from clustviz.data.column_transforms import NO_TRANSFORM
from clustviz.data.matrix import Content
from clustviz.distance.measures import Domain

_SCALERS = {"zscore": "StandardScaler", "minmax": "MinMaxScaler", "robust": "RobustScaler"}


def prepare_points(script: Script) -> None:
    space, prepared = script.space, script.space.prepared
    if space.given and space.given.content is not Content.DISTANCES:
        script.add(
            "S, deviations = X, np.sqrt(X.diagonal())",
            "X = (1 - S / deviations / deviations[:, None]).clip(min=0)",
        )
    if space.measure.domain is Domain.BINARY:
        _as_presence(script)
    if sigma := prepared.added_noise:
        script.add(f"X = X + np.random.default_rng(0).normal(0, {sigma}, X.T.shape).T")
    _transform(script)
    if prepared.scale == "zscore-sample":
        script.add(
            "deviations = X.std(axis=0, ddof=1)",
            "X = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, deviations, 1)",
        )
    if scaler := _SCALERS.get(prepared.scale):
        script.add(f"X = {script.use('sklearn.preprocessing', scaler)}().fit_transform(X)")
    if prepared.by_columns:
        script.add("X = X.T")
    if prepared.axes:
        pca, count = script.use("sklearn.decomposition", "PCA"), prepared.points.shape[1]
        script.add(f"X = {pca}({count}, svd_solver='full').fit_transform(X)")
        script.match_signs("X", prepared.points)


def _transform(script: Script) -> None:
    transforms = script.space.prepared.scaling.transforms
    for kind in dict.fromkeys(transforms):
        chosen = [index for index, transform in enumerate(transforms) if transform is kind]
        if kind is not NO_TRANSFORM:
            cells = "X" if len(chosen) == len(transforms) else f"X[:, {wrapped(chosen)}]"
            script.add(f"{cells} = np.{kind.name}({cells})")


def _as_presence(script: Script) -> None:
    """Binary measures count presence, and either of a column's two values may mean present."""
    prepared = script.space.prepared
    raw, present = prepared.points, script.space.points
    if not np.array_equal(raw, present):
        raw, present = (raw.T, present.T) if prepared.by_columns else (raw, present)
        present_values = np.where(
            present.any(axis=0), raw[present.argmax(axis=0), range(raw.shape[1])], np.nan
        )
        script.add(f"X = (X == {literal(present_values)}).astype(float)")
