"""The lines of a script that repeat this run with scikit-learn."""

from clustviz.algorithms.script import Script
from clustviz.core.arrays import Floats


def write_script(script: Script, components: Floats) -> None:
    pca = script.use("sklearn.decomposition", "PCA")
    script.add(
        f"model = {pca}({len(components)}, svd_solver='full')",
        "coordinates = model.fit_transform(X)",
        "print(model.explained_variance_ratio_)",
    )
