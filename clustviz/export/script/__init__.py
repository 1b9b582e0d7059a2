"""A Python script that repeats a run, with scikit-learn or SciPy where they can.

It reads the data, prepares it, runs the algorithm, checks the result against ours and plots it.
Users' text enters it only through `repr`, so it is always a string and never code.
"""

from pathlib import Path

from clustviz.algorithms.script import Script
from clustviz.distance.measures import Domain
from clustviz.export.script.calling import Analyses, analysis_lines, run_with_clustviz
from clustviz.export.script.checking import check_result
from clustviz.export.script.loading import TooLargeToPaste, load_points
from clustviz.export.script.plotting import plot_result
from clustviz.export.script.preparing import prepare_points
from clustviz.scene.cluster_names import ClusterNames
from clustviz.scene.run import Run

__all__ = ["Analyses", "TooLargeToPaste", "script_for"]


def script_for(
    run: Run,
    data_file: Path | None = None,
    names: ClusterNames | None = None,
    analyses: Analyses | None = None,
) -> str:
    """Data that no file holds is pasted into the script, or else written to `data_file`."""
    script, outcome = Script(run.prepare()), run.compute()
    repeat = outcome.script if script.space.measure.domain is not Domain.MIXED else None
    load_points(script, run, data_file)
    script.add("")
    ending = analysis_lines(script, run, analyses, has_result=repeat is None) if analyses else []
    if repeat:
        prepare_points(script)
        repeat(script)
    else:
        run_with_clustviz(script, run)
    script.add("")
    check_result(script, outcome)
    if names and (named := names.in_result(run)):
        script.add(
            f"names = {named!r} if same else {{}}",
            "cluster_names = [names.get(k, str(k)) for k in labels]",
            "for k, name in names.items():",
            "    print(k, name, list(labels).count(k))",
        )
    if ending:
        script.add("", *ending)
    script.add("")
    plot_result(script, outcome, is_prepared=repeat is not None)
    imports = sorted(script.imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*imports, "", *script.lines, ""])
