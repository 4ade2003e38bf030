"""The one place where a person's bytes become text."""

import codecs
import math
import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from poque.errors import BadInput

MEGABYTE = 2**20
MOST_BYTES = 32 * MEGABYTE

# In order of preference. UTF-16 and UTF-32 need their marks: almost any bytes pass for UTF-16 without one.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# The library's usual bar. Most Cyrillic, read as Windows-1252, is over it.
_MOST_CHAOS = 0.2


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
        super().__init__(line, f"{cause} text in UTF-8, UTF-16 with a BOM, or Windows-1252. {advice}")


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
        match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
        if match is None or (match.encoding == "cp1252" and match.chaos >= _MOST_CHAOS):
            raise NotText
        text, encoding = str(match), encoding_name(match.encoding)
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    # Files that were joined keep their marks, and DOS ends a file with Ctrl-Z.
    return Decoded(text.replace("\ufeff", "").rstrip("\0\x1a"), encoding)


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
    try:
        with file.open("rb") as opened:
            return read_stream(opened, most_bytes)
    except LineError:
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
