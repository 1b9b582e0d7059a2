"""The lines of a script that repeat this run with scikit-learn."""

from clustviz.algorithms.script import Script
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg


def write_script(script: Script, components: Floats) -> None:
    pca, points = script.use("sklearn.decomposition", "PCA"), script.space.points
    script.add(
        f"model = {pca}({len(components)}, svd_solver='full')",
        "coordinates = model.fit_transform(X)",
        "print(model.explained_variance_ratio_)",
    )
    script.match_signs("coordinates", (points - points.mean(axis=0)) @ components.T)
    script.explanations.append(
        msg(
            "If two eigenvalues are tied, any perpendicular pair of axes in their plane is correct."
        )
    )
