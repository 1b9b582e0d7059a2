"""Rating scales. An answer is numbered by its place on the whole scale, used or not."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clustviz.core.messages import Message, msg
from clustviz.data.column_edits import looked_up
from clustviz.data.table import Column, Kind

_NEITHER = "neutral/neither agree nor disagree/neither disagree nor agree/neither/undecided"
_SO_SO = "보통이다/보통/그저 그렇다/중립"
_FAMILIES = (  # the shortest scale of each family first; a slash separates words for one level
    (
        "low, medium/med/mid/moderate/average/normal, high",
        "very low, low, medium/med/mid/moderate/average/normal, high, very high",
        "none, low, medium/med/mid/moderate, high, very high",
        "none, very low, low, medium/med/mid/moderate, high, very high",
    ),
    ("mild, moderate, severe", "none, mild, moderate, severe, very severe"),
    (
        "small, medium/med, large/big",
        "very small, small, medium/med, large/big, very large/very big",
    ),
    ("s, m, l, xl, xxl", "xs, s, m, l, xl, xxl"),
    (
        "poor/bad, fair/average, good, very good, excellent",
        "very poor/very bad, poor/bad, fair/average/neutral, good, very good, excellent",
        "very poor/very bad, poor, bad, fair, average, good, very good, excellent",
    ),
    (
        "never, rarely/seldom, sometimes/occasionally, often/frequently/usually, always/very often",
        "never, rarely, seldom/occasionally, sometimes, often/frequently, usually, always",
    ),
    ("not at all, slightly/a little, moderately/somewhat, very/very much, extremely",),
    (
        "not at all important/not important, slightly important, "
        "moderately important/somewhat important, very important, extremely important",
        "not important/not at all important, slightly important, "
        "moderately important/somewhat important, important, very important, extremely important",
    ),
    *(
        (
            f"{far} {no}, {no}/somewhat {no}/slightly {no}, {middle}, "
            f"{yes}/somewhat {yes}/slightly {yes}, {far} {yes}",
            f"{far} {no}, {no}, somewhat {no}/slightly {no}, {middle}, "
            f"somewhat {yes}/slightly {yes}, {yes}, {far} {yes}",
        )
        for far, no, yes, middle in (
            ("strongly", "disagree", "agree", _NEITHER),
            ("very", "dissatisfied", "satisfied", "neutral/neither satisfied nor dissatisfied"),
            ("very", "unsatisfied", "satisfied", "neutral/neither satisfied nor unsatisfied"),
            ("very", "unlikely", "likely", "neutral/neither likely nor unlikely"),
        )
    ),
    ("하, 중, 상", "최하, 하, 중, 상, 최상"),
    ("소, 중, 대",),
    ("낮음, 보통/중간, 높음", "매우 낮음, 낮음, 보통/중간, 높음, 매우 높음"),
    ("매우 나쁨, 나쁨, 보통, 좋음, 매우 좋음",),
    (
        f"매우 불만족/매우 불만, 불만족/불만/약간 불만족/다소 불만족, {_SO_SO}, "
        "만족/약간 만족/다소 만족/대체로 만족, 매우 만족",
    ),
    (
        "전혀 그렇지 않다/전혀 아니다/매우 그렇지 않다/매우 아니다, "
        f"그렇지 않다/아니다/그렇지 않은 편이다/별로 그렇지 않다/아닌 편이다, {_SO_SO}, "
        "그렇다/그런 편이다/대체로 그렇다/약간 그렇다, 매우 그렇다/정말 그렇다/아주 그렇다",
    ),
    (
        f"전혀 동의하지 않는다/전혀 동의하지 않음, 동의하지 않는다/동의하지 않음, {_SO_SO}, "
        "동의한다/동의함/동의, 매우 동의한다/매우 동의함/매우 동의",
    ),
)


_NO_ANSWERS = (
    "don't know, don’t know, do not know, not sure, no opinion, no answer, not applicable, "
    "prefer not to say, 모름, 모르겠다, 잘 모르겠다, 잘 모름, 무응답, 해당 없음"
)
_NUMBERED = re.compile(r"\(?(\d\d?)[-–.):=( ]*(\D+?)\)?")


def _key(word: str) -> str:
    return word.casefold().replace(" ", "").replace("_", "").rstrip(".")


class _Scale:
    def __init__(self, text: str) -> None:
        levels = [level.split("/") for level in text.split(", ")]
        self.names = [words[0] for words in levels]
        self.places = {_key(word): place for place, words in enumerate(levels) for word in words}

    def fits(self, answers: set[str]) -> bool:
        """Whether each answer has a place of its own."""
        places = set(map(self.places.get, answers))
        return None not in places and len(places) == len(answers)

    def applied(self, column: Column) -> Column:
        places: list[Any] = [self.places.get(_key(level), np.nan) for level in column.levels]
        capitals = column.levels[0][:1].isupper()
        names = {p: name.capitalize() if capitals else name for p, name in enumerate(self.names)}
        names |= {p: level for p, level in zip(places, column.levels, strict=True) if p in names}
        values = looked_up(column, places)
        return replace(column, values=values, kind=Kind.ORDINAL, levels=tuple(names.values()))


_SCALES = [list(map(_Scale, family)) for family in _FAMILIES]


def rating(cell: Any) -> int | None:
    """The number in an answer such as "4 - Agree", "5 (very satisfied)" or "② 아니다"."""
    found = isinstance(cell, str) and _NUMBERED.fullmatch(unicodedata.normalize("NFKC", cell))
    word = _key(found[2]) if found else ""
    known = len(word) > 2 or (len(word) == 2 and not word.isascii())  # 5 m is a length
    if found and known and any(word in scale.places for family in _SCALES for scale in family):
        return int(found[1])
    return None


def with_rating_scales(columns: Sequence[Column], notes: list[Message]) -> list[Column]:
    """Columns that draw on one family of answers are numbered on the same scale."""
    no_answers = set(map(_key, _NO_ANSWERS.split(", ")))
    answers = {
        column: set(map(_key, column.levels)) - no_answers
        for column in columns
        if column.levels and column.kind in (Kind.BINARY, Kind.CATEGORICAL)
    }
    ranked: dict[Column, Column] = {}
    for family in _SCALES:
        members = [
            column
            for column, own in answers.items()
            if own and column not in ranked and any(scale.fits(own) for scale in family)
        ]
        shared = set().union(*(answers[column] for column in members))
        for column in members if len(shared) > 2 else ():
            fitting = (s for words in (shared, answers[column]) for s in family if s.fits(words))
            ranked[column] = next(fitting).applied(column)
    if skipped := {word: None for c in ranked for word in c.levels if _key(word) in no_answers}:
        notes.append(
            msg(
                "In columns of ratings, these answers are read as missing values: {words}.",
                words=list(skipped),
                names=[c.name for c in ranked if not skipped.keys().isdisjoint(c.levels)],
            )
        )
    return [ranked.get(column, column) for column in columns]
