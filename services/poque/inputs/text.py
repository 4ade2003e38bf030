"""The one place where a person's bytes become text."""

import codecs
import math
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from poque.errors import BadInput

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MEGABYTE = 2**20
MOST_BYTES = 32 * MEGABYTE

_UNMARKED = ["utf_16_le", "utf_16_be"]
# In order of preference.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", *_UNMARKED]
# UTF-32's first, since one begins with one of UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BLOCK_BYTES = 64 * 1024
# The library's usual bar. Most Cyrillic, read as Windows-1252, is over it.
_MOST_CHAOS = 0.2
_SAMPLE = 2048
# At the end of a file. DOS ends one with Ctrl-Z.
_PADDING = "\0\x1a"


class LineError(BadInput):
    """A fault whose file is named later."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = line

    def within(self, source: object, unit: str = "line") -> BadInput:
        return BadInput(f"{source}, {unit} {self.line}: {self}" if self.line else f"{source}: {self}")


class NotText(LineError):
    """With a line if a zero byte on it is the cause."""

    def __init__(self, line: int | None = None, advice: str = "Save it as UTF-8.") -> None:
        cause = "It has a zero byte, so it is not" if line else "It does not look like"
        super().__init__(line, f"{cause} text in UTF-8, UTF-16 or Windows-1252. {advice}")


class Decoded(NamedTuple):
    text: str  # with "\n" for every line end
    encoding: str  # as `encoding_name` gives it


def decode(data: bytes, *, encoding: str | None = None, most_bytes: int = MOST_BYTES) -> Decoded:
    """Raises LineError. What a stated encoding cannot read becomes U+FFFD."""
    _check_size(len(data), most_bytes)
    if encoding:
        encoding = encoding_name(encoding)
        text = data.decode(encoding, errors="replace")
    else:
        import charset_normalizer  # slow to import, and hands to rank do without it

        # Its own choice can be Windows-1252 for good UTF-8, as in "notes,фио". So we ask for all that fit.
        matches = charset_normalizer.from_bytes(
            data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        )
        if (match := min(filter(_is_likely, matches), key=_preference, default=None)) is None:
            raise NotText
        text, encoding = str(match), encoding_name(match.encoding)
    return Decoded(_tidied(text).rstrip(_PADDING), encoding)


def _is_likely(match: "CharsetMatch") -> bool:
    if match.encoding in _UNMARKED:
        # Almost any bytes pass for UTF-16. Real text shows in its line ends, commas and Latin letters.
        start = str(match)[:_SAMPLE]
        return not _has_zero(match) and _latin(match) >= max(2, len(start) // 10)
    return match.encoding != "cp1252" or match.chaos < _MOST_CHAOS


def _preference(match: "CharsetMatch") -> tuple[bool, int, int]:
    """A text with a zero in it comes last, and is taken only so that the zero's line can be named."""
    if match.encoding in _UNMARKED:
        return False, len(_ENCODINGS), -_latin(match)
    return _has_zero(match), _ENCODINGS.index(match.encoding), 0


def _has_zero(match: "CharsetMatch") -> bool:
    return "\0" in str(match).rstrip(_PADDING)


def _latin(match: "CharsetMatch") -> int:
    return sum("\0" < char <= "\xff" for char in str(match)[:_SAMPLE])


def _tidied(text: str) -> str:
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    # Files that were joined keep their marks.
    return text.replace("\ufeff", "")


def text_blocks(stream: BinaryIO, most_bytes: int) -> Iterator[str]:
    """The text of a file that a program wrote, a little at a time. Raises LineError.

    It is UTF-8 unless it begins with another's mark. A bad byte becomes U+FFFD, and spoils nothing else.
    """
    _check_size(os.fstat(stream.fileno()).st_size, most_bytes)
    data = stream.read(_BLOCK_BYTES)
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8")
    decoder, size, held = codecs.getincrementaldecoder(encoding)(errors="replace"), 0, ""
    while data:
        _check_size(size := size + len(data), most_bytes)
        text = held + decoder.decode(data)
        # What these mean depends on what follows them.
        end = max(len(text.rstrip(f"\r{_PADDING}")), len(text) - MEGABYTE)
        yield _tidied(text[:end])
        held, data = text[end:], stream.read(_BLOCK_BYTES)
    yield _tidied(held + decoder.decode(b"", final=True)).rstrip(_PADDING)


def lines_of(blocks: Iterable[str], most_chars: int) -> Iterator[str]:
    """Each with its line end, which only the last may lack. Raises LineError."""
    rest, count = "", 0
    for block in blocks:
        *lines, rest = (rest + block).split("\n")
        if max(len(rest), len(lines[0]) if lines else 0) > most_chars:
            raise LineError(count + 1, f"It is longer than {most_chars // MEGABYTE:,} MB.")
        count += len(lines)
        yield from (f"{line}\n" for line in lines)
    yield rest


def encoding_name(typed: str) -> str:
    """One spelling for each encoding, such as "utf-8" or "windows-1252". Raises LineError."""
    try:
        # Python's codecs include some, such as hex and idna, that no file of text is in.
        b"\xff".decode(typed, errors="replace")
    except (LookupError, ValueError):
        raise LineError(
            None, f"There is no encoding {typed[:40]!r}. Name one such as utf-8, windows-1251 or shift-jis."
        ) from None
    name = codecs.lookup(typed).name
    return f"windows-{name[2:]}" if name.startswith("cp125") else name


def read_text(file: Path, most_bytes: int = MOST_BYTES) -> str:
    """Raises LineError."""
    return decode(read_bytes(file, most_bytes), most_bytes=most_bytes).text


def read_bytes(file: Path, most_bytes: int = MOST_BYTES) -> bytes:
    """Raises LineError."""
    with opened(file) as stream:
        return read_stream(stream, most_bytes)


@contextmanager
def opened(file: Path) -> Iterator[BinaryIO]:
    """A failure to open it or to read it is a LineError."""
    try:
        with file.open("rb") as stream:
            yield stream
    except BadInput:
        raise
    except OSError as error:
        raise LineError(None, f"{error.strerror}.") from None
    except ValueError:
        raise LineError(None, "That is not the name of a file.") from None


def read_stream(stream: BinaryIO, most_bytes: int) -> bytes:
    """A file that is too large is refused unread, and a pipe as soon as it has given too much."""
    _check_size(os.fstat(stream.fileno()).st_size, most_bytes)
    blocks, size = [], 0
    while block := stream.read(MEGABYTE):
        _check_size(size := size + len(block), most_bytes)
        blocks.append(block)
    return b"".join(blocks)


def arriving_lines(stream: BinaryIO, most_bytes: int) -> Iterator[str]:
    """Lines of UTF-8 as they come, for one who waits for each answer. The limit is on a line.

    UTF-16, which Windows' shell writes, cannot be cut into lines as bytes, so it is read and limited whole.
    """
    for count, data in enumerate(iter(partial(stream.readline, most_bytes + 1), b"")):
        if count == 0 and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            text, _ = decode(data + read_stream(stream, most_bytes), encoding="utf-16", most_bytes=most_bytes)
        else:
            text, _ = decode(data, encoding="utf-8", most_bytes=most_bytes)
        yield from text.removesuffix("\n").split("\n")


def as_typed(text: str) -> str:
    """For what a person wrote: a word processor's line ends count, and a zero byte is refused."""
    if "\0" in text:
        raise NotText(line_with("\0", text))
    return re.sub("[\u2028\u2029\x85]", "\n", text)


def line_with(char: str, text: str) -> int:
    return text.count("\n", 0, text.index(char)) + 1


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise LineError(None, f"It is larger than {most_bytes // MEGABYTE:,} MB.")
