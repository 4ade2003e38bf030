"""The rows in a damaged SQLite file, read page by page with no need of its header, schema or indexes.

The layout is that of SQLite's "Database File Format". Python's SQLite has no recovery of its own.
"""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

Value = None | int | float | str | bytes

_USUAL_PAGE_BYTES = 4096
_HEADER = b"SQLite format 3\0"
_TABLE_LEAF = 13
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_LOG_HEADER, _FRAME_HEADER = struct.Struct(">8xI4x8s8x"), struct.Struct(">II8s8x")
_UNREADABLE = (ValueError, IndexError, struct.error, OSError)


def rows_in(file: Path) -> Iterator[tuple[int, list[Value]]]:
    """Each row of any table that can be decoded, after its rowid."""
    with ExitStack() as stack:
        log = Path(f"{file}-wal")
        pages = _Pages(
            stack.enter_context(file.open("rb")),
            stack.enter_context(log.open("rb")) if log.exists() else None,
        )
        # The first page holds only the schema.
        for number in range(2, pages.count + 1):
            with suppress(*_UNREADABLE):
                if (page := pages.read(number))[0] == _TABLE_LEAF:
                    yield from _rows_of_leaf(pages, page)


class _Pages:
    """The file's pages, with the committed ones of its write-ahead log in their place."""

    def __init__(self, file: BinaryIO, log: BinaryIO | None) -> None:
        self._file, header = file, file.read(18)
        stated = int.from_bytes(header[16:]) if header.startswith(_HEADER) else 0
        self.size = stated if stated >= 512 and stated.bit_count() == 1 else _USUAL_PAGE_BYTES
        self._logged: dict[int, tuple[BinaryIO, int]] = {}
        self.count = -(-file.seek(0, 2) // self.size)
        if log:
            with suppress(struct.error):
                self._read_log(log)
        self.count += len(self._logged)

    def _read_log(self, log: BinaryIO) -> None:
        size, salt = _LOG_HEADER.unpack(log.read(_LOG_HEADER.size))
        pending = {}
        while size == self.size:
            number, is_commit, its_salt = _FRAME_HEADER.unpack(log.read(_FRAME_HEADER.size))
            if its_salt != salt:
                return
            pending[number] = (log, log.tell())
            log.seek(size, 1)
            if is_commit:
                self._logged |= pending
                pending = {}

    def read(self, number: int) -> bytes:
        if not 1 <= number <= self.count:
            raise IndexError(number)
        source, offset = self._logged.get(number, (self._file, (number - 1) * self.size))
        source.seek(offset)
        return source.read(self.size)


def _rows_of_leaf(pages: _Pages, page: bytes) -> Iterator[tuple[int, list[Value]]]:
    for start in struct.unpack_from(f">{int.from_bytes(page[3:5])}H", page, 8):
        with suppress(*_UNREADABLE):
            size, at = _varint(page, start)
            rowid, at = _varint(page, at)
            if rowid < 1 << 63:
                yield rowid, _values(_payload(pages, page, at, size))


def _payload(pages: _Pages, page: bytes, at: int, size: int) -> bytes:
    most, least = pages.size - 35, (pages.size - 12) * 32 // 255 - 23
    if size <= most:
        return page[at : at + size]
    here = least + (size - least) % (pages.size - 4)
    here = here if here <= most else least
    payload, following, seen = bytearray(page[at : at + here]), page[at + here : at + here + 4], set()
    while len(payload) < size:
        if following in seen:
            raise ValueError("The pages go round in a circle.")
        seen.add(following)
        overflow = pages.read(int.from_bytes(following))
        following = overflow[:4]
        payload += overflow[4:]
    if any(following):
        raise ValueError("The last page is not the one that was written.")
    return bytes(payload[:size])


def _values(payload: bytes) -> list[Value]:
    header_bytes, at = _varint(payload, 0)
    values, body = [], header_bytes
    while at < header_bytes:
        kind, at = _varint(payload, at)
        size = (kind - 12) // 2 if kind >= 12 else 8 if kind == 7 else _INTEGER_BYTES.get(kind, 0)
        values.append(_value(kind, payload[body : body + size]))
        body += size
    if body != len(payload):
        raise ValueError("The values do not fill the record.")
    return values


def _value(kind: int, data: bytes) -> Value:
    if kind >= 12:
        return data.decode() if kind % 2 else data
    if kind in _INTEGER_BYTES:
        return int.from_bytes(data, signed=True)
    return float(struct.unpack(">d", data)[0]) if kind == 7 else {8: 0, 9: 1}.get(kind)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and where it ends."""
    number = 0
    for end in range(at, at + 8):
        number = number << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return number, end + 1
    return number << 8 | data[at + 8], at + 9
