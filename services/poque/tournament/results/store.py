"""The one list of results: what is added to it, and folds of it."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.results_pb2 import Result
from poque.internal.v1.tournament_pb2 import Outcome
from poque.runtime.redis.keys import ACCOUNT_CHANGES_KEY
from poque.runtime.redis.members import Members
from poque.runtime.redis.writes import Write
from poque.runtime.rpc.peers import PATIENCE_S
from poque.tournament.past.lists import Lists
from poque.tournament.results import keys
from poque.tournament.results.catalogue import Catalogue, Scope
from poque.tournament.results.lines import History, account_ids, history_of, result_of, standing
from poque.tournament.results.upgrade import Upgrade
from poque.v1.season_pb2 import Series

Folded = TypeVar("Folded")

# Folds stay in memory only so long, so that none outlasts an erasure.
_KEPT_S = 300
_FOLDS_KEPT = 16


class Version(NamedTuple):
    """All that a fold depends on: how many lines there are, and how many changes of accounts."""

    lines: int
    changes: int


def writes_for(outcome: Outcome) -> list[Write]:
    tournament = outcome.tournament
    if not (outcome.results or outcome.revision):
        return []
    writes: list[Write] = [("RPUSH", keys.RESULTS, result_of(outcome).SerializeToString())]
    if tournament.series_id and not outcome.revision:
        writes.append(("HINCRBY", keys.SERIES_FINISHED, tournament.series_id, 1))
    if tournament.series_id and tournament.voided:
        writes.append(("SADD", keys.series_voided(tournament.series_id), tournament.id))
    return writes


class Results:
    def __init__(self, redis: Redis, lists: Lists, upgrade: Upgrade) -> None:
        self._redis: Any = redis
        self._lists, self._upgrade, self._members = lists, upgrade, Members(redis)
        self._catalogue = Catalogue()
        # So that a long table is counted once for all its pages.
        self._folds: dict[tuple[Hashable, Version], Any] = {}
        self._forgetting: asyncio.TimerHandle | None = None

    async def upgraded(self) -> None:
        await self._upgrade.finish()

    async def version(self) -> Version:
        """Waits for an upgrade to end, and refuses if that is long."""
        try:
            async with asyncio.timeout(PATIENCE_S):
                await self.upgraded()
        except TimeoutError:
            message = "Results are being worked out afresh after an upgrade. Try again shortly."
            raise Refusal(Code.UNAVAILABLE, "UNAVAILABLE", message) from None
        (lines,) = await self._lists.lengths([keys.RESULTS])
        return Version(lines, await self._redis.llen(ACCOUNT_CHANGES_KEY))

    async def lines(self, start: int, stop: int) -> list[Result]:
        stored = (await self._lists.read(keys.RESULTS, start, stop)).lines
        return await asyncio.to_thread(list, map(Result.FromString, stored))

    async def as_now(self, results: Sequence[Result], also_of: Iterable[str] = ()) -> History:
        ids = await asyncio.to_thread(account_ids, results)
        return await asyncio.to_thread(history_of, results, await self._members.current(ids.union(also_of)))

    async def fold(
        self,
        name: Hashable,
        fold: Callable[[History], Folded],
        *,
        within: Scope | None = None,
        only: Callable[[Result], bool] = lambda result: True,
        added: Sequence[Result] = (),
        also_of: Iterable[str] = (),
    ) -> Folded:
        """`name` stands for all the other arguments. `also_of` are more accounts for the history.

        Only the lines `within` the scope are read, so it must take in all that pass `only`.
        """
        key = name, await self.version()
        folded: Folded | None = self._folds.get(key)
        if folded is None:
            results = [*filter(only, [*added, *await self._standing(key[1].lines, within)])]
            # A large field takes long enough to hold up the tournaments in play.
            folded = self._folds[key] = await asyncio.to_thread(fold, await self.as_now(results, also_of))
            if len(self._folds) > _FOLDS_KEPT:
                del self._folds[next(iter(self._folds))]
        return folded

    async def counted_in(self, many: list[Series]) -> list[Series]:
        """Fills in how many occurrences of each count, without the archive."""
        await self._upgrade.begin()
        pipeline = self._redis.pipeline(transaction=True)
        for series in many:
            pipeline.hget(keys.SERIES_FINISHED, series.id).scard(keys.series_voided(series.id))
        counts = await pipeline.execute()
        for series, finished, voided in zip(many, counts[::2], counts[1::2], strict=True):
            series.finished_tournaments = int(finished or 0) - voided
        return many

    async def _standing(self, stop: int, scope: Scope | None) -> list[Result]:
        self._forget_later()
        if scope is None:
            return await asyncio.to_thread(standing, await self.lines(0, stop))
        catalogue = self._catalogue
        catalogue.extend(await self._lines_at(range(catalogue.length, stop)), stop)
        return standing((await self._lines_at(catalogue.positions(scope))).values())

    async def _lines_at(self, positions: Sequence[int]) -> dict[int, Result]:
        if not (stored := await self._lists.at(keys.RESULTS, positions)):
            return {}
        return await asyncio.to_thread(lambda: {at: Result.FromString(line) for at, line in stored.items()})

    def _forget_later(self) -> None:
        if not self._forgetting:
            self._forgetting = asyncio.get_running_loop().call_later(_KEPT_S, self._forget)

    def _forget(self) -> None:
        self._folds, self._forgetting = {}, None
        # A backup may have given the archive its lost lines again.
        if self._catalogue.has_gaps:
            self._catalogue = Catalogue()
