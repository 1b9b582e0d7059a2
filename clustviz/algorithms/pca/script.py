"""The lines of a script that repeat this run with scikit-learn or NumPy."""

from clustviz.algorithms.script import Script
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg

_TIED = msg(
    "If two eigenvalues are tied, any perpendicular pair of axes in their plane is correct."
)


def write_script(script: Script, components: Floats) -> None:
    pca, points = script.use("sklearn.decomposition", "PCA"), script.space.points
    script.add(
        f"model = {pca}({len(components)}, svd_solver='full')",
        "coordinates = model.fit_transform(X)",
        "print(model.explained_variance_ratio_)",
    )
    script.match_signs("coordinates", (points - points.mean(axis=0)) @ components.T)
    script.explanations.append(_TIED)


def write_matrix_script(script: Script, components: Floats) -> None:
    """For a given covariance matrix `S`, whose rows have their loadings as coordinates."""
    script.add(
        "eigenvalues, eigenvectors = np.linalg.eigh(S)",
        f"coordinates = eigenvectors[:, ::-1][:, :{len(components)}]",
        "print(eigenvalues[::-1])",
    )
    script.match_signs("coordinates", components.T)
    script.explanations.append(_TIED)
