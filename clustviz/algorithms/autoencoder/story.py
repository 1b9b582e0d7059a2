"""The training of an autoencoder, told as frames while it runs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from clustviz.algorithms.autoencoder.model import Model, TrainingSet
from clustviz.algorithms.autoencoder.network import Network
from clustviz.core.messages import Message, msg
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, Chapter, Frame, Phase, Plane, unassigned

PSEUDOCODE = (
    msg("start with random weights"),
    msg("in each epoch, for each batch of points"),
    msg("    encode the points, and decode their codes"),
    msg("    update the weights to lower the error E"),
)
CODE_PLANE = Plane(
    (msg("Code 1"), msg("Code 2")), msg("Each point is drawn at the first two numbers of its code")
)
LEAD_IN = 1  # frames before the first model

_ERROR = r"E = \frac{1}{n - 1} \sum_i \|x_i - g(f(x_i))\|^2"
_START = Phase("weights", msg("choose random weights"), 0, r"z = f(x), \quad \hat{x} = g(z)")
_TRAIN = Phase("train", msg("train"), 3, _ERROR)
_MOST_WEIGHTS = 25_000_000  # kept for going back; a larger network is shown every few epochs


@dataclass(frozen=True, eq=False)
class Training:
    """The detail of a frame of the autoencoder."""

    replay: "Replay"
    model: Model | None = None

    __repr__ = brief


@dataclass(frozen=True, eq=False)
class Replay:
    data: TrainingSet
    epochs: int
    models: list[Model] = field(default_factory=list)  # those trained so far

    def opening(self, network: Network) -> Iterator[Chapter | Message]:
        if network.code_size >= network.sizes[0] > 1:
            yield msg(
                "The code has at least as many numbers as a point has, so nothing is compressed. "
                "Set the code size to {n} or less.",
                n=network.sizes[0] - 1,
            )
        yield Chapter.of(READY, partial(self._ready, network.sizes))

    def add(self, epoch: int, network: Network) -> Iterator[Chapter]:
        every = math.ceil(self.epochs * network.parameters.size / _MOST_WEIGHTS)
        if epoch % every == 0 or epoch == self.epochs:
            self.models.append(model := Model.of(self.data, network, epoch))
            yield Chapter.of(_TRAIN if epoch else _START, partial(self._trained, model))

    def _ready(self, sizes: tuple[int, ...]) -> Frame[Training]:
        message = msg(
            "A network with layers of {sizes} units will learn to reconstruct the {n} points. "
            "Its middle layer is the code.",
            sizes=" → ".join(map(str, sizes)),
            n=len(self.data.rows),
        )
        return Frame(unassigned(len(self.data.rows)), message, Training(self))

    def _trained(self, model: Model) -> Frame[Training]:
        """Points stay in place if a line, a curve or a plane can be drawn through them."""
        points, network = self.data.prepared.points, model.network
        frame = Frame(unassigned(len(points)), self._sentence(model), Training(self, model))
        if network.is_linear or network.code_size == 1 or points.shape[1] <= 2:
            return frame
        return replace(frame, positions=model.encode(points)[:, :2], plane=CODE_PLANE)

    def _sentence(self, model: Model) -> Message:
        if model.epoch == 0:
            return msg(
                "The weights are random, so the reconstructions are poor: E is {error}.",
                error=model.error,
            )
        sentence = msg(
            "After epoch {n}, E is {error}. The code keeps {share:.1%} of the variance. PCA with "
            "the same number of components keeps {pca:.1%}.",
            n=model.epoch,
            error=model.error,
            share=max(model.share, 0),
            pca=model.pca_share,
        )
        if model.angle is None:
            return sentence
        return msg(
            "{sentence} The angle between their subspaces is {angle:.1f}°.",
            sentence=sentence,
            angle=model.angle,
        )
