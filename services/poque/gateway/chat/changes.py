"""Follows the accounts that are merged or erased. Every gateway does, and doing it twice does no harm."""

import asyncio
from contextlib import suppress
from typing import Any

from redis.asyncio import Redis

from poque.gateway.chat.lines import Lines
from poque.gateway.chat.mutes import Mutes
from poque.internal.v1.chat_pb2 import KeptLine
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.erasures import Erasures, Stage
from poque.runtime.redis.members import Members
from poque.wire.eraser import Eraser

# How many of the accounts' changes have been followed.
_FOLLOWED = "gateway:chat:changes-followed"
_LOOK_EVERY_S = 1


class Changes:
    def __init__(self, redis: Redis, lines: Lines, mutes: Mutes) -> None:
        self._redis: Any = redis
        self._members, self._lines, self._mutes = Members(redis), lines, mutes
        self._erasures = Erasures(redis)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_EVERY_S)
            with suppress(*STORAGE_ERRORS):
                await self._catch_up()
                for erasure in await self._erasures.at(Stage.CHAT):
                    await self._drop_mentions(Eraser(erasure))
                    await self._erasures.finish(Stage.CHAT, erasure.account_id)

    async def drop_erased(self, tournament_id: str) -> None:
        speakers = await self._members.current(await self._lines.speakers(tournament_id))
        if erased := {id for id, account in speakers.items() if account.erased}:
            await self._lines.drop(tournament_id, lambda line: line.account_id in erased)

    async def _drop_mentions(self, eraser: Eraser) -> None:
        def is_unwanted(line: KeptLine) -> bool:
            return line.account_id == eraser.account_id or eraser.text(line.text) != line.text

        for tournament_id in await self._lines.tournaments():
            await self._lines.drop(tournament_id, is_unwanted)

    async def _catch_up(self) -> None:
        followed = int(await self._redis.get(_FOLLOWED) or 0)
        if not (changed := await self._members.changed(followed)):
            return
        accounts = await self._members.current(changed)
        for id, account in accounts.items():
            if account.erased or account.id != id:
                await self._mutes.hand_over(id, None if account.erased else account.id)
        if any(account.erased for account in accounts.values()):
            for tournament_id in await self._lines.tournaments():
                await self.drop_erased(tournament_id)
        await self._redis.set(_FOLLOWED, followed + len(changed))
