"""Writing a repainted photo at its full size."""

import os

from clustviz.analysis.repainting import Repainting
from clustviz.core.files import replacing
from clustviz.core.jobs import checkpoint

SUFFIX = ".png"


def write_photo(path: str | os.PathLike[str], repainting: Repainting) -> None:
    """As a PNG with a palette, so that the file really holds only a few bits for each pixel."""
    from PIL import Image

    photo = repainting.photo
    image = Image.fromarray(repainting.indices(photo.pixels()))
    image.putpalette(repainting.palette.tobytes())
    checkpoint()
    with replacing(path) as stream:
        image.save(stream, "PNG", icc_profile=photo.image.info.get("icc_profile"))
