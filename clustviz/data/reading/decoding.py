"""From the bytes of a text file, in whichever encoding, to UTF-8."""

import codecs
import locale
import re

import charset_normalizer

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.reading.options import ENCODING

NOT_TEXT = msg("The file is not text in a common encoding. If it is a text file, set its encoding.")

_PIECE = 200_000  # bytes, which stay in the processor's cache
_SEARCHED = 8_000_000  # bytes
_EVERYDAY_KOREAN = re.compile(rb"[\xa1-\xc8][\xa1-\xfe]")  # CP949's signs and common syllables


def in_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, which is what the parser takes, and the encoding that the file has."""
    if encoding in (None, "utf-8") and _is_utf8(data):
        return data, "utf-8"
    text, encoding = _decoded(data, encoding)
    return text.encode(errors="replace"), encoding


def _is_utf8(data: bytes) -> bool:
    """In pieces, because finding memory for a copy takes far longer than checking."""
    pieces = (data[start : start + _PIECE] for start in range(0, len(data), _PIECE))
    try:
        return all(codecs.iterdecode(pieces, "utf-8"))
    except UnicodeDecodeError:
        return False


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
    match = min(matches, key=lambda match: _is_false_korean(match.encoding, data), default=None)
    if match is None:
        raise InputError(NOT_TEXT)
    return str(match), match.encoding.replace("_", "-")


def _is_false_korean(encoding: str, data: bytes) -> bool:
    """A table has too few words to judge by, so °C could be read as 캜."""
    return encoding == "cp949" and not _EVERYDAY_KOREAN.search(data, 0, _SEARCHED)
