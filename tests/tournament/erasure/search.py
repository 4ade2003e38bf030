"""Searches all that a platform has stored for some bytes."""

import sqlite3
import zlib
from contextlib import closing, suppress

from poque.internal.v1.writer_pb2 import Journal


def places_with(words, platform, storage):
    """Redis's keys, the archive's tables and the data folder's files that hold any of them, in any case."""
    wanted = [word.lower().encode() for word in words]
    stored = [*_in_redis(storage), *_in_archive(platform), *_in_files(platform)]
    return {place for place, data in stored if any(word in data.lower() for word in wanted)}


def _in_redis(storage):
    readers = {
        b"string": lambda key: [storage.get(key) or b""],
        b"list": lambda key: storage.lrange(key, 0, -1),
        b"set": storage.smembers,
        b"hash": lambda key: [word for pair in storage.hgetall(key).items() for word in pair],
        b"zset": lambda key: storage.zrange(key, 0, -1),
        b"stream": lambda key: [value for _, fields in storage.xrange(key) for value in fields.values()],
        b"none": lambda key: [],
    }
    for key in storage.keys():  # noqa: SIM118
        for value in key, *readers[storage.type(key)](key):
            yield key.decode(), _unpacked(value) if b":journal:" in key and value != key else value


def _in_archive(platform):
    with closing(sqlite3.connect(platform.data / "archive.sqlite")) as database:
        for (journal,) in database.execute("SELECT journal FROM tournaments").fetchall():
            yield "archived tournaments", _unpacked(journal)


def _in_files(platform):
    for file in platform.data.rglob("*"):
        if file.is_file() and "backups" not in file.parts:
            with suppress(FileNotFoundError):
                yield str(file.relative_to(platform.data)), file.read_bytes()


def _unpacked(stored):
    journal = Journal.FromString(stored)
    return stored + (zlib.decompress(journal.snapshot) if journal.compressed else b"")
