"""A backup, opened: Redis's keys in memory, and the archive as a file."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from poque.archive.database import Database
from poque.errors import BadInput
from poque.operations import backup_file, keys
from poque.operations.backup_file import Record
from poque.runtime.process.disk import require_room
from poque.runtime.redis.writes import Write
from poque.stored.formats import is_readable, too_new

SCRATCH_PREFIX = ".poque-backup-"


@dataclass(frozen=True)
class Contents:
    taken_ms: int
    format: int
    records: list[Record]
    # Those that put the keys back.
    writes: list[Write]
    archive: Path

    def items(self, key: str) -> list[bytes]:
        return next((record[3:] for record in self.records if record[1] == key.encode()), [])

    def hash(self, key: str) -> dict[bytes, bytes]:
        items = self.items(key)
        return dict(zip(items[::2], items[1::2], strict=False))


@contextlib.contextmanager
def opened(source: BinaryIO, name: str, scratch: Path | None) -> Iterator[Contents]:
    """Raises BadInput unless it can be read to its end. The archive is put in `scratch` for the while."""
    with tempfile.TemporaryDirectory(dir=scratch, prefix=SCRATCH_PREFIX) as drafts:
        archive, records = Path(drafts, "archive.sqlite"), []
        archive.touch(mode=0o600)
        with archive.open("wb") as out:
            for record in backup_file.read_records(source, name):
                if record[:1] == [backup_file.ARCHIVE]:
                    require_room(archive.parent.parent, sum(map(len, record)))
                    out.writelines(record[1:])
                else:
                    records.append(record)
            out.flush()
            os.fsync(out.fileno())
        try:
            (_, data_format, taken), *stored = records
            if not is_readable(data_format):
                raise BadInput(f"{too_new(f'{name} holds data of', data_format)} Nothing was changed.")
            writes = [write for record in stored for write in keys.writes_of(record)]
            contents = Contents(int(taken), int(data_format), stored, writes, archive)
        except BadInput:
            raise
        except (ValueError, LookupError):
            raise backup_file.damaged(name) from None
        if not archive.stat().st_size:
            raise backup_file.damaged(name)
        try:
            # Opening it checks its format.
            Database(archive).close()
        except BadInput as error:
            raise BadInput(str(error).replace(str(archive), name)) from None
        yield contents
