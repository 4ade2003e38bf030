"""HistoryService. The work on hands is done in one thread, so that the drain and the heartbeat go on."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

from poque.archive.database import Choice, Database
from poque.archive.drain import Drain
from poque.archive.export import Export, History, Reader
from poque.archive.indexed_lists import IndexedLists
from poque.archive.pages import Listing, Page
from poque.archive.records import events_of, players_of, summary_of
from poque.errors import BadInput, Code, Refusal
from poque.fairness.proof import Unproved
from poque.fairness.verify import verify_hand
from poque.internal.v1.dealer_pb2 import ProveResponse
from poque.runtime.process.service import Service
from poque.runtime.redis.members import Members
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.rights import require_director
from poque.v1 import history_pb2 as api
from poque.v1 import history_pb2_grpc
from poque.v1.account_pb2 import Account
from poque.v1.lobby_pb2 import GetTournamentRequest, GetTournamentResponse
from poque.wire.states import OVER

MOST_PAGE_BYTES = 2 << 20
MOST_CALLS = 64

Result = TypeVar("Result")


class Histories(history_pb2_grpc.HistoryServiceServicer):
    def __init__(self, service: Service, drain: Drain, database: Database, lists: IndexedLists) -> None:
        self._peers, self._members = service.peers, Members(service.redis)
        self._drain, self._database, self._lists = drain, database, lists
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="export")
        self._calls = 0

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    async def ListHands(self, request: api.ListHandsRequest, context: object) -> api.ListHandsResponse:
        listing = Listing(_choice(request.tournament_id, request.filter), request.newest_first)
        async with self._serving(request.tournament_id, api.VIEWPOINT_SPECTATOR):
            if request.biggest_first:
                return await self._biggest(request, listing.choice)
            page = await self._page(listing, request.page_size, request.page_token)
            return api.ListHandsResponse(
                hands=await self._work(lambda: list(map(summary_of, page.records))),
                next_page_token=page.token_after(len(page.records)),
                total_size=page.total,
            )

    async def ListMyHands(self, request: api.ListMyHandsRequest, context: object) -> api.ListMyHandsResponse:
        async with self._serving_member(request.tournament_id):
            return await self._lists.hands(caller(), request)

    async def ListMyFaults(
        self, request: api.ListMyFaultsRequest, context: object
    ) -> api.ListMyFaultsResponse:
        async with self._serving_member(request.tournament_id):
            return await self._lists.faults(caller(), request)

    async def ListMyTournaments(
        self, request: api.ListMyTournamentsRequest, context: object
    ) -> api.ListMyTournamentsResponse:
        async with self._serving_member():
            return await self._lists.tournaments(caller(), request)

    async def GetHand(self, request: api.GetHandRequest, context: object) -> api.GetHandResponse:
        if request.table < 1 or request.hand < 1:
            raise BadInput("Name the `table` and the `hand`. Both count from 1.")
        async with self._serving(request.tournament_id, request.viewpoint) as reader:
            page = await self._page(Listing(Choice(request.tournament_id, request.table, request.hand)), 1)
            if not page.records:
                message = f"Table {request.table} has not finished a hand {request.hand}."
                raise Refusal(Code.NOT_FOUND, "HAND_NOT_FOUND", message)
            (record,), (history,) = page.records, await self._histories(page, reader)
            problem = await self._work(lambda: _problem(history))
            return api.GetHandResponse(
                hand=summary_of(record),
                events=await self._work(lambda: events_of(record, reader.viewer(record))),
                phhs=history.text,
                verified=not problem,
                problem=problem,
                viewpoint=reader.viewpoint,
            )

    async def ExportHands(self, request: api.ExportHandsRequest, context: object) -> api.ExportHandsResponse:
        listing = Listing(_choice(request.tournament_id, request.filter), viewpoint=request.viewpoint)
        if request.with_accounts:
            require_director(caller(), "Only a director's export has accounts and tags.")
        async with self._serving(request.tournament_id, request.viewpoint) as reader:
            page = await self._page(listing, request.page_size, request.page_token)
            ids = (who.account_id for record in page.records for who in players_of(record))
            tags = await self._members.tags(ids) if request.with_accounts else None
            histories = await self._histories(page, reader, tags)
            return api.ExportHandsResponse(
                phhs="".join(history.text for history in histories),
                hands=len(histories),
                next_page_token=page.token_after(len(histories)),
                total_size=page.total,
                viewpoint=reader.viewpoint,
            )

    @asynccontextmanager
    async def _serving(self, tournament_id: str, viewpoint: api.Viewpoint.ValueType) -> AsyncIterator[Reader]:
        with self._admitted():
            reader = grant(viewpoint, caller(), await self._lobby(tournament_id))
            # After the question, so that a tournament that is over has all its hands here.
            await self._drain.catch_up()
            with self._drain.keeper.using():
                yield reader

    @asynccontextmanager
    async def _serving_member(self, tournament_id: str = "") -> AsyncIterator[None]:
        with self._admitted():
            if tournament_id:
                await self._lobby(tournament_id)
            await self._drain.catch_up()
            with self._drain.keeper.using():
                yield

    @contextmanager
    def _admitted(self) -> Iterator[None]:
        if self._calls >= MOST_CALLS:
            message = "Too many calls are waiting for histories. Try again shortly."
            raise Refusal(Code.RESOURCE_EXHAUSTED, "ARCHIVE_BUSY", message)
        self._calls += 1
        try:
            yield
        except sqlite3.OperationalError as error:
            message = f"The archive cannot use its disk ({error}). Tell its operator."
            raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message) from None
        finally:
            self._calls -= 1

    async def _lobby(self, tournament_id: str) -> GetTournamentResponse:
        request = GetTournamentRequest(tournament_id=tournament_id)
        answer = await self._peers.call(
            "tournament", "/poque.v1.LobbyService/GetTournament", request, caller()
        )
        return GetTournamentResponse.FromString(answer)

    async def _page(self, listing: Listing, size: int, token: str = "") -> Page:
        return await self._work(lambda: Page(self._database, listing, size, token))

    async def _biggest(self, request: api.ListHandsRequest, choice: Choice) -> api.ListHandsResponse:
        if not choice.table or choice.hand or choice.entry:
            raise BadInput(
                "Hands are listed by pot for one table: filter by its number, and by nothing else."
            )
        response = await self._lists.biggest(request)
        response.total_size = (await self._work(lambda: self._database.span(choice))).total
        return response

    async def _histories(
        self, page: Page, reader: Reader, tags: dict[str, str] | None = None
    ) -> list[History]:
        if not page.records:
            return []
        export = await self._work(lambda: Export(page.records, reader, tags))
        answer = await self._peers.call("dealer", "/poque.internal.v1.DealerService/Prove", export.request)
        return await self._work(lambda: _pageful(export.histories(ProveResponse.FromString(answer))))

    async def _work(self, job: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, job)


def grant(viewpoint: api.Viewpoint.ValueType, account: Account, lobby: GetTournamentResponse) -> Reader:
    """`lobby` is the tournament as that account is shown it."""
    if viewpoint not in api.Viewpoint.values():
        raise BadInput(f"There is no viewpoint {viewpoint}.")
    entry = lobby.entry.number
    viewpoint = viewpoint or (api.VIEWPOINT_PLAYER if entry else api.VIEWPOINT_SPECTATOR)
    if viewpoint == api.VIEWPOINT_PLAYER and not entry:
        message = "You have no entry in this tournament. Ask for a spectator's view."
        raise Refusal(Code.FAILED_PRECONDITION, "NOT_REGISTERED", message)
    if viewpoint == api.VIEWPOINT_ORGANISER:
        require_director(account, "Only a director may see every card. Ask for your own view.")
        if lobby.tournament.state not in OVER:
            message = "Hidden cards stay hidden until the tournament is over. Ask for a spectator's view."
            raise Refusal(Code.FAILED_PRECONDITION, "TOURNAMENT_NOT_OVER", message)
    return Reader(lobby.tournament.settings.name, viewpoint, entry)


def _choice(tournament_id: str, wanted: api.HandFilter) -> Choice:
    if min(wanted.table, wanted.hand, wanted.entry) < 0:
        raise BadInput("A filter's table, hand and entry cannot be negative.")
    return Choice(tournament_id, wanted.table, wanted.hand, wanted.entry)


def _pageful(histories: Iterable[History]) -> list[History]:
    page, size = [], 0
    for history in histories:
        page.append(history)
        if (size := size + len(history.text.encode())) >= MOST_PAGE_BYTES:
            break
    return page


def _problem(history: History) -> str:
    try:
        verify_hand(history.table)
    except Unproved as error:
        return str(error)
    return ""
