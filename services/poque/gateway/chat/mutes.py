"""Who has muted whom. It is kept both ways, so that a line costs one read however many hear it."""

from collections.abc import Iterable
from typing import Any

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.gateway.chat.limits import MUTES

_ADD = f"""
local is_new = redis.call('SISMEMBER', KEYS[1], ARGV[2]) == 0
if is_new and redis.call('SCARD', KEYS[1]) >= {MUTES} then return 0 end
redis.call('SADD', KEYS[1], ARGV[2])
redis.call('SADD', KEYS[2], ARGV[1])
return 1
"""


class Mutes:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._add = redis.register_script(_ADD)

    async def add(self, muter: str, muted: str) -> None:
        if not await self._add([_muted_by(muter), _muters_of(muted)], [muter, muted]):
            message = f"You may mute at most {MUTES} accounts. Unmute one first."
            raise Refusal(Code.FAILED_PRECONDITION, "TOO_MANY_MUTES", message)

    async def remove(self, muter: str, muted: str) -> None:
        await self._redis.pipeline().srem(_muted_by(muter), muted).srem(_muters_of(muted), muter).execute()

    async def muted_by(self, muter: str) -> set[str]:
        return _decoded(await self._redis.smembers(_muted_by(muter)))

    async def muters_of(self, account_ids: Iterable[str]) -> dict[str, set[str]]:
        ids, pipeline = list(account_ids), self._redis.pipeline(transaction=False)
        for id in ids:
            pipeline.smembers(_muters_of(id))
        return dict(zip(ids, map(_decoded, await pipeline.execute()), strict=True))

    async def hand_over(self, account_id: str, heir: str | None) -> None:
        """The account's mutes, and those of it, become its heir's. With no heir they end."""
        pairs = [(account_id, muted) for muted in await self.muted_by(account_id)]
        pairs += [(muter, account_id) for muter in (await self.muters_of([account_id]))[account_id]]
        pipeline = self._redis.pipeline()
        for pair in pairs:
            pipeline.srem(_muted_by(pair[0]), pair[1]).srem(_muters_of(pair[1]), pair[0])
            muter, muted = (heir if each == account_id else each for each in pair)
            if muter and muted and muter != muted:
                pipeline.sadd(_muted_by(muter), muted).sadd(_muters_of(muted), muter)
        await pipeline.execute()


def _muted_by(account_id: str) -> str:
    return f"gateway:chat:muted-by:{account_id}"


def _muters_of(account_id: str) -> str:
    return f"gateway:chat:muters-of:{account_id}"


def _decoded(members: Iterable[bytes]) -> set[str]:
    return {each.decode() for each in members}
