"""Photos as tables: formats, rotation, refusals, repainting and scenes."""

import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import pairwise_distances_argmin

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.cli import main
from clustviz.data.reading import limits
from clustviz.scene.storage import read_scene

PIXELS = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
GREYS = np.repeat(PIXELS[..., :1], 3, axis=2)


def values(table):
    return np.column_stack([column.values for column in table.columns])


def saved(path, image=None, **options):
    (image or Image.fromarray(PIXELS)).save(path, **options)
    return path


def png_header(width, height):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT"
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@pytest.mark.parametrize("kind", ["PNG", "BMP", "TIFF", "WEBP"])
def test_each_pixel_is_a_row_whatever_the_file_is_called(tmp_path, kind):
    table = clustviz.load(saved(tmp_path / "사진.dat", format=kind, lossless=True))
    assert [column.name for column in table.features] == ["red", "green", "blue"]
    np.testing.assert_array_equal(values(table), PIXELS.reshape(-1, 3))
    assert clustviz.run(table, "kmeans").scale == "none"


@pytest.mark.parametrize(
    ("name", "image", "expected"),
    [
        ("grey.gif", Image.fromarray(PIXELS[..., 0]), GREYS),
        ("deep.png", Image.fromarray(PIXELS[..., 0].astype(np.uint16) * 257), GREYS),
        ("real.tif", Image.fromarray(PIXELS[..., 0] / np.float32(255)), GREYS),
        ("print.tif", Image.fromarray(PIXELS).convert("CMYK"), PIXELS),
        ("clear.png", Image.new("RGBA", (2, 1), (9, 9, 9, 0)), np.full((2, 3), 255)),
        ("dot.png", Image.new("1", (1, 1)), np.zeros(3)),
    ],
)
def test_other_kinds_of_pixel_become_red_green_and_blue(tmp_path, name, image, expected):
    table = clustviz.load(saved(tmp_path / name, image))
    np.testing.assert_array_equal(values(table), expected.reshape(-1, 3))
    assert any("Transparent" in str(note) for note in table.notes) == (name == "clear.png")


@pytest.mark.parametrize("name", ["phone.jpg", "scan.tif"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, -1), (8, 1)])
def test_a_photo_is_turned_the_way_that_the_camera_was_held(tmp_path, name, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    plain = clustviz.load(saved(tmp_path / name)).photo.pixels()
    turned = clustviz.load(saved(tmp_path / name, exif=exif))
    np.testing.assert_array_equal(values(turned), np.rot90(plain, turns).reshape(-1, 3))


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.gif", "a.bmp", "a.tif", "a.webp"])
@pytest.mark.parametrize("kept", [0.02, 0.6])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name, kept):
    content = saved(path := tmp_path / name).read_bytes()
    path.write_bytes(content[: int(kept * len(content))])
    with pytest.raises(clustviz.InputError, match=f"{name}: The picture is damaged"):
        clustviz.load(path)


@pytest.mark.parametrize("side", [8000, 10_000, 100_000])
def test_an_oversized_picture_is_refused_before_it_is_decoded(tmp_path, side):
    (path := tmp_path / "huge.png").write_bytes(png_header(side, side))
    with pytest.raises(clustviz.InputError, match="limit of 60 megapixels"):
        clustviz.load(path)


@pytest.mark.parametrize("columns", [None, ["blue", "red", "green"]])
def test_a_sample_chooses_the_colours_and_every_pixel_takes_the_nearest(tmp_path, columns):
    table = clustviz.load(saved(tmp_path / "a.png"), pixels=200)
    result = clustviz.run(table, "kmeans", n_clusters=4, columns=columns)
    result.export(tmp_path / "b.png")
    centres = result.centers[:, [1, 2, 0]] if columns else result.centers
    expected = centres[pairwise_distances_argmin(PIXELS.reshape(-1, 3), centres)].round()
    assert len(table) == 200
    with Image.open(tmp_path / "b.png") as image:
        np.testing.assert_array_equal(image.convert("RGB"), expected.reshape(PIXELS.shape))
    assert (tmp_path / "b.png").read_bytes()[24] == 2  # bits for each pixel


@pytest.mark.parametrize("settings", [{}, {"reduce": 2, "scale": "zscore"}])
@pytest.mark.parametrize("method", [name for name, a in ALGORITHMS.items() if a.finds_clusters])
def test_every_clustering_repaints_in_the_colours_of_its_clusters(tmp_path, method, settings):
    stripes = np.array([[200, 30, 30], [20, 160, 40], [30, 30, 220]]).repeat(10, axis=0)
    pixels = (stripes + PIXELS[:4, :30] // 32).astype(np.uint8)
    path = saved(tmp_path / "a.png", Image.fromarray(pixels))
    clustviz.run(path, method, **settings).export(tmp_path / "b.png")
    assert np.abs(values(clustviz.load(tmp_path / "b.png")) - pixels.reshape(-1, 3)).max() < 10


def test_only_a_photo_is_exported_as_one_and_never_over_itself(tmp_path):
    with pytest.raises(clustviz.InputError, match="Only a photo"):
        clustviz.run(PIXELS[0], "kmeans").export(tmp_path / "b.png")
    before = saved(path := tmp_path / "a.png").read_bytes()
    with pytest.raises(clustviz.InputError):
        clustviz.run(path, "kmeans").export(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("pixels", [None, 100])
def test_a_scene_holds_the_whole_photo(tmp_path, monkeypatch, pixels):
    monkeypatch.setattr(limits, "MOST_ROWS", 500)  # a photo may have more pixels than this
    table = clustviz.load(path := saved(tmp_path / "a.jpg"), pixels=pixels)
    clustviz.run(table, "kmeans").save(scene := tmp_path / "a.clustviz")
    content = path.read_bytes()
    path.unlink()
    opened = read_scene(scene).scene.table
    np.testing.assert_array_equal(values(opened), values(table))
    np.testing.assert_array_equal(opened.photo.pixels(), Image.open(io.BytesIO(content)))
    with zipfile.ZipFile(scene) as archive:
        assert archive.read("photo") == content


def test_edited_pixels_are_saved_as_edited(tmp_path):
    table = clustviz.load(saved(tmp_path / "a.png")).with_cells(np.array([7]), {"red": [0.5]})
    clustviz.run(table, "kmeans").save(tmp_path / "a.clustviz")
    assert read_scene(tmp_path / "a.clustviz").scene.table["red"].values[7] == 0.5


def test_the_command_line_repaints_a_large_photo_from_a_sample(tmp_path, capsys):
    photo = saved(tmp_path / "photo.png", Image.fromarray(PIXELS).resize((200, 150)))
    run, out = ["run", str(photo), "kmeans", "n_init=1", "--output"], tmp_path / "out.png"
    assert main([*run, str(out)]) == 0 and Image.open(out).size == (200, 150)
    assert "sample of 20,000 of the photo's 30,000 pixels" in capsys.readouterr().out
    for words in ([str(out), "--pixels", "30000"], [str(tmp_path / "rows.csv")]):
        assert main([*run, *words]) == 0
        assert "Read 30,000 rows" in capsys.readouterr().out
