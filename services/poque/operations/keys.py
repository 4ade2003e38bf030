"""Redis's keys as records of a backup, and back again."""

from collections.abc import Iterator
from typing import Any

from poque.operations.backup_file import Record
from poque.runtime.redis.writes import Write

# One script, so that it is one moment. It leaves out what belongs to running processes.
_READ_ALL = """#!lua flags=no-writes
local passing = {feed = true, presence = true, lease = true, bots = true}
local readers = {
  string = function(key) return {redis.call('GET', key)} end,
  list = function(key) return redis.call('LRANGE', key, 0, -1) end,
  set = function(key) return redis.call('SMEMBERS', key) end,
  hash = function(key) return redis.call('HGETALL', key) end,
  zset = function(key) return redis.call('ZRANGE', key, 0, -1, 'WITHSCORES') end,
  stream = function(key) return redis.call('XRANGE', key, '-', '+') end,
}
local keys = {}
for _, key in ipairs(redis.call('KEYS', '*')) do
  if not passing[string.match(key, '^[^:]*')] then
    local kind = redis.call('TYPE', key).ok
    keys[#keys + 1] = {kind, key, redis.call('PTTL', key), readers[kind](key)}
  end
end
return {redis.call('TIME'), keys}
"""
_ADDERS = {b"string": "SET", b"list": "RPUSH", b"set": "SADD", b"hash": "HSET", b"zset": "ZADD"}
# Even, since some items come in pairs.
_ITEMS_A_WRITE = 2000


async def read_all(redis: Any) -> tuple[int, list[Record]]:
    """The time by Redis's clock, and every lasting key as it then was."""
    (seconds, microseconds), keys = await redis.eval(_READ_ALL, 0)
    records: list[Record] = []
    for kind, key, expiry_ms, items in keys:
        head = [kind, key, b"%d" % max(expiry_ms, 0)]
        if kind == b"stream":
            records += [[*head, entry_id, *fields] for entry_id, fields in items]
        else:
            records.append([*head, *items])
    return int(seconds) * 1000 + int(microseconds) // 1000, records


def writes_of(record: Record) -> Iterator[Write]:
    """Raises ValueError or KeyError if it is no record of a key."""
    kind, key, expiry_ms, *items = record
    if kind == b"stream":
        yield ("XADD", key, *items)
    else:
        if kind == b"zset":
            items[::2], items[1::2] = items[1::2], items[::2]
        for first in range(0, len(items), _ITEMS_A_WRITE):
            yield (_ADDERS[kind], key, *items[first : first + _ITEMS_A_WRITE])
    if int(expiry_ms):
        yield ("PEXPIRE", key, int(expiry_ms))
