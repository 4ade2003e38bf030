"""An account's buy-ins, prizes and refunds, newest first."""

import heapq
from itertools import islice
from typing import Any

from redis.asyncio import Redis

from poque.runtime.redis.members import Members, ids_of
from poque.runtime.rpc.pages import Page, page_of
from poque.runtime.rpc.rights import account_meant
from poque.tournament import keys
from poque.tournament.api.dates import date_lines
from poque.tournament.past.archive import Archive
from poque.tournament.past.lists import Lists
from poque.v1 import lobby_pb2
from poque.v1.season_pb2 import LedgerLine


class LedgerHandlers:
    def __init__(self, lists: Lists, members: Members, redis: Redis, archive: Archive) -> None:
        self._lists, self._members, self._redis, self._archive = lists, members, redis, archive

    async def ListLedgerLines(
        self, request: lobby_pb2.ListLedgerLinesRequest, context: Any
    ) -> lobby_pb2.ListLedgerLinesResponse:
        page = page_of(request)
        account_id = account_meant(request.account_id, "Only a director may read another's ledger.")
        account = (await self._members.current([account_id])).get(account_id)
        ids = ids_of(account) if account else [account_id]
        # Merged ledgers stay apart, and are read as one. Any of them may fill all the pages so far.
        span = page if len(ids) == 1 else Page(0, page.stop)
        parts = [
            await self._lists.read(keys.ledger(each), *span, from_end=True, sum_in=(keys.BALANCES, each))
            for each in ids
        ]
        lines = heapq.merge(
            *(map(LedgerLine.FromString, reversed(part.lines)) for part in parts),
            key=lambda line: -line.time.ToMilliseconds(),
        )
        response = lobby_pb2.ListLedgerLinesResponse(
            lines=islice(lines, page.start - span.start, page.stop - span.start),
            next_page_token=page.next_token(sum(part.total for part in parts)),
            balance=sum(part.sum for part in parts),
        )
        await date_lines(response.lines, self._redis, self._archive)
        return response
