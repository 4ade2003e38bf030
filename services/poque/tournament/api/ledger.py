"""An account's buy-ins, prizes and refunds, newest first."""

from typing import Any

from poque.runtime.rpc.pages import page_of
from poque.runtime.rpc.rights import account_meant
from poque.tournament import keys
from poque.tournament.past.lists import Lists
from poque.v1 import lobby_pb2
from poque.v1.season_pb2 import LedgerLine


class LedgerHandlers:
    def __init__(self, lists: Lists) -> None:
        self._lists = lists

    async def ListLedgerLines(
        self, request: lobby_pb2.ListLedgerLinesRequest, context: Any
    ) -> lobby_pb2.ListLedgerLinesResponse:
        page = page_of(request)
        account_id = account_meant(request.account_id, "Only a director may read another's ledger.")
        lines, total, balance = await self._lists.read(
            keys.ledger(account_id), *page, from_end=True, sum_in=(keys.BALANCES, account_id)
        )
        return lobby_pb2.ListLedgerLinesResponse(
            lines=map(LedgerLine.FromString, reversed(lines)),
            next_page_token=page.next_token(total),
            balance=balance,
        )
