"""From the bytes of a text file, in whichever encoding, to UTF-8."""

import locale
import re

import charset_normalizer

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.reading.options import ENCODING

NOT_TEXT = msg("The file is not text in a common encoding. If it is a text file, set its encoding.")

_SEARCHED = 8_000_000  # bytes
_KOREAN = rb"[\xa1-\xc8][\xa1-\xfe]"  # one of CP949's signs and common syllables
_CLEARLY_KOREAN = rb"%s(?:%s|(?<![A-Za-z]..)(?![A-Za-z]))" % (_KOREAN, _KOREAN)  # two, or one alone


def in_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, which is what the parser takes, and the encoding that the file has."""
    text, encoding = _decoded(data, encoding)
    return data if encoding == "utf-8" else text.encode(errors="replace"), encoding


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return data.decode(encoding), encoding
        except ValueError:
            raise InputError(
                msg("The file is not in the encoding {name}.", name=encoding)
            ) from None
    likely = [*ENCODING.options, locale.getencoding()]
    matches = charset_normalizer.from_bytes(data, cp_isolation=likely, threshold=1)
    match = min(matches, key=lambda match: _unlikeliness(match.encoding, data), default=None)
    if match is None:
        raise InputError(NOT_TEXT)
    return str(match), match.encoding.replace("_", "-")


def _unlikeliness(encoding: str, data: bytes) -> int:
    """A table has too few words for the library to judge by. It can read °C as 캜, or 남 as ³²."""
    if encoding == "cp949":
        return not re.search(_KOREAN, data[:_SEARCHED])
    if encoding == "cp1252":
        return bool(re.search(_CLEARLY_KOREAN, data[:_SEARCHED]))
    return -1 if encoding == "utf_8" else 0
