"""Reading documents back."""

import re
import shutil
import subprocess
import textwrap

import pytest


def pdf_pages(path):
    if not shutil.which("pdftotext"):
        pytest.skip("Reading a PDF needs pdftotext, from poppler-utils.")
    text = subprocess.check_output(["pdftotext", "-layout", "-enc", "UTF-8", path, "-"])
    return [page.strip() for page in text.decode().split("\f")[:-1]]


def table_after(markdown, start):
    """The first table after this text, as its rows by their first cell."""
    lines = re.search(r"(?m)(^\|.*\n)+", markdown[markdown.index(start) :])[0].splitlines()
    rows = ([cell.strip() for cell in line[1:-1].split(" | ")] for line in lines[2:])
    return {name: cells for name, *cells in rows}


def numbers(cells):
    return [float(cell.replace("−", "-")) for cell in cells]


def code_in(markdown):
    return textwrap.dedent(re.search(r"(?m)^    import clustviz\n(    .*\n)+", markdown)[0])
