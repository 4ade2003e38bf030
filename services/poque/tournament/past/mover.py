"""Moves this replica's tournaments to the archive once they are over.

Each part is synced there before Redis drops it. The lobby's summary goes last, in the tournament's own fenced
commit, so a move that was cut short at any point is found and made again. So is one that a change overtook.
"""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from poque.errors import Code, Refusal
from poque.internal.v1.past_pb2 import Ending, PutTournamentRequest
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.runtime.cluster.leases import holder_of, shard_of
from poque.runtime.journal.journaled_machine import JournaledMachine
from poque.runtime.journal.router import Router
from poque.runtime.journal.store import journal_key
from poque.runtime.process.clock import now_ms
from poque.runtime.process.credentials import HOUSE
from poque.runtime.process.service import Service
from poque.runtime.process.telemetry import log
from poque.runtime.redis.connection import STORAGE_ERRORS
from poque.runtime.redis.feed import BATCHES_FIELD, MOVED_AFTER_MS, WINDOW_MS, entry_number, feed_key
from poque.tournament import keys
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.machine.ledger import house_has_to_settle
from poque.tournament.past.archive import Archive, ArchiveUnavailable
from poque.tournament.past.lists import Lists
from poque.tournament.results.keys import RESULTS
from poque.v1.tournament_pb2 import Tournament

_PAUSE_S = 2
# Rebuilding one that cannot be read is no quicker the second time.
_UNREADABLE_MS = 600_000
_PROBLEM = "TOURNAMENTS_UNARCHIVED"
_TIME_UP = TournamentCommand(time_up=True).SerializeToString()


class Mover:
    def __init__(self, service: Service, router: Router, archive: Archive, lists: Lists) -> None:
        self._redis: Any = service.redis
        self._directory, self._problems = service.directory, service.problems
        self._router, self._archive, self._lists = router, archive, lists
        # When to try each again.
        self._unreadable: dict[str, int] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE_S)
            try:
                if self._directory.alive("archive"):
                    async for tournament_id in self._due():
                        await self.move(tournament_id)
                self._problems.set(_PROBLEM, None)
            except ArchiveUnavailable as error:
                self._problems.set(_PROBLEM, _complaint(error.cause))
            except (Refusal, *STORAGE_ERRORS) as error:
                log.warning("tournaments wait in redis", cause=type(error).__name__)

    async def move(self, tournament_id: str) -> None:
        pipeline = self._redis.pipeline(transaction=True)
        pipeline.hget(keys.SUMMARIES, tournament_id).get(journal_key("tournament", tournament_id))
        summary, stored, entries = await pipeline.xrange(feed_key(tournament_id)).execute()
        if summary is None:
            return
        try:
            journaled = await asyncio.to_thread(_compacted, tournament_id, stored or b"")
        except Exception:
            log.exception("a tournament cannot be read, and stays in redis", tournament=tournament_id)
            self._unreadable[tournament_id] = now_ms() + _UNREADABLE_MS
            return
        t = journaled.machine.tournament
        # Its tables may have yet to close, or a satellite's seats to be given.
        if t is None or t.ended_ms is None or not journaled.machine.dormant:
            return
        if house_has_to_settle(t):
            # Any step of its clock writes the house's lines, and it moves on the next round.
            await self._router.call(tournament_id, _TIME_UP)
            return

        ending = Ending(
            end=entry_number(entries[-1][0]) + 1 if entries else 0,
            entries=[fields[BATCHES_FIELD.encode()] for _, fields in entries],
        )
        await self._archive.put_tournament(
            PutTournamentRequest(
                tournament_id=tournament_id,
                end_ms=t.ended_ms,
                summary=summary,
                journal=journaled.take_unsaved()[1],
                ending=ending,
                ending_lapses_ms=t.ended_ms + WINDOW_MS,
            )
        )
        ledgers = map(keys.ledger, [*t.by_account, HOUSE])
        await self._lists.move([keys.record(tournament_id), RESULTS, *ledgers])
        moved = TournamentCommand(moved=True, edition=journaled.machine.edition)
        await self._router.call(tournament_id, moved.SerializeToString())

    async def _due(self) -> AsyncIterator[str]:
        async for name, summary in self._redis.hscan_iter(keys.SUMMARIES, count=100):
            tournament_id, now = name.decode(), now_ms()
            if self._is_ours(tournament_id) and self._unreadable.get(tournament_id, 0) <= now:
                listed = Tournament.FromString(summary)
                if listed.HasField("end_time") and now - listed.end_time.ToMilliseconds() >= MOVED_AFTER_MS:
                    yield tournament_id

    def _is_ours(self, tournament_id: str) -> bool:
        """Only to share out the work. Two who move one tournament at once do no harm."""
        lease = self._directory.leases["tournament"].get(b"%d" % shard_of(tournament_id), b"-")
        return holder_of(lease) == self._directory.replica


def _compacted(tournament_id: str, stored: bytes) -> JournaledMachine[TournamentMachine]:
    """In today's format, whichever it was stored in."""
    journaled = JournaledMachine(tournament_id, stored, TournamentMachine)
    journaled.compact()
    return journaled


def _complaint(cause: Refusal | None) -> str | None:
    """An archive that is down or unwell is named for that."""
    if cause is None or cause.code is Code.UNAVAILABLE:
        return None
    return (
        f"The archive refuses tournaments that are over ({cause.reason}), so Redis keeps them."
        " Run `poque credentials` again, give the archive its new file, and restart it."
    )
