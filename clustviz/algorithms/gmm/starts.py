"""The mixtures from which EM starts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np

from clustviz.algorithms.gmm.mixture import Family, Mixture
from clustviz.algorithms.gmm.story import Iteration
from clustviz.algorithms.kmeans.algorithm import lloyd
from clustviz.algorithms.kmeans.seeding import choose_centres
from clustviz.core.arrays import Floats
from clustviz.core.jobs import progress_between
from clustviz.data.preparation import sample_of

_KMEANS_ITERATIONS = 300
_TRIALS, _TRIAL_ITERATIONS, _TRIAL_TOLERANCE = 10, 20, 1e-3
_SAMPLE, _SAMPLE_PER_GAUSSIAN = 2000, 100  # points; whichever gives more

Fit = Callable[[Mixture, int, float], list[Iteration]]


@dataclass(frozen=True, eq=False)
class Starts:
    family: Family
    points: Floats
    n_components: int
    method: str
    seed: int

    def numbered(self, attempt: int) -> Mixture:
        """The same seed and number always give the same start."""
        return self._from_centres(self._centres(attempt))

    def most_promising(self, fit: Fit) -> Mixture:
        """Compare several starts by short runs of EM (Biernacki, Celeux and Govaert, 2003).

        On large data the short runs use a sample, so they add little to the time.
        """
        sample = self._sample()
        start, last = max(sample._short_runs(fit), key=lambda run: _rank(run[1]))
        if sample is self:
            return start
        # A sample can miss a small, distant group. Then a start from all points is better.
        from_all, from_sample = self.numbered(0), replace(last.mixture, family=self.family)
        if fit(from_all, 0, 0)[0].log_likelihood > fit(from_sample, 0, 0)[0].log_likelihood:
            return from_all
        return self._from_centres(start.means)

    def _short_runs(self, fit: Fit) -> Iterator[tuple[Mixture, Iteration]]:
        """Each different start, and where its short run ended. K-means often repeats a start."""
        seen = set()
        for attempt in range(_TRIALS):
            with progress_between(attempt / _TRIALS / 2, (attempt + 1) / _TRIALS / 2):
                start = self.numbered(attempt)
                if (key := sha256(start.standard_means.tobytes()).digest()) in seen:
                    continue
                seen.add(key)
                last = fit(start, _TRIAL_ITERATIONS, _TRIAL_TOLERANCE)[-1]
            yield start, last

    def _sample(self) -> "Starts":
        size = max(_SAMPLE, _SAMPLE_PER_GAUSSIAN * self.n_components)
        if len(self.points) <= size:
            return self
        rows = sample_of(len(self.points), size)
        if len(np.unique(self.points[rows], axis=0)) < self.n_components:
            return self
        family = replace(self.family, columns=self.family.columns.take(rows, axis=1))
        return replace(self, family=family, points=self.points[rows])

    def _centres(self, attempt: int) -> Floats:
        rng = np.random.default_rng([self.seed, attempt])
        method = "random" if self.method == "random" else "k-means++"
        picks = choose_centres(self.points, self.n_components, method, [rng])
        return np.asarray(self.points[picks.points[0]])

    def _from_centres(self, centres: Floats) -> Mixture:
        family = self.family
        if self.method == "random":
            broad = family.of_groups([family.columns] * self.n_components)
            return replace(broad, standard_means=family.standardise(centres))
        with progress_between(0, 0.1):
            history = lloyd(self.points, centres, _KMEANS_ITERATIONS, False)
        # Numbered along the first column, so that colours survive an edit of the points.
        order = history.half_steps[-1].centres[:, 0].argsort(kind="stable")
        return family.of_groups(
            [family.columns.compress(history.labels == k, axis=1) for k in order]
        )


def _rank(last: Iteration) -> tuple[bool, bool, float]:
    """A Gaussian that has collapsed, or nearly so, inflates the likelihood. Such fits rank last.

    With barely enough points to define a covariance, they often lie near a line by chance.
    """
    mixture, family = last.mixture, last.mixture.family
    fewest = len(family.columns) + 1 if family.covariance_type == "full" else 2
    smallest = round(mixture.weights.min() * family.n_points)
    return not mixture.floored.any(), smallest >= 2 * fewest, last.log_likelihood
