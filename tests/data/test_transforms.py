"""Transforms and scalings, against scikit-learn and R."""

import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import RobustScaler, StandardScaler

import clustviz
from clustviz.api.inputs import as_table
from clustviz.data.samples import sample
from clustviz.export.script import script_for
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.scene.storage import read_scene
from clustviz.ui.plot.ticks import even_ticks, tick_texts, uneven_ticks

SPENDING = pd.DataFrame(np.random.default_rng(0).lognormal(5, 1, (40, 2)), columns=["milk", "tea"])


def prepared(data, **settings):
    return Run(as_table(data), Setup.of("kmeans", **settings)).prepare().prepared


def test_robust_scaling_is_scikit_learns():
    expected = RobustScaler().fit_transform(SPENDING)
    np.testing.assert_allclose(prepared(SPENDING, scale="robust").points, expected)


def test_sample_z_scores_give_the_eigenvalues_of_r():
    result = clustviz.run(sample("usarrests"), "pca", scale="zscore-sample")
    assert result.explained_variance.round(4).tolist() == [2.4802, 0.9898, 0.3566, 0.1734]


@pytest.mark.parametrize("name", ["log", "log1p", "sqrt"])
def test_a_transform_comes_before_scaling_and_is_undone_for_the_units(name):
    found = prepared(SPENDING, transform={"tea": name})
    expected = SPENDING.assign(tea=getattr(np, name)(SPENDING.tea))
    np.testing.assert_allclose(found.points, StandardScaler().fit_transform(expected))
    np.testing.assert_allclose(found.to_original(found.points), SPENDING)
    np.testing.assert_allclose(found.from_original(SPENDING.to_numpy()), found.points)


def test_centres_after_a_log_are_geometric_means_and_the_array_is_untouched():
    points = np.array([[1.0], [100], [1e6], [1e8]])
    result = clustviz.run(points, "kmeans", n_clusters=2, transform="log")
    assert sorted(result.centers.ravel()) == pytest.approx([10, 1e7])
    assert points[1, 0] == 100


@pytest.mark.parametrize(("value", "instead"), [(0, {"tea": "log1p"}), (-3, {})])
def test_a_log_of_zero_or_less_names_the_cell_and_the_way_out(value, instead):
    data = SPENDING.copy()
    data.loc[4, "tea"] = value
    with pytest.raises(
        clustviz.InputError, match=f"for {value}, which is in row 5 of “tea”"
    ) as error:
        clustviz.run(data, "kmeans", transform="log")
    assert dict(error.value.remedy.settings["transform"]) == {"milk": "log"} | instead
    assert clustviz.run(data, "kmeans", transform="log", exclude=[4]).labels[4] == -2


@pytest.mark.parametrize("setting", ["cube", {"tea": "cube"}, {"coffee": "log"}, 3])
def test_an_unknown_transform_or_column_is_refused(setting):
    with pytest.raises(clustviz.InputError, match=r"cube|coffee|3"):
        clustviz.run(SPENDING, "kmeans", transform=setting)


@pytest.mark.parametrize("algorithm", ["kmeans", "kmedoids"])
@pytest.mark.parametrize("scale", ["robust", "zscore-sample"])
def test_a_scene_and_a_script_repeat_them(algorithm, scale, tmp_path, monkeypatch):
    result = clustviz.run(SPENDING, algorithm, transform="tea:log, milk:sqrt", scale=scale)
    result.save(tmp_path / "a.clustviz")
    scene = read_scene(tmp_path / "a.clustviz").scene
    run, namespace = Run(scene.table, scene.setup), {}
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    exec(script_for(run), namespace)
    np.testing.assert_array_equal(namespace["labels"], result.labels)


def test_ticks_share_one_style():
    step, ticks = even_ticks(0, 120_000, 4, whole=False)
    assert tick_texts(ticks, step) == ["0", "50,000", "100,000"]
    assert tick_texts([2e10, 3.5e10], 5e9) == ["2.0e10", "3.5e10"]


def test_a_logarithmic_axis_has_round_ticks():
    assert uneven_ticks([6, 60, 600], [18, 180, 1800]) == [10, 100, 1000]
