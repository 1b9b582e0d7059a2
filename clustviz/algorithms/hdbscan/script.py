"""The lines of a script that repeat this run with scikit-learn."""

from clustviz.algorithms.script import Script, keywords
from clustviz.core.messages import msg


def write_script(script: Script, min_cluster_size: int, min_samples: int) -> None:
    arguments = keywords(min_cluster_size=min_cluster_size, min_samples=min_samples, copy=True)
    script.add(f"labels = {script.fitted('HDBSCAN', arguments)}")
    script.explanations.append(
        msg(
            "Some distances are tied. scikit-learn removes tied edges one at a time, in the order "
            "of the rows, while clustviz removes them together."
        )
    )
