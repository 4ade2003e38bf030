"""Erasures that are under way. Each passes through the stages in order, and any stage can be done again."""

from enum import StrEnum
from itertools import pairwise
from typing import Any

from redis.asyncio import Redis

from poque.internal.v1.erasure_pb2 import Erasure
from poque.runtime.redis.keys import ACCOUNTS_KEY
from poque.runtime.redis.writes import Write
from poque.v1.account_pb2 import Account
from poque.wire.eraser import Eraser

# A hash from account id to Erasure.
_WORDS_KEY = "erasure:words"


class Stage(StrEnum):
    """Each is the key of a set of account ids."""

    CHAT = "erasure:chat"
    TOURNAMENTS = "erasure:tournaments"
    ARCHIVE = "erasure:archive"
    LOG = "erasure:log"


def beginning(erasure: Erasure) -> list[Write]:
    """For the same commit as the change to the account."""
    return [
        ("HSET", _WORDS_KEY, erasure.account_id, erasure.SerializeToString()),
        ("SADD", Stage.CHAT.value, erasure.account_id),
    ]


class Erasures:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    async def ids_at(self, stage: Stage) -> list[str]:
        return sorted(each.decode() for each in await self._redis.smembers(stage.value))

    async def at(self, stage: Stage) -> list[Erasure]:
        """Each with the names of the members who might be taken for it now."""
        if not (ids := await self.ids_at(stage)):
            return []
        erasures = [Erasure.FromString(each) for each in await self._redis.hmget(_WORDS_KEY, ids) if each]
        accounts = [
            Account.FromString(each) async for _, each in self._redis.hscan_iter(ACCOUNTS_KEY, count=500)
        ]
        for erasure in erasures:
            erasure.others.extend(Eraser(erasure).alike(each.name for each in accounts if not each.erased))
        return erasures

    async def stage_of(self, account_id: str) -> Stage | None:
        pipeline = self._redis.pipeline(transaction=True)
        for stage in Stage:
            pipeline.sismember(stage.value, account_id)
        return next(
            (stage for stage, is_at in zip(Stage, await pipeline.execute(), strict=True) if is_at), None
        )

    async def finish(self, stage: Stage, account_id: str) -> None:
        pipeline = self._redis.pipeline(transaction=True)
        if stage is Stage.ARCHIVE:
            pipeline.hdel(_WORDS_KEY, account_id)
        if following := dict(pairwise(Stage)).get(stage):
            pipeline.smove(stage.value, following.value, account_id)
        else:
            pipeline.srem(stage.value, account_id)
        await pipeline.execute()
