"""A photo: the file as it came, and its pixels the right way up."""

import io
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg

if TYPE_CHECKING:  # Pillow is imported on first use, so that the window appears sooner
    from PIL.Image import Image

CHANNELS = "red", "green", "blue"
SUFFIXES = ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp"
MOST_PIXELS = 60_000_000
OPAQUE = np.uint32(0xFF000000)  # turns a packed colour into the ARGB that the window draws

_FORMATS = "PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"  # no other decoder is ever tried
_SIGNATURE = rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP"
_PREVIEW_PIXELS = 800_000
_TOO_LARGE = msg(
    "The picture has more than the limit of {n} megapixels. Save a smaller copy of it.",
    n=MOST_PIXELS // 10**6,
)


@dataclass(frozen=True, eq=False)
class Photo:
    content: bytes  # the file, which a scene keeps as it is
    image: "Image"  # in RGB
    notes: tuple[Message, ...] = ()

    @staticmethod
    def of(content: bytes) -> "Photo":
        from PIL import Image, ImageOps

        try:
            with warnings.catch_warnings(action="ignore"):  # about its size, or odd metadata
                image = Image.open(io.BytesIO(content), formats=_FORMATS)
                if image.width * image.height > MOST_PIXELS:
                    raise InputError(_TOO_LARGE)
                has_more = image.format != "MPO" and getattr(image, "is_animated", False)
                ImageOps.exif_transpose(image, in_place=True)
                colours, notes = _in_rgb(image)
        except Image.DecompressionBombError:
            raise InputError(_TOO_LARGE) from None
        except InputError:
            raise
        except Exception as error:  # each decoder has its own ways to fail
            raise InputError(msg("The picture is damaged or incomplete.")) from error
        checkpoint()
        if has_more:
            notes.append(msg("The file holds several pictures, and the first is used."))
        return Photo(content, colours, tuple(notes))

    def __len__(self) -> int:
        return self.image.width * self.image.height

    def pixels(self) -> np.ndarray:
        """By row, column and channel."""
        return np.asarray(self.image)

    @cached_property
    def preview(self) -> np.ndarray:
        """Like `pixels`, but no more than a screen needs."""
        return np.asarray(self.image.reduce(int(np.ceil(np.sqrt(len(self) / _PREVIEW_PIXELS)))))


def is_photo(content: bytes) -> bool:
    return re.match(_SIGNATURE, content) is not None


def as_bytes(values: np.ndarray) -> np.ndarray:
    """The nearest values that a channel can have."""
    return np.asarray(np.nan_to_num(values).round().clip(0, 255), np.uint8)


def packed(colours: np.ndarray) -> np.ndarray:
    """Each colour, whose channels are along the last axis, as the one number 0xRRGGBB."""
    numbers = np.zeros(colours.shape[:-1], np.uint32)
    for channel in np.moveaxis(colours, -1, 0):
        numbers <<= 8
        numbers |= channel
    return numbers


def unpacked(numbers: np.ndarray) -> np.ndarray:
    return np.asarray(numbers[..., None] >> [16, 8, 0] & 255)


def _in_rgb(image: "Image") -> tuple["Image", list[Message]]:
    from PIL import Image

    notes = []
    if image.mode not in ("RGB", "RGBA", "P"):
        image.info.pop("icc_profile", None)  # it describes other channels than ours
    if image.mode.startswith(("I", "F")):  # grey with more than 8 bits, which Pillow would clip
        levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0)
        white = 65535 if image.mode.startswith("I;16") else levels.max() or 1
        image = Image.fromarray(as_bytes(levels * (255 / white)))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):
            notes.append(msg("Transparent pixels are read as white."))
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return (image if image.mode == "RGB" else image.convert("RGB")), notes
