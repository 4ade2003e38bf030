"""Files as people save them, in any usual encoding and with any line ends."""

import codecs
import re
from pathlib import Path

from poque.errors import BadInput

MOST_BYTES = 32 * 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Cyrillic, East Asian and old Macintosh encodings look like when they are read as Windows-1252.
_GARBLED = re.compile(r"[À-ÿ]{4}|[^\x00-\x7f]{6}|[A-Za-z][‡ˆ‰ƒ˜¹³¥]|[a-z][ŽŸ]|[a-z][†™›‹¿£¶±][a-z]|[\ufffd]")
_SAVE_AGAIN = "Save the file as UTF-8."


class LineError(BadInput):
    """A fault whose file is named later."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = line

    def within(self, source: object, unit: str = "line") -> BadInput:
        return BadInput(f"{source}, {unit} {self.line}: {self}" if self.line else f"{source}: {self}")


def read_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            data = opened.read(MOST_BYTES + 1)
    except OSError as error:
        raise LineError(None, f"{error.strerror}.") from None
    except ValueError:
        raise LineError(None, "That is not the name of a file.") from None
    if len(data) > MOST_BYTES:
        raise LineError(None, f"It is larger than {MOST_BYTES // 2**20} MB.")
    return data


def decode(data: bytes) -> str:
    """The text, with "\\n" for every line end. Raises LineError."""
    if encoding := _wide_encoding(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            raise LineError(None, f"It is not text, or is cut off. {_SAVE_AGAIN}") from None
    else:
        # Line by line, since a list may have been pasted together from files of both kinds.
        lines = re.split(rb"\r*\n|\r", data)
        text = "\n".join(_decode_line(line, number) for number, line in enumerate(lines, 1))
    if "\0" in (text := text.rstrip("\0\x1a")):
        raise LineError(text.count("\n", 0, text.index("\0")) + 1, f"This is not text. {_SAVE_AGAIN}")
    return re.sub(r"\r*\n|[\r\u2028\u2029\x85]", "\n", text).replace("\ufeff", "")


def _wide_encoding(data: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None):
        return marked
    # Without a mark, UTF-16 shows in the zero bytes of its line ends, commas and Latin letters.
    start = data[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if len(data) % 2 or max(even, odd) * 20 < len(start) or even == odd:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _decode_line(line: bytes, number: int) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        text = line.decode("cp1252", errors="replace")
    if _GARBLED.search(text):
        raise LineError(number, f"The text is not in UTF-8, UTF-16 or Windows-1252. {_SAVE_AGAIN}")
    return text
