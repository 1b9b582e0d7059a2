"""The lines of a script that repeat this run with scikit-learn."""

from clustviz.algorithms.script import Script, keywords


def write_script(script: Script, eps: float, min_samples: int) -> None:
    arguments = f"{keywords(eps=eps)} * (1 + 1e-9), {keywords(min_samples=min_samples)}"
    script.add(f"labels = {script.fitted('DBSCAN', arguments)}")
