"""BooksService: everyone's balances, and the files that the command line would write."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from redis.asyncio import Redis

from poque.errors import Refusal, nearest
from poque.runtime.process.credentials import HOUSE
from poque.runtime.redis.members import Members, ids_of
from poque.runtime.rpc.pages import MOST_SIZE, page_of
from poque.runtime.rpc.rights import director
from poque.tournament.api.ledger import LedgerHandlers
from poque.tournament.api.routing import Tournaments
from poque.tournament.api.season_reading import SeasonReading
from poque.tournament.keys import BALANCES
from poque.tournament.machine.refusals import invalid
from poque.v1 import books_pb2 as api
from poque.v1 import lobby_pb2 as lobby
from poque.v1.account_pb2 import Account
from poque.v1.books_pb2_grpc import BooksServiceServicer
from poque.v1.league_pb2 import GetCrosstableRequest, GetCrosstableResponse
from poque.v1.seasons_pb2 import ListMemberResultsRequest, ListSeasonStandingsRequest
from poque.wire import exports
from poque.wire.exports import Sheet

MOST_ROWS, MOST_MEGABYTES = 100_000, 32
_KINDS = (
    "results",
    "results-json",
    "crosstable",
    "crosstable-json",
    "season-points",
    "season-places",
    "ledger",
    "record",
    "members",
    "balances",
)
_JSON_FILES = {"results-json": exports.results_data, "crosstable-json": exports.crosstable_data}
_SHEETS = {"results": exports.results_sheet, "crosstable": exports.crosstable_sheet}


class Books(BooksServiceServicer):
    def __init__(
        self, redis: Redis, tournaments: Tournaments, seasons: SeasonReading, ledgers: LedgerHandlers
    ) -> None:
        self._redis: Any = redis
        self._tournaments, self._seasons, self._ledgers = tournaments, seasons, ledgers
        self._members = Members(redis)

    async def ListBalances(self, request: api.ListBalancesRequest, context: Any) -> api.ListBalancesResponse:
        director()
        page, accounts, sums = page_of(request), await self._members.every(), await self._sums()
        return api.ListBalancesResponse(
            balances=[_balance(account, sums) for account in accounts[page.start : page.stop]],
            next_page_token=page.next_token(len(accounts)),
            house_balance=sums.get(HOUSE, 0),
            in_play=-sum(sums.values()),
        )

    async def ExportFile(self, request: api.ExportFileRequest, context: Any) -> api.ExportFileResponse:
        director()
        # A long file takes long enough to hold up the tournaments in play.
        if as_data := _JSON_FILES.get(request.kind):
            results = await self._results(request)
            text = await asyncio.to_thread(lambda: exports.json_file(as_data(results)))
            rows = len(results.entries)
        else:
            sheet = await self._sheet(request)
            text, rows = await asyncio.to_thread(exports.csv_file, sheet), len(sheet.rows)
        if len(text.encode()) > MOST_MEGABYTES << 20:
            raise _too_much()
        return api.ExportFileResponse(text=text, rows=rows)

    async def _sheet(self, request: api.ExportFileRequest) -> Sheet:
        match request.kind:
            case "results" | "crosstable":
                return await asyncio.to_thread(_SHEETS[request.kind], await self._results(request))
            case "season-points" | "season-places":
                return await self._grid(request)
            case "ledger":
                whose = HOUSE if request.id == HOUSE else (await self._members.one(request.id)).id
                asked = lobby.ListLedgerLinesRequest(account_id=whose)
                lines = await _items(self._ledgers.ListLedgerLines, asked, "lines")
                return await asyncio.to_thread(exports.ledger_sheet, lines)
            case "record":
                member = ListMemberResultsRequest(account_id=(await self._members.one(request.id)).id)
                results = await _items(self._seasons.ListMemberResults, member, "results")
                return await asyncio.to_thread(exports.record_sheet, results)
            case "members":
                accounts = [account for account in await self._members.every() if not account.retired]
                return await asyncio.to_thread(exports.members_sheet, accounts)
            case "balances":
                sums = await self._sums()
                return exports.balances_sheet([_balance(each, sums) for each in await self._members.every()])
        kind = request.kind[:40]
        raise invalid("BAD_REQUEST", f"No file is of the kind {kind!r}.{nearest(kind, _KINDS)}")

    async def _results(self, request: api.ExportFileRequest) -> exports.Results:
        tournament_id, is_crosstable = request.id, request.kind.startswith("crosstable")

        async def list_entries(asked: lobby.ListEntriesRequest, _: None) -> lobby.ListEntriesResponse:
            return await self._tournaments.ask(asked, lobby.ListEntriesResponse, director())

        asked = lobby.GetTournamentRequest(tournament_id=tournament_id)
        tournament = (await self._tournaments.ask(asked, lobby.GetTournamentResponse, director())).tournament
        entries = await _items(list_entries, lobby.ListEntriesRequest(tournament_id=tournament_id), "entries")
        # One that slips to another page as hands are played is listed once.
        entries = [*{entry.number: entry for entry in entries}.values()]
        ids, crosstable = {each.account_id for each in entries}, None
        if is_crosstable or tournament.settings.HasField("league"):
            league = GetCrosstableRequest(tournament_id=tournament_id, standings_only=not is_crosstable)
            crosstable = await self._tournaments.ask(league, GetCrosstableResponse, director())
            ids |= {each.account_id for each in crosstable.standings}
        return exports.Results(tournament, entries, await self._members.tags(ids), crosstable)

    async def _grid(self, request: api.ExportFileRequest) -> Sheet:
        pages: list[Any] = []
        # A night may finish between two pages, and the rows of the one do not fit the nights of the other.
        while not pages or any(page.nights != pages[0].nights for page in pages):
            asked = ListSeasonStandingsRequest(season_id=request.id)
            pages = await _pages(self._seasons.ListSeasonStandings, asked, "standings")
        rows = [row for page in pages for row in page.standings]
        for row in () if request.with_balances else rows:
            row.ClearField("balance")
        tags = await self._members.tags(row.account_id for row in rows)
        places = request.kind == "season-places"
        return await asyncio.to_thread(exports.season_sheet, pages[0].nights, rows, tags, places=places)

    async def _sums(self) -> dict[str, int]:
        return {id.decode(): int(points) for id, points in (await self._redis.hgetall(BALANCES)).items()}


def _balance(account: Account, sums: dict[str, int]) -> api.Balance:
    return api.Balance(account=account, balance=sum(sums.get(id, 0) for id in ids_of(account)))


async def _pages(handler: Callable[[Any, None], Awaitable[Any]], request: Any, field: str) -> list[Any]:
    request.page_size = MOST_SIZE
    pages, rows = [], 0
    while True:
        pages.append(page := await handler(request, None))
        if (rows := rows + len(getattr(page, field))) > MOST_ROWS:
            raise _too_much()
        if not page.next_page_token:
            return pages
        request.page_token = page.next_page_token


async def _items(handler: Callable[[Any, None], Awaitable[Any]], request: Any, field: str) -> list[Any]:
    return [item for page in await _pages(handler, request, field) for item in getattr(page, field)]


def _too_much() -> Refusal:
    message = f"A file may have {MOST_ROWS:,} rows and {MOST_MEGABYTES} MB. The command line has no limit."
    return invalid("TOO_MUCH_WORK", message)
