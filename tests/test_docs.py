"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import clustviz
from clustviz.cli import main
from clustviz.core.messages import RESOURCES

ROOT = Path(__file__).resolve().parent.parent
MANUAL = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(MANUAL.rglob("*.md"))]
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    """Python blocks, and the commands that read a sample or a file made from one."""
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            yield text
        else:
            commands = re.findall(
                r"^clustviz (\w+ [a-z]+\.(?:csv|clustviz|jpg) .*)", text, re.MULTILINE
            )
            yield from map(shlex.split, commands)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=name_of)
def test_the_examples_run(page, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RESOURCES / "samples", tmp_path / "samples"))
    data = clustviz.load("penguins.csv")
    given = {"clustviz": clustviz, "data": data, "labels": clustviz.run(data, "kmeans").labels}
    for example in examples(page):
        if isinstance(example, str):
            exec(example, given)
        else:
            assert main(example) == 0, example


def anchors(page):
    """As a git host makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link or picture."""
    for path, anchor in LINK.findall(page.read_text("utf-8")):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), target


def test_an_index_lists_every_page():
    listed = {target for index in MANUAL.rglob("README.md") for target, _ in links(index)}
    assert set(MANUAL.rglob("*.md")) <= listed
