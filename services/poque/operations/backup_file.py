"""The backup file: the line "poque backup 1", then records in one gzip stream, whose checksum covers them.

A record is a count of words, and then each word as its length and its bytes. Numbers take four bytes, the
highest first. The first word is the kind:

    taken FORMAT TIME_MS              first: the format of the data, and when Redis was read
    TYPE KEY EXPIRY_MS ITEM...        a key of Redis's, by its type there; the expiry counts from TIME_MS
    archive BYTES                     the next part of the archive's SQLite file
    end

Keys are saved by their contents, so any version of Redis or Valkey can load what another has saved.
"""

import gzip
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

from poque.errors import BadInput

VERSION = 1
TAKEN, ARCHIVE, END = b"taken", b"archive", b"end"

_TITLE = b"poque backup "
# Redis's own limit.
_WORD_BYTES = 512 * 1024 * 1024

Record = list[bytes]


@contextmanager
def writing(out: BinaryIO) -> Iterator[Callable[[Sequence[bytes]], None]]:
    """A file whose writing failed has no `end`, and so is refused."""
    out.write(b"%s%d\n" % (_TITLE, VERSION))
    with gzip.GzipFile("", "wb", 3, out, mtime=0) as packed:

        def write(record: Sequence[bytes]) -> None:
            parts = [part for word in record for part in (len(word).to_bytes(4), word)]
            packed.write(b"".join([len(record).to_bytes(4), *parts]))

        yield write
        write([END])


def read_records(source: BinaryIO, name: str) -> Iterator[Record]:
    """Trust none of them until the last is read: only then is the checksum known."""
    title = source.readline(64)
    version = title.removeprefix(_TITLE).strip()
    if not title.startswith(_TITLE) or not version.isdigit():
        raise BadInput(f"{name} is not a file that `poque backup` wrote. Nothing was changed.")
    if int(version) != VERSION:
        raise BadInput(
            f"{name} is a backup of version {version[:20].decode()}, and this poque reads {VERSION}."
            " Nothing was changed. Use the release that wrote it, or a later one."
        )

    with gzip.GzipFile("", "rb", fileobj=source) as packed:

        def take(size: int) -> bytes:
            if size > _WORD_BYTES or len(data := packed.read(size)) < size:
                raise EOFError
            return data

        def number() -> int:
            return int.from_bytes(take(4))

        try:
            while (record := [take(number()) for _ in range(number())]) != [END]:
                yield record
            if packed.read(1):
                raise damaged(name)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise damaged(name) from None


def damaged(name: str) -> BadInput:
    return BadInput(f"{name} is damaged or cut short. Nothing was changed. Use another copy of it.")
