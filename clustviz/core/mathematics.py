"""Formulas as LaTeX, into which users' names enter only as text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from string import Template

from clustviz.core.messages import Message

# A name is held in hexadecimal, so no character of it can be read as LaTeX.
_NAME = re.compile(r"\\name\{([0-9a-f]*)\}")
_ABOUT = re.compile(r"\\about\{([0-9_]*)\}")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
MOST_TERMS = 24
_MOST_ABOVE_LINE = 6  # a fraction cannot break over lines, so a longer sum goes in brackets


@dataclass(frozen=True)
class Math:
    """A piece of mathematics. Make one with `tex`, or with a `NumberStyle`."""

    latex: str
    value: float | None = None  # if it is one number, which is then what a spreadsheet is given

    def with_names(self, write: Callable[[str], str]) -> str:
        """The LaTeX, with each name replaced by what `write` makes of it."""
        return _NAME.sub(lambda match: write(bytes.fromhex(match[1]).decode()), self.bare.latex)

    def about(self, *points: int) -> "Math":
        """The same term, which marks these points when the pointer is over it."""
        return Math(rf"{self.latex}\about{{{'_'.join(map(str, points))}}}", self.value)

    @property
    def points(self) -> tuple[int, ...]:
        """All the points that its terms are about."""
        numbers = "_".join(_ABOUT.findall(self.latex)).split("_")
        return tuple(dict.fromkeys(int(number) for number in numbers if number))

    @property
    def bare(self) -> "Math":
        """Without the points that it is about."""
        return Math(_ABOUT.sub("", self.latex), self.value)

    @property
    def digits(self) -> str | None:
        """The characters of a number that needs no typesetting, such as −2.5."""
        return self.latex.replace("-", "−") if _NUMBER.fullmatch(self.latex) else None


Term = Math | Message | str | int  # a string is always text, and never LaTeX


class _Template(Template):
    idpattern = "[a-z]+"  # so that $x_i is x with a subscript


def tex(latex: str, /, **terms: Term) -> Math:
    r"""LaTeX with $placeholders: `tex(r"d($a, $b) = \sqrt{$n}", a="서울", b="부산", n=5)`."""
    return Math(_Template(latex).substitute({key: _latex(term) for key, term in terms.items()}))


def joined(terms: Iterable[Term], separator: str = ", ") -> Math:
    """The terms with this LaTeX between them. The middle of a very long list becomes dots."""
    parts = [_latex(term) for term in terms]
    if len(parts) > MOST_TERMS:
        parts[MOST_TERMS // 2 : -1] = [r"\cdots"]
    return Math(separator.join(parts))


def bracketed(term: Math) -> Math:
    """Ready to be squared or subtracted: in brackets, unless it is a plain positive number."""
    if term.digits and not term.latex.startswith("-"):
        return term
    return tex(r"\left($term\right)", term=signed(term))


def signed(term: Term) -> Math:
    """In braces, a minus after a comma or a bracket is not spaced as a subtraction."""
    latex = _latex(term)
    return Math(f"{{{latex}}}" if latex.startswith("-") else latex)


def added(terms: Iterable[Math]) -> Math:
    """A sum, which breaks over lines where it must. A negative term is put in brackets."""
    parts = (bracketed(t) if i and t.latex.startswith("-") else t for i, t in enumerate(terms))
    return joined(parts, " + ")


def divided(terms: Sequence[Math], divisor: Math | int) -> Math:
    """The sum of the terms, over the divisor."""
    latex = r"\frac{$sum}{$n}" if len(terms) <= _MOST_ABOVE_LINE else r"\frac{1}{$n} ($sum)"
    return tex(latex, sum=added(terms), n=divisor)


def abridged(count: int, write: Callable[[int], Math]) -> list[Math]:
    """The terms numbered up to `count`. Of very many, only the first few and the last."""
    if count <= MOST_TERMS:
        return list(map(write, range(count)))
    return [*map(write, range(4)), Math(r"\cdots"), write(count - 1)]


def vector(entries: Iterable[Term]) -> Math:
    inside = joined(map(signed, entries))
    return tex(r"\left($x\right)" if r"\frac" in inside.latex else "($x)", x=inside)


def set_of(members: Iterable[Term]) -> Math:
    return tex(r"\{$members\}", members=joined(members))


def matrix(rows: Iterable[Iterable[Term]]) -> Math:
    body = r" \\ ".join(r" \, & \, ".join(signed(entry).latex for entry in row) for row in rows)
    return Math(rf"\begin{{bmatrix}} {body} \end{{bmatrix}}")


def printable(text: str) -> str:
    """On one line, and without the control characters that XML cannot hold."""
    return "".join(character if character.isprintable() else " " for character in text)


def _latex(term: Term) -> str:
    if isinstance(term, Math):
        return term.latex
    if isinstance(term, Message | str):
        return rf"\name{{{printable(str(term)).encode().hex()}}}"
    return f"{term:d}"
