"""Takes a name out of a feed. Every entry keeps its number, so no cursor is lost and no stream notices."""

import asyncio
from typing import Any

from poque.runtime.redis.feed import BATCHES_FIELD, feed_key
from poque.v1.event_pb2 import Event
from poque.wire.eraser import Eraser
from poque.wire.event_batch import decode_batches, encode_batches

# An entry of a stream cannot be changed, so the stream is written anew. ARGV: (id, old, new) for each change.
_REWRITE = f"""
local changes = {{}}
for i = 1, #ARGV, 3 do changes[ARGV[i]] = i end
local entries, lapses = redis.call('XRANGE', KEYS[1], '-', '+'), redis.call('PTTL', KEYS[1])
redis.call('DEL', KEYS[1])
for _, entry in ipairs(entries) do
  local batches, at = entry[2][2], changes[entry[1]]
  if at and ARGV[at + 1] == batches then batches = ARGV[at + 2] end
  redis.call('XADD', KEYS[1], entry[1], '{BATCHES_FIELD}', batches)
end
if lapses >= 0 then redis.call('PEXPIRE', KEYS[1], lapses) end
"""


async def erase_feed(redis: Any, tournament_id: str, eraser: Eraser) -> bool:
    """Whether it held anything. It is written anew even if not, for trimmed entries leave their bytes."""
    key = feed_key(tournament_id)
    if not (entries := await redis.xrange(key)):
        return False
    changes = await asyncio.to_thread(_changes, entries, eraser)
    await redis.eval(_REWRITE, 1, key, *changes)
    return bool(changes)


def _changes(entries: list[tuple[bytes, dict[bytes, bytes]]], eraser: Eraser) -> list[bytes]:
    changes: list[bytes] = []
    for entry_id, fields in entries:
        if eraser.may_be_in(old := fields[BATCHES_FIELD.encode()]):
            batches = decode_batches(old)
            for batch in batches:
                batch.events = [eraser.encoded(Event, event) for event in batch.events]
            if batches != decode_batches(old):
                changes += (entry_id, old, encode_batches(batches))
    return changes
