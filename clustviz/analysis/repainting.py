"""Compressing a photo: each pixel takes the colour of the nearest centre."""

import math
from dataclasses import dataclass

import numpy as np

from clustviz.algorithms.prediction import nearest
from clustviz.analysis.centres import ClusterCentres, centres_of
from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg, plural
from clustviz.core.timeline import Frame
from clustviz.data.photo import CHANNELS, Photo, as_bytes, packed, unpacked
from clustviz.space import Space

MOST_COLOURS = 256  # as many as the palette of a PNG file holds
NO_CLUSTERS = msg("There are no clusters at this step, so the photo is not repainted.")

_COLOUR_BITS = 24


@dataclass(frozen=True, eq=False)
class Repainting:
    space: Space
    photo: Photo
    centres: ClusterCentres

    @staticmethod
    def of(space: Space, frame: Frame[object]) -> "Repainting":
        """Refuses, with the reason, a step that gives no colours to paint with."""
        prepared = space.prepared
        if (photo := prepared.table.photo) is None:
            raise InputError(msg("Only a photo can be repainted, and this data is not one."))
        numeric = sorted(column.name for column in prepared.columns if column.holds_numbers)
        if prepared.by_columns or len(prepared.columns) != 3 or numeric != sorted(CHANNELS):
            raise InputError(msg("To repaint the photo, cluster its rows by red, green and blue."))
        if (centres := centres_of(frame, prepared, MOST_COLOURS)) is None:
            raise InputError(
                msg("The photo is repainted when there are at most {n} clusters.", n=MOST_COLOURS)
            )
        if not len(centres.clusters):
            raise InputError(NO_CLUSTERS)
        return Repainting(space, photo, centres)

    @property
    def palette(self) -> np.ndarray:
        """The red, green and blue of each centre."""
        colours = self.space.prepared.to_original(self.centres.points)
        return as_bytes(colours[:, self._channels.argsort()])

    def indices(self, pixels: np.ndarray) -> np.ndarray:
        """For each pixel, its place in the palette. Each different colour is measured once."""
        numbers, lookup = packed(pixels), np.zeros(2**_COLOUR_BITS, np.uint8)
        lookup[numbers] = 1
        present = np.flatnonzero(lookup.view(bool))
        colours = unpacked(present)[:, self._channels].astype(float)
        points, centres = self.space.prepared.from_original(colours), self.centres.points
        lookup[present] = nearest(self.space, points, self.space.embed(centres))[0]
        return np.asarray(lookup[numbers])

    @property
    def saving(self) -> Message:
        count = len(self.centres.clusters)
        bits = math.ceil(math.log2(count))
        before, after = _COLOUR_BITS * len(self.photo), bits * len(self.photo)
        after += _COLOUR_BITS * count
        return msg(
            "With {colours}, a pixel needs {bits} instead of 24. The photo and its list of "
            "colours take {after} bits instead of {before}, which is {share:.1%} of the "
            "size.",
            colours=plural("{n} colour", "{n} colours", n=count),
            bits=plural("{n} bit", "{n} bits", n=bits),
            after=after,
            before=before,
            share=after / before,
        )

    @property
    def _channels(self) -> Ints:
        """The channel that each feature holds, since the user may have put them in any order."""
        return np.array([CHANNELS.index(column.name) for column in self.space.prepared.columns])
