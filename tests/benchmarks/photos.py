"""A 12-megapixel photo: opening it in the window, stepping, and exporting it at full size."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.cluster import KMeans

import clustviz
from clustviz.core.messages import RESOURCES
from tests.benchmarks.harness import race
from tests.benchmarks.painting import opened, waited

SIZE = 4000, 3000


def _large_photo():
    """The sample, enlarged and given the grain of a camera."""
    pixels = np.asarray(Image.open(RESOURCES / "samples" / "photo.jpg").resize(SIZE))
    grain = np.random.default_rng(0).integers(-6, 7, pixels.shape, np.int16)
    return Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8))


def _ours(path, out):
    clustviz.run(clustviz.load(path, pixels=20_000), "kmeans", n_clusters=16).export(out)
    return out


def _peer(path, out):
    pixels = np.asarray(Image.open(path)).reshape(-1, 3)
    chosen = np.random.default_rng(0).choice(len(pixels), 20_000, replace=False)
    model = KMeans(16, n_init=10, random_state=0).fit(pixels[chosen].astype(np.float32))
    labels = model.predict(pixels.astype(np.float32)).astype(np.uint8)
    image = Image.fromarray(labels.reshape(SIZE[::-1]))
    image.putpalette(model.cluster_centers_.round().astype(np.uint8).tobytes())
    image.save(out)
    return out


def _error(original, copy):
    one, other = (np.asarray(Image.open(path).convert("RGB"))[::7] for path in (original, copy))
    return np.mean((one.astype(float) - other) ** 2)


def rows():
    window, photo = opened(None, "kmeans"), _large_photo()
    workspace = window.workspace
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in (folder / "photo.png", jpeg := folder / "photo.jpg"):
            photo.save(path, quality=92, compress_level=1)
            yield from waited(f"Open 12 megapixels, {path.suffix}", window, window.files.open, path)
        yield waited("Repaint it with K = 16", window, lambda: workspace.change(n_clusters=16))[0]
        yield waited("Repaint it at another step", window, workspace.player.seek, 20)[0]
        window.close()
        yield race(
            "Compress 12 megapixels to 16 colours, from file to file",
            lambda: _ours(jpeg, folder / "ours.png"),
            {"scikit-learn and Pillow": lambda: _peer(jpeg, folder / "peer.png")},
            lambda ours, theirs: _error(jpeg, ours) < 1.03 * _error(jpeg, theirs),
        )
