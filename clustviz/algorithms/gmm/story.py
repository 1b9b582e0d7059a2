"""One start of EM, as frames."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from clustviz.algorithms.gmm import working
from clustviz.algorithms.gmm.mixture import Mixture
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg, plural, told_apart
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, Chapter, Frame, Phase, StepEnds, unassigned
from clustviz.space import Space

PSEUDOCODE = (
    msg("choose K starting Gaussians"),
    msg("repeat"),
    msg("    E: compute each point's responsibilities"),
    msg("    M: update weights, means, covariances"),
    msg("until the log-likelihood stops rising"),
)

_WEIGHTED = r"\pi_k \mathcal{N}(x_i \mid \mu_k, \Sigma_k)"
_SCATTER = r"\sum_i r_{ik} (x_i - \mu_k)(x_i - \mu_k)^\top"
_COVARIANCES = {
    "full": rf"\Sigma_k = \frac{{1}}{{n_k}} {_SCATTER}",
    "tied": rf"\Sigma = \frac{{1}}{{n}} \sum_k {_SCATTER}",
    "diag": r"\sigma_{kj}^2 = \frac{1}{n_k} \sum_i r_{ik} (x_{ij} - \mu_{kj})^2",
    "spherical": r"\sigma_k^2 = \frac{1}{d n_k} \sum_i r_{ik} \|x_i - \mu_k\|^2",
}
START = Phase(
    "start",
    msg("place the Gaussians"),
    0,
    r"p(x) = \sum_k \pi_k \mathcal{N}(x \mid \mu_k, \Sigma_k)",
)
E_STEP = Phase(
    "expect", msg("compute responsibilities (E)"), 2, rf"r_{{ik}} = \frac{{{_WEIGHTED}}}{{p(x_i)}}"
)
M_STEP = Phase("maximise", msg("update the Gaussians (M)"), 3)
STOP = Phase(
    "stop", E_STEP.action, 4, r"\ln L = \sum_i \ln p(x_i), \quad \text{BIC} = m \ln n - 2 \ln L"
)


def _maximise(covariance_type: str) -> Phase:
    sums = r"n_k = \sum_i r_{ik}, \quad \pi_k = \frac{n_k}{n}, \quad "
    sums += r"\mu_k = \frac{1}{n_k} \sum_i r_{ik} x_i"
    formula = rf"{sums} \\ {_COVARIANCES[covariance_type]}"
    return replace(M_STEP, formula=formula)


@dataclass(frozen=True, eq=False)
class Iteration:
    """A mixture, and the result of the E step with it. Only changes of label are kept."""

    mixture: Mixture
    log_likelihood: float
    changed: Ints  # the points whose most likely component is new
    joined: Ints  # and that component, for each of them
    converged: bool

    @staticmethod
    def of(
        mixture: Mixture,
        standardised_likelihood: float,
        before: Ints,
        labels: Ints,
        converged: bool,
    ) -> "Iteration":
        changed = np.flatnonzero(labels != before).astype(np.int32)
        log_likelihood = standardised_likelihood - len(labels) * mixture.family.log_volume
        return Iteration(mixture, log_likelihood, changed, labels[changed], converged)


@dataclass(frozen=True, eq=False)
class Components:
    """The detail of a mixture's frame."""

    replay: "Replay"
    mixture: Mixture | None = None
    colouring: Mixture | None = None  # that of the last E step, which gave the responsibilities
    changed: Ints | None = None

    __repr__ = brief

    @property
    def cluster_centres(self) -> Floats:
        return self.mixture.means if self.mixture else np.empty(0)


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    method: str
    iterations: list[Iteration]

    @property
    def size(self) -> int:
        return len(self.iterations[0].mixture.weights)

    def chapters(self) -> Iterator[Chapter]:
        maximise = _maximise(self.iterations[0].mixture.family.covariance_type)
        yield Chapter.of(READY, self._ready)
        yield Chapter.of(START, self._started)
        for index in range(len(self.iterations) - 1):
            yield Chapter.of(E_STEP, partial(self._expected, index), StepEnds.NONE)
            yield Chapter.of(maximise, partial(self._maximised, index + 1))
        yield Chapter.of(STOP, partial(self._expected, len(self.iterations) - 1))

    def labels_after(self, index: int) -> Ints:
        labels = self.iterations[0].joined.copy()
        for later in self.iterations[1 : index + 1]:
            labels[later.changed] = later.joined
        return labels

    def scores(self, index: int) -> dict[str, float]:
        """In the scaled space and, where only scaling lies between them, in the original units."""
        prepared, n, chosen = self.space.prepared, len(self.space), self.iterations[index]
        penalty = chosen.mixture.family.free_parameters(self.size) * float(np.log(n))
        likelihoods = {"": chosen.log_likelihood}
        if prepared.keeps_columns and not prepared.scaling.transforms:
            stretch = float(np.log(prepared.scaling.spread).sum())
            likelihoods["original_"] = chosen.log_likelihood - n * stretch
        scores: dict[str, float] = {}
        for prefix, value in likelihoods.items():
            scores |= {f"{prefix}log_likelihood": value, f"{prefix}bic": penalty - 2 * value}
        return scores

    def _ready(self) -> Frame[Components]:
        message = plural(
            "The {points} points will be modelled by K = {n} Gaussian.",
            "The {points} points will be modelled as a mixture of K = {n} Gaussians.",
            n=self.size,
            points=len(self.space),
        )
        return Frame(unassigned(len(self.space)), message, Components(self))

    def _started(self) -> Frame[Components]:
        first = self.iterations[0]
        if self.method == "random":
            message = msg(
                "Each Gaussian starts on a random point, with an equal weight and the "
                "covariance of all the data. The log-likelihood is {value}.",
                value=first.log_likelihood,
            )
        else:
            message = msg(
                "Each Gaussian starts with the size, mean and covariance of one K-means "
                "cluster. The log-likelihood is {value}.",
                value=first.log_likelihood,
            )
        detail = Components(self, first.mixture)
        steps = partial(working.started, self.space, first.mixture, message)
        return Frame(unassigned(len(self.space)), message, detail, working=steps)

    def _expected(self, index: int) -> Frame[Components]:
        now = self.iterations[index]
        if now is self.iterations[-1]:
            message = self._ending(index)
        elif not len(now.changed):
            message = msg(
                "E step {step}: the responsibilities were computed again. No point changed its "
                "most likely Gaussian.",
                step=index + 1,
            )
        elif index:
            message = plural(
                "E step {step}: the responsibilities were computed again, and {n} point changed "
                "its most likely Gaussian.",
                "E step {step}: the responsibilities were computed again, and {n} points "
                "changed their most likely Gaussian.",
                n=len(now.changed),
                step=index + 1,
            )
        else:
            message = msg(
                "E step 1: each of the {n} points was given a probability of belonging to each "
                "Gaussian. These probabilities are called responsibilities.",
                n=len(self.space),
            )
        detail = Components(self, now.mixture, now.mixture, now.changed if index else None)
        ending = message if now is self.iterations[-1] else None
        steps = partial(working.expected, self.space, now.mixture, now.log_likelihood, ending)
        return Frame(self.labels_after(index), message, detail, working=steps)

    def _maximised(self, index: int) -> Frame[Components]:
        earlier, now = self.iterations[index - 1 : index + 1]
        before, after = told_apart(earlier.log_likelihood, now.log_likelihood)
        if before == after or now.log_likelihood < earlier.log_likelihood:  # by rounding alone
            message = msg(
                "M step {step}: updating the Gaussians did not raise the log-likelihood, which "
                "stays {after}.",
                step=index,
                after=after,
            )
        else:
            message = msg(
                "M step {step}: each Gaussian was updated from the responsibilities. The "
                "log-likelihood rose from {before} to {after}.",
                step=index,
                before=before,
                after=after,
            )
        changed = earlier.changed if index > 1 else None
        detail = Components(self, now.mixture, earlier.mixture, changed)
        steps = partial(working.maximised, self.space, earlier.mixture, now.mixture)
        return Frame(self.labels_after(index - 1), message, detail, working=steps)

    def _ending(self, index: int) -> Message:
        if self.iterations[index].converged:
            outcome = msg("Converged in iteration {n}.", n=index)
        else:
            outcome = msg("The iteration limit was reached before convergence.")
        scores = self.scores(index)
        if scores.get("original_bic", scores["bic"]) == scores["bic"]:
            return msg(
                "{outcome} The log-likelihood is {log_likelihood:,.2f}, and BIC is {bic:,.2f} "
                "(lower is better).",
                outcome=outcome,
                **scores,
            )
        return msg(
            "{outcome} On the scaled columns the log-likelihood is {log_likelihood:,.2f}, and BIC "
            "is {bic:,.2f} (lower is better). In the original units they are "
            "{original_log_likelihood:,.2f} and {original_bic:,.2f}.",
            outcome=outcome,
            **scores,
        )


def notices(replay: Replay) -> Iterator[Message]:
    n_iter, last = len(replay.iterations) - 1, replay.iterations[-1]
    if not last.converged:
        yield msg("The limit of {n} iterations was reached before convergence.", n=n_iter)
    if floored := np.flatnonzero(last.mixture.floored).tolist():
        yield plural(
            "Gaussian {which} has no spread in some direction, so its variance there is set to a "
            "millionth of the data's variance. This makes the log-likelihood too high.",
            "Gaussians {which} have no spread in some direction, so their variance there is set "
            "to a millionth of the data's variance. This makes the log-likelihood too high.",
            n=len(floored),
            which=floored,
        )
    sizes = np.bincount(replay.labels_after(n_iter), minlength=replay.size)
    if empty := np.flatnonzero(sizes == 0).tolist():
        yield plural(
            "Gaussian {which} is not the most likely one for any point, so its cluster is empty.",
            "Gaussians {which} are not the most likely ones for any point, so their clusters are "
            "empty.",
            n=len(empty),
            which=empty,
        )
