"""Running an algorithm, and its result."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten
from typing import Any, overload

import numpy as np

from clustviz.algorithms.custom.loading import FUNCTION_SUFFIX
from clustviz.analysis.prediction import predict
from clustviz.api.inputs import Columns, Method, parse_inputs
from clustviz.api.new_rows import as_new_rows
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.core.overwriting import require_distinct_files
from clustviz.core.timeline import LEFT_OUT
from clustviz.data.suggestions import suggestions
from clustviz.handouts.draft import Subject
from clustviz.scene.cluster_names import with_name_column
from clustviz.scene.document import file_source
from clustviz.scene.run import Run
from clustviz.scene.scene import Scene
from clustviz.scene.snapshot import Snapshot


def run(
    data: Any,
    algorithm: Method,
    *,
    metric: str | None = None,
    columns: Columns = None,
    **settings: Any,
) -> "Result":
    """Run an algorithm to its end. `settings` are its parameters, `scale`, `seed` and the like.

    `algorithm` is a name, your own generator function, or the path of a file that defines one.
    """
    finished = Run(*parse_inputs(data, algorithm, metric, columns, settings))
    finished.compute()
    finished.prepare().forget()
    return Result(finished, frame=data.copy(deep=False) if hasattr(data, "iloc") else None)


@dataclass(frozen=True, eq=False)
class RecordedStep:
    """One frame of a run, with labels that line up with the input rows."""

    phase: str
    labels: Ints
    message: Message
    detail: Any

    def __repr__(self) -> str:
        return f"<Step {self.phase}: {shorten(str(self.message), 100)}>"


class Steps(Sequence[RecordedStep]):
    """Each step is made when it is asked for."""

    def __init__(self, run: Run) -> None:
        self._timeline, self._prepared = run.timeline, run.prepare().prepared

    def __len__(self) -> int:
        return len(self._timeline)

    def __repr__(self) -> str:
        return f"<{len(self)} steps>"

    @overload
    def __getitem__(self, index: int) -> RecordedStep: ...
    @overload
    def __getitem__(self, index: slice) -> list[RecordedStep]: ...
    def __getitem__(self, index: int | slice) -> RecordedStep | list[RecordedStep]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        frame = self._timeline[index]
        labels = self._prepared.per_row(frame.labels, LEFT_OUT)
        return RecordedStep(self._timeline.phase(index).name, labels, frame.message, frame.detail)


class Result:
    """`labels` and the algorithm's own fields are attributes; `fields` holds them all."""

    def __init__(self, run: Run, scene: Scene | None = None, frame: Any = None) -> None:
        outcome, prepared = run.compute(), run.prepare().prepared
        self._run, self._frame = run, frame
        self._scene = scene or Scene(run.table, (run.setup,))
        self.cluster_names = self._scene.names.in_result(run)  # by label, for those that have one
        self.setup = run.setup
        self.algorithm = run.setup.algorithm_name.removesuffix(FUNCTION_SUFFIX)
        self.metric = run.setup.measure.name
        self.scale = prepared.scale
        self.columns = [column.name for column in prepared.columns]
        if not prepared.columns:  # a matrix, whose columns are named like its rows
            self.columns = [prepared.point_name(point) for point in range(len(prepared.rows))]
        doubts = (suggestion.typed for suggestion in suggestions(prepared))
        self.notes = [str(note) for note in (*run.notes, *doubts)]
        self.steps = Steps(run)
        self.fields = dict(outcome.fields)
        if outcome.labels is not None:
            labels = prepared.per_row(outcome.labels, LEFT_OUT).astype(np.int64)
            self.fields = {"labels": labels, **self.fields}

    def with_names(self, names: Mapping[int, str] | Sequence[str]) -> "Result":
        """The same result with names for its clusters, given by label or in order."""
        if (labels := self._run.compute().labels) is None:
            algorithm = self.setup.algorithm.label
            raise InputError(msg("{algorithm} makes no clusters to name.", algorithm=algorithm))
        listed = [names] if isinstance(names, str) else names
        texts = listed if isinstance(listed, Mapping) else dict(enumerate(listed))
        renamed = self._scene.names.renamed(self._run.prepare().prepared, labels, texts)
        return Result(self._run, replace(self._scene, names=renamed), self._frame)

    def with_new_rows(self, new_rows: Any) -> "Result":
        """The same result, with new rows for its report and its saved scene to show."""
        found = predict(self._run, as_new_rows(self._run, new_rows))
        return Result(self._run, replace(self._scene, new_rows=found.table), self._frame)

    def export(
        self, path: str | os.PathLike[str], *, silhouette: bool = False, components: int = 0
    ) -> None:
        """Write the original rows with their cluster, or their PCA scores, as CSV or xlsx."""
        from clustviz.export.rows import export_rows

        export_rows(
            self._not_the_input(path),
            self._run,
            silhouette=silhouette,
            components=components,
            names=self._scene.names,
        )

    def predict(self, new_rows: Any) -> np.ndarray:
        """Each new row's cluster, or its scores after PCA. Columns are matched by name."""
        return predict(self._run, as_new_rows(self._run, new_rows)).values

    def export_new_rows(self, new_rows: Any, path: str | os.PathLike[str]) -> None:
        """Write the new rows with their cluster, or their coordinates, as CSV or xlsx."""
        from clustviz.data.export import write_table

        if isinstance(new_rows, str | os.PathLike):
            require_distinct_files([new_rows], [path])
        found = predict(self._run, as_new_rows(self._run, new_rows))
        columns = with_name_column(found.columns, self.cluster_names)
        write_table(self._not_the_input(path), found.table, columns)

    @property
    def outlier_scores(self) -> Floats:
        """One for each row, from the method's own model. A larger score is more unusual."""
        if (outliers := self._run.compute().outliers) is None:
            name = self.setup.algorithm.label
            raise InputError(msg("{algorithm} gives no outlier scores.", algorithm=name))
        return self._run.prepare().prepared.per_row(np.array(outliers.scores), np.nan)

    def export_tree(self, path: str | os.PathLike[str]) -> None:
        """Write a hierarchy as Newick (.nwk), or as SciPy's linkage table (CSV or xlsx)."""
        from clustviz.export.tree import write_tree

        if (tree := self._run.compute().tree) is None:
            raise InputError(msg("Only agglomerative and divisive clustering make a tree."))
        write_tree(self._not_the_input(path), tree, self._run.prepare().prepared)

    def save(self, path: str | os.PathLike[str], step: int = -1) -> None:
        """Write a scene that the window opens at this step."""
        from clustviz.scene.storage import write_scene

        scene = self._subject.scene
        steps, automatic = (range(len(self.steps))[step],), (self._run.compute().automatic,)
        write_scene(self._not_the_input(path), Snapshot(scene, steps, automatic=automatic))

    def solution(
        self, path: str | os.PathLike[str], *, decimals: int = 2, language: str | None = None
    ) -> None:
        """Write the worked solution as .pdf, .html or .md. `language` is "en" or "ko"."""
        from clustviz.api.publishing import publish_solution

        publish_solution(self._subject, Path(self._not_the_input(path)), decimals, language)

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        title: str | None = None,
        notes: str | None = None,
        include: Sequence[str] | str | None = None,
        language: str | None = None,
    ) -> None:
        """Write a report as .pdf, .html or .md. `include` names its figures and tables."""
        from clustviz.api.publishing import publish_report

        target = Path(self._not_the_input(path))
        publish_report(self._subject, target, title, notes, include, language)

    def to_frame(self) -> Any:
        """The original rows with their cluster, or with their new coordinates, as a DataFrame."""
        from clustviz.api.notebook import as_frame

        return as_frame(self._subject, self._frame)

    def _repr_html_(self) -> str:
        from clustviz.api.notebook import summary_html

        return summary_html(self._subject)

    @property
    def _subject(self) -> Subject:
        return Subject(self._scene, self._run)

    def _not_the_input(self, path: str | os.PathLike[str]) -> str | os.PathLike[str]:
        if source := file_source(self._run.table):
            require_distinct_files([source.origin], [path])
        if self.setup.custom and self.setup.custom.path:
            require_distinct_files([self.setup.custom.path], [path])
        return path

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["fields"][name]
        except KeyError:
            raise AttributeError(name) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.fields]

    def __repr__(self) -> str:
        return f"<Result of {self.algorithm}: {', '.join(self.fields)}; {len(self.steps)} steps>"
