"""Goes through everything, again and again until it finds nothing. So a kill only makes it begin afresh.

The order follows a name's way: from a series to its tournaments, and from those to tables, feeds and results.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Protocol

from poque.errors import Refusal
from poque.internal.v1.erasure_pb2 import Cast, Erased, Erasure, Forget, Forgotten
from poque.internal.v1.results_pb2 import Result
from poque.internal.v1.season_pb2 import SeriesCommand
from poque.internal.v1.table_pb2 import TableCommand
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.cluster.leases import holder_of, shard_of
from poque.runtime.journal.router import Router
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.erasures import Erasures, Stage
from poque.tournament import keys
from poque.tournament.api.routing import Tournaments
from poque.tournament.erasure.feeds import erase_feed
from poque.tournament.past.lists import Lists
from poque.tournament.past.reader import Lost
from poque.tournament.results.keys import RESULTS
from poque.tournament.results.store import Results
from poque.tournament.series import keys as series_keys
from poque.tournament.series.routing import ask_series
from poque.v1.season_pb2 import LedgerLine
from poque.v1.tournament_pb2 import RecordLine
from poque.wire.eraser import Eraser

_PAUSE_S = 1
_RETRY_S = 5
_LOOK_EVERY_S = 0.25
_PROBLEM = "ERASURE_STALLED"


class Store(Protocol):
    """Any other part of the service that keeps names or typed texts."""

    async def erase(self, eraser: Eraser) -> None: ...


class Sweep:
    def __init__(
        self,
        service: Service,
        router: Router,
        tournaments: Tournaments,
        lists: Lists,
        results: Results,
        others: Sequence[Store],
    ) -> None:
        self._redis: Any = service.redis
        self._directory, self._problems = service.directory, service.problems
        self._erasures = Erasures(service.redis)
        self._router, self._tournaments, self._lists = router, tournaments, lists
        self._results, self._others = results, others
        self._tables = Router(service, "table")

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE_S)
            try:
                for erasure in await self._erasures.at(Stage.TOURNAMENTS) if self._is_ours() else ():
                    await self.erase(erasure)
                    await self._erasures.finish(Stage.TOURNAMENTS, erasure.account_id)
                self._problems.set(_PROBLEM, None)
            except STORAGE_ERRORS:
                pass
            except Refusal as refusal:
                self._problems.set(_PROBLEM, f"An erasure cannot go on for now ({refusal.reason}).")
                await asyncio.sleep(_RETRY_S)
            except Exception:
                # Data that cannot be read must not stop play.
                log.exception("an erasure failed")
                self._problems.set(_PROBLEM, "An erasure met data that it cannot read. The log says which.")
                await asyncio.sleep(_RETRY_S)

    async def erase(self, erasure: Erasure) -> None:
        # Tournaments whose tables are known to hold nothing.
        cleared: set[str] = set()
        while await self._go_through(erasure, cleared):
            pass

    async def _go_through(self, erasure: Erasure, cleared: set[str]) -> bool:
        """Whether it found anything."""
        eraser, found = Eraser(erasure), False
        for series_id in await self._ids_in(series_keys.SERIES_CREATED):
            await ask_series(self._router, series_id, SeriesCommand(erase=erasure))

        erasers, leaving = {}, []
        for tournament_id in await self._ids_in(keys.CREATED) + await self._ids_in(keys.CHALLENGES):
            erased = await self._erase_tournament(tournament_id, erasure)
            if erased.found or tournament_id not in cleared:
                for number, wanted in erased.tables.items():
                    await _until(partial(self._has_forgotten, f"{tournament_id}/{number}", wanted))
                cleared.add(tournament_id)
            own = erasers[tournament_id] = eraser if erased.cast == Cast() else Eraser(erasure, erased.cast)
            found |= erased.found
            found |= await erase_feed(self._redis, tournament_id, own)
            found |= await self._lists.rewrite(keys.record(tournament_id), partial(own.encoded, RecordLine))
            if erased.over:
                leaving.append(tournament_id)

        def eraser_for(tournament_id: str) -> Eraser:
            return erasers.get(tournament_id, eraser)

        in_any_ledger = partial(_erased_line, LedgerLine, eraser_for)
        in_their_own = partial(Eraser(erasure, Cast(present=True)).encoded, LedgerLine)
        for account_id in map(bytes.decode, await self._redis.hkeys(keys.BALANCES)):
            change = in_their_own if account_id == erasure.account_id else in_any_ledger
            found |= await self._lists.rewrite(keys.ledger(account_id), change)
        found |= await self._erase_results(eraser_for)
        for store in self._others:
            await store.erase(eraser)
        # Until one that was brought back has moved again, the archive has it as it was.
        await _until(partial(self._have_moved, leaving))
        return found

    async def _erase_tournament(self, tournament_id: str, erasure: Erasure) -> Erased:
        try:
            answer = await self._tournaments.call(tournament_id, TournamentCommand(erase=erasure))
        except Lost:
            return Erased()
        return Erased.FromString(answer.reply)

    async def _erase_results(self, eraser_for: Callable[[str], Eraser]) -> bool:
        """They hold only their tournaments' names. Format 1's held players' too, which the upgrade drops."""
        await self._results.upgraded()
        await _until(self._are_counted)
        return await self._lists.rewrite(RESULTS, partial(_erased_line, Result, eraser_for))

    async def _has_forgotten(self, table: str, wanted: Forget) -> bool:
        answer = await self._tables.call(table, TableCommand(forget=wanted).SerializeToString())
        return Forgotten.FromString(answer.reply).done

    async def _are_counted(self) -> bool:
        """Only a stream that is empty has let go of the bytes of what was deleted from it."""
        return not await self._redis.xlen(keys.OUTCOMES)

    async def _have_moved(self, ids: list[str]) -> bool:
        return not (ids and any(await self._redis.hmget(keys.SUMMARIES, ids)))

    async def _ids_in(self, key: str) -> list[str]:
        return [each.decode() for each in await self._redis.zrange(key, 0, -1)]

    def _is_ours(self) -> bool:
        """Only to spare work. Two who erase at once do no harm."""
        lease = self._directory.leases["tournament"].get(b"%d" % shard_of("erasure"), b"-")
        return holder_of(lease) == self._directory.replica


def _erased_line(kind: type[LedgerLine | Result], eraser_for: Callable[[str], Eraser], line: bytes) -> bytes:
    return eraser_for(kind.FromString(line).tournament_id).encoded(kind, line)


async def _until(holds: Callable[[], Awaitable[bool]]) -> None:
    while not await holds():
        await asyncio.sleep(_LOOK_EVERY_S)
