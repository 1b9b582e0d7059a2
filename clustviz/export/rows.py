"""Exporting a finished run's rows, with the further columns that were asked for."""

import os
from pathlib import Path

import numpy as np

from clustviz.analysis.repainting import Repainting
from clustviz.core.errors import InputError
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.data.export import write_table
from clustviz.distance.measures import Domain
from clustviz.export import photo
from clustviz.quality.silhouette import silhouette_of_rows
from clustviz.scene.cluster_names import ClusterNames, with_name_column
from clustviz.scene.run import Run


def most_components(run: Run) -> int:
    """Codes of categories have no principal components."""
    if run.setup.measure.domain is Domain.MIXED:
        return 0
    return int(min(run.prepare().prepared.points.shape))


def export_rows(
    path: str | os.PathLike[str],
    run: Run,
    *,
    silhouette: bool = False,
    components: int = 0,
    names: ClusterNames | None = None,
) -> None:
    if Path(path).suffix.lower() == photo.SUFFIX:
        run.compute()
        photo.write_photo(path, Repainting.of(run.prepare(), run.timeline[-1]))
        return
    table, extra = run.labelled()
    space = run.prepare()
    prepared = space.prepared
    if not 0 <= components <= most_components(run):
        raise InputError(
            msg("This run has from 0 to {n} principal components.", n=most_components(run))
        )
    if names:
        extra = with_name_column(extra, names.in_result(run))
    if silhouette and (labels := run.compute().labels) is not None:
        with progress_between(0, 0.5):
            extra["silhouette"] = silhouette_of_rows(space, labels)
    if components:
        scores = space.principal_axes().scores(prepared.points, components)
        lined_up = prepared.per_row(scores, np.nan)
        extra |= {f"PC{i + 1}": column for i, column in enumerate(lined_up.T)}
    with progress_between(0.5 if silhouette else 0, 1):
        write_table(path, table, extra)
