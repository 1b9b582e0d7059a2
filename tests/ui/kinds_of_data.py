"""One small example of each kind of data, for the tests that try features together."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from clustviz.data import generators
from clustviz.data.photo import Photo
from clustviz.data.reading import read_text
from clustviz.data.reading.photos import from_photo
from clustviz.data.samples import sample
from clustviz.data.table_edits import blank_points, with_block
from clustviz.scene.scene import Scene

OWN_ALGORITHM = """from clustviz import Step

def halves(points, space, cut: float = 0.1):
    yield Step("Start.", links=[(0, 1)])
    yield Step("Split.", labels=points[:, 0] > cut)
"""
SHOPS = "name,price,weight,age,stock\n" + "".join(
    f"<s{i}>,{1 + i % 3 + 20 * (i % 2)},{2 + i * i % 11},{1 + i * 5 % 7},{1 + 3 * i}\n"
    for i in range(12)
)
_DISTANCES = ",A,B,C,D,E\nA,0\nB,2,0\nC,6,5,0\nD,10,9,4,0\nE,9,8,5,3,0\n"
_CORRELATIONS = ",a,b,c,d\na,1,.8,.2,.1\nb,.8,1,.3,.1\nc,.2,.3,1,.6\nd,.1,.1,.6,1\n"
_MIXED = "age,city,owns,pay\n" + "".join(
    f"{20 + i * 7 % 31},{('Seoul', 'Busan', 'Jeju')[i % 3]},{('yes', 'no')[i % 2]},{i * i % 13}\n"
    for i in range(12)
)
_MISSING = "p,q,r\n1,2,1\n3,,2\n,5,3\n7,1,1\n2,2,5\n8,9,8\n9,8,9\n1,1,2\n8,7,\n7,9,7\n"


def _typed():
    cells = [["2", "10"], ["2", "5"], ["8", "4o"], ["5", "8"], ["7", "5"], ["6", "4"], ["1", "2"]]
    return with_block(blank_points(), range(len(cells)), 1, cells)


def _photo():
    pixels = np.random.default_rng(0).integers(0, 60, (5, 6, 3), np.uint8)
    pixels[:, 3:, 0] += 180
    Image.fromarray(pixels).save(content := io.BytesIO(), "PNG")
    return replace(from_photo(Photo.of(content.getvalue())), name="tiny.png")


def _digits():
    digits = sample("digits")
    return digits.without_rows(np.arange(30, len(digits)))


_KINDS = {  # how to make the table, and the settings that go with it
    "distances": (lambda: read_text(_DISTANCES), {}),
    "correlations": (lambda: read_text(_CORRELATIONS), {}),
    "bad cell": (_typed, {}),
    "one column": (lambda: read_text("v\n1\n2\n4\n9\n11\n12\n20\n"), {}),
    "three columns": (lambda: read_text(_MISSING), {"missing": "median"}),
    "mixed": (lambda: read_text(_MIXED), {"metric": "gower"}),
    "missing": (lambda: read_text(_MISSING), {}),
    "left out": (lambda: read_text(SHOPS).with_excluded([0, 5]), {}),
    "transformed": (lambda: read_text(SHOPS), {"transform": {"price": "log", "stock": "sqrt"}}),
    "columns": (lambda: read_text(SHOPS), {"cluster": "columns"}),
    "sample": (lambda: read_text(SHOPS), {"sample": 8}),
    "photo": (_photo, {}),
    "noisy digits": (_digits, {"added_noise": 2}),
    "empty": (generators.blank, {}),
}
KINDS = list(_KINDS)


def scene_of(kind):
    make, settings = _KINDS[kind]
    return Scene(table := make()).with_new_table(table).changed(**settings)
