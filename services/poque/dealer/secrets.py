"""The dealer's secrets, which are kept in Redis and sent to no other service."""

import asyncio

from redis.asyncio import Redis

from poque.runtime.process import chance
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.keys import EPOCH_KEY

# A list, oldest first, of 32 secret bytes followed by the platform's epoch when they were made.
SECRETS_KEY = "dealer:secrets"
SECRET_BYTES = 32

# One script, so that replicas that start together agree. The epoch is not among its declared keys, because
# Redis demands the right to write those.
_RENEW = f"""
local made_under = redis.call('GET', '{EPOCH_KEY}') or '1'
local latest = redis.call('LINDEX', KEYS[1], -1)
if not latest or string.sub(latest, {SECRET_BYTES + 1}) ~= made_under then
    redis.call('RPUSH', KEYS[1], ARGV[1] .. made_under)
end
return redis.call('LRANGE', KEYS[1], 0, -1)
"""


async def load_secrets(redis: Redis) -> dict[int, bytes]:
    """Every secret by its epoch, from 1. A restore brings a new one, or seen packs would come again."""
    while True:
        try:
            stored = await redis.register_script(_RENEW)(keys=[SECRETS_KEY], args=[chance.secret("packs")])
        except STORAGE_ERRORS as error:
            # A message of Redis's may quote the arguments.
            log.warning("waiting for redis", error=type(error).__name__)
            await asyncio.sleep(0.5)
        else:
            return {epoch: item[:SECRET_BYTES] for epoch, item in enumerate(stored, 1)}
