import base64
import re
from html.parser import HTMLParser

import pytest

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.documents import (
    Document,
    Figure,
    Formula,
    Heading,
    Marked,
    Math,
    NumberStyle,
    Table,
    Text,
    tex,
)
from clustviz.documents.breaking import lines_of
from clustviz.documents.html import to_html
from clustviz.documents.markdown import to_markdown
from clustviz.documents.spans import spans
from clustviz.documents.typesetting import typeset
from clustviz.ui.documents.clipboard import as_cells
from clustviz.ui.documents.layout import Layout
from clustviz.ui.documents.pdf import paginate
from clustviz.ui.documents.writing import write_document
from clustviz.ui.kit.theme import LIGHT

NAMES = ["서울", "<script>한</script>", r"}\frac{", "$x$", "a|b", "*a*", "@0", "a\0\nb", "", "&lt;"]
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><circle r="1"/></svg>'
NUMBERS = NumberStyle()


def about(name):
    distance = tex(r"d_{$a}($a, B) = \sqrt{5}", a=name)
    return Document(
        name,
        [
            Heading(name),
            Text(msg("{name}: {distance}", name=name, distance=distance)),
            Formula(distance),
            Table([name, "x"], [[Marked(name, strong=True), distance]], name),
            Figure(SVG, name),
        ],
    )


def tags(html):
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.add(tag)
    parser.feed(html)
    return found


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_never_markup(qapp, tmp_path, name):
    assert tags(to_html(about(name))) <= tags(to_html(about("한\n글")))
    markdown, usual = (re.sub(r"\\.", "", to_markdown(about(n))) for n in (name, "A"))
    assert "<script" not in markdown
    assert [markdown.count(c) for c in "$|"] == [usual.count(c) for c in "$|"]
    assert markdown.count("{") == markdown.count("}")
    write_document(about(name), tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_korean_name_is_text_in_a_formula_and_smaller_as_a_subscript():
    drawing = typeset(tex(r"d($a) + \mu_{$a}", a="서울"), True)
    argument, subscript = map(int, re.findall(r'font-size="(\d+)">서울<', drawing.rest))
    assert subscript < argument


def test_a_message_keeps_the_points_of_its_values():
    parts = spans(msg("{a} and {b}", a=Marked(tex("x"), [3]), b=[Marked("P", [1], strong=True)]))
    assert [(s.content, s.points, s.strong) for s in parts] == [
        (Math("x"), (3,), False),
        (" and ", (), False),
        ("P", (1,), True),
    ]


def test_a_formula_breaks_only_outside_groups_and_short_brackets():
    lines = lines_of(Math(r"J = -1 + (a - b)^2 + \sqrt{c + d} \\ \left(x + y\right), z"))
    assert [[piece.math.latex for piece in line] for line in lines] == [
        ["J", "=", "-1", "+", "(a - b)^2", "+", r"\sqrt{c + d}"],
        [r"\left(x + y\right),", "z"],
    ]


def test_nothing_is_wider_than_the_page_and_a_wide_table_is_split(qapp):
    wide = Table(["", *map(str, range(30))], [["row", *map(NUMBERS, range(1000, 1030))]])
    blocks = [Formula(NUMBERS.sum(range(100, 120), 2190)), Text("x" * 300), wide]
    strips = Layout(LIGHT, 13, 300).strips(blocks)
    assert max(strip.box.width for strip in strips) <= 300
    assert all(sum(strip.block is block for strip in strips) > 2 for block in blocks)


@pytest.mark.parametrize(("name", "parts"), [("a", 1), ("nonflavanoids", 3), ("가나다라마바사", 3)])
def test_in_html_a_table_is_split_by_its_width(name, parts):
    table = Table(["", *[name] * 13], [["Cluster 0", *map(NUMBERS, range(13))]])
    html = to_html(Document("", [table]))
    assert html.count("<table>") == html.count('class="whole">Cluster 0<') == parts
    assert re.findall(r"<span>(\d+)</span>", html) == list(map(str, range(13)))


def test_a_browser_is_given_a_font_to_fall_back_on():
    svg = b'<svg><text font-family="Sans Serif" font-size="9">a</text></svg>'
    (picture,) = re.findall(r'base64,([^"]*)', to_html(Document("", [Figure(svg)])))
    assert b"\"'Sans Serif', system-ui, sans-serif\"" in base64.b64decode(picture)


@pytest.mark.parametrize("filler", range(0, 24, 2))
def test_pages_break_well(qapp, filler):
    short, long = (Table(["a"], [[str(i)] for i in range(rows)]) for rows in (5, 50))
    heading, figure = Heading("Heading"), Figure(SVG, "Caption", 0.3)
    blocks = [*(Text(str(i)) for i in range(filler)), heading, short, figure, long]
    strips = Layout(LIGHT, 13, 600).strips(blocks)
    pages = paginate(strips, 500)
    contents = [[box for _, _, box in page.children] for page in pages]

    def pages_of(block):
        boxes = {strip.box for strip in strips if strip.block is block}
        return [number for number, page in enumerate(contents) if boxes & set(page)]

    assert max(page.height for page in pages) <= 500
    assert pages_of(heading) == pages_of(short)
    assert len(pages_of(short)) == len(pages_of(figure)) == 1
    header = next(strip.box for strip in strips if strip.block is long)
    assert len(pages_of(long)) > 2
    assert all(header in contents[number] for number in pages_of(long))
    assert pages_of(long)[-1] == len(pages) - 1


def test_the_suffix_chooses_the_form(qapp, tmp_path):
    write_document(about("A"), tmp_path / "my work.MD")
    assert "](my%20work-figures/figure-1.svg)" in (tmp_path / "my work.MD").read_text("utf-8")
    assert (tmp_path / "my work-figures" / "figure-1.svg").read_bytes() == SVG
    write_document(about("A"), tmp_path / "a.html")
    assert not re.search(r'(src|href)="(?!data:|#)', (tmp_path / "a.html").read_text("utf-8"))
    with pytest.raises(InputError, match=r"\.pdf, \.html or \.md"):
        write_document(about("A"), tmp_path / "a.docx")


def test_a_table_copies_as_numbers_and_harmless_text():
    table = Table(["", tex("d($a)", a="서울")], [["=1+1", NUMBERS(-1 / 8)]])
    assert as_cells([table]) == "\td(서울)\n'=1+1\t-0.125\n"


@pytest.mark.parametrize(("columns", "parts"), [(1, 1), (13, 1), (26, 2), (40, 3)])
def test_html_splits_a_wide_table_and_loses_no_column(columns, parts):
    header = [f"c{k}" for k in range(columns)]
    html = to_html(Document("Title", [Table(header, [], "Caption")]))
    assert html.count("<table>") == html.count(">c0</th>") == parts
    assert all(html.count(text) == 1 for text in ("Caption", *(f">{c}<" for c in header[1:])))
