"""An account's buy-ins, prizes and refunds, newest first."""

from typing import Any

from redis.asyncio import Redis

from poque.runtime.rpc.pages import page_of
from poque.runtime.rpc.rights import account_meant
from poque.tournament import keys
from poque.v1 import lobby_pb2
from poque.v1.season_pb2 import LedgerLine


class LedgerHandlers:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    async def ListLedgerLines(
        self, request: lobby_pb2.ListLedgerLinesRequest, context: Any
    ) -> lobby_pb2.ListLedgerLinesResponse:
        page = page_of(request)
        account_id = account_meant(request.account_id, "Only a director may read another's ledger.")
        pipeline = self._redis.pipeline(transaction=True)
        pipeline.lrange(keys.ledger(account_id), -page.stop, -page.start - 1)
        pipeline.llen(keys.ledger(account_id))
        pipeline.hget(keys.BALANCES, account_id)
        lines, total, balance = await pipeline.execute()
        return lobby_pb2.ListLedgerLinesResponse(
            lines=map(LedgerLine.FromString, reversed(lines)),
            next_page_token=page.next_token(total),
            balance=int(balance or 0),
        )
