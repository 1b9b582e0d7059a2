"""Cutting a formula into the pieces between which a line may break.

Pieces are typeset one by one. They recur far more often than whole formulas, so most are cached.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from clustviz.core.mathematics import Math

_TOKEN = re.compile(r"\\(?:name|about|begin|end)\{[\w*]*\}|\\[A-Za-z]+|\\.|.", re.DOTALL)
_RELATIONS = {"=": "=", "<": "<", ">": ">", r"\approx": "≈", r"\le": "≤", r"\ge": "≥"}
_SIGNS = _RELATIONS | {"+": "+", "-": "−"}
_GAPS = {r"\quad": 1.0, r"\qquad": 2.0}
_OPENING, _CLOSING = ("(", "[", r"\{"), (")", "]", r"\}")
_SHORT_BRACKET = 24  # tokens; a longer bracket may be broken
_TOKENS_PER_EM = 3


@dataclass(frozen=True)
class Piece:
    math: Math
    text: str | None  # if it is a plain number or sign, which needs no typesetting
    space: float  # before it, in ems
    breaks: bool  # whether a line may begin with it
    points: tuple[int, ...] = ()


@lru_cache(4096)
def lines_of(math: Math) -> tuple[tuple[Piece, ...], ...]:
    r"""The formula's lines, as \\ separates them."""
    lines: list[list[Piece]] = [[]]
    term, space, breaks = "", 0.0, False
    for token in [*_outer_tokens(math.latex), r"\\"]:
        is_sign = token in _RELATIONS or (token in _SIGNS and term.strip())
        if not (is_sign or token in _GAPS or token in (r"\\", ",")):
            term += token
            continue
        if token == ",":
            term += token
        if term := term.strip().removeprefix(r"\,").strip():
            bare = Math(term).bare
            lines[-1].append(Piece(bare, bare.digits, space, breaks, Math(term).points))
        term, space, breaks = "", _GAPS.get(token, 0.25), not is_sign
        if is_sign:
            space = 0.28 if token in _RELATIONS else 0.22
            # Of several statements in a row, each keeps its subject and its sign together.
            is_held = token in _RELATIONS and bool(lines[-1]) and lines[-1][-1].space >= 1
            lines[-1].append(Piece(Math(token), _SIGNS[token], space, not is_held))
        elif token == r"\\":
            lines.append([])
    return tuple(tuple(line) for line in lines if line)


def ems_of(text: str) -> float:
    """Roughly how wide it is in any font."""
    return sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.6 for letter in text)


def _length(token: str) -> float:
    """A name counts by its width, so that a set of a few long names may be broken too."""
    is_name = token.startswith(r"\name")
    return ems_of(Math(token).with_names(str)) * _TOKENS_PER_EM if is_name else 1


def _outer_tokens(latex: str) -> list[str]:
    """Its tokens, with each group and each short bracket joined into one."""
    tokens: list[str] = []
    groups: list[int] = []
    brackets: list[int] = []
    for token in _TOKEN.findall(latex):
        tokens.append(token)
        start = None
        if token in ("{", r"\left") or token.startswith(r"\begin"):
            groups.append(len(tokens) - 1)
        elif token in ("}", r"\right") or token.startswith(r"\end"):
            start = groups.pop()
        elif token in _OPENING and not groups:
            brackets.append(len(tokens) - 1)
        elif token in _CLOSING and brackets and not groups and not tokens[-2].endswith(r"\right"):
            start = brackets.pop()
            start = start if sum(map(_length, tokens[start:])) <= _SHORT_BRACKET else None
        if start is not None:
            tokens[start:] = ["".join(tokens[start:])]
    return tokens
