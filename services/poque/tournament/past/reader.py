"""A tournament that has moved. Its machine is rebuilt from the archive, and so answers as it did."""

import asyncio
from typing import Any, NamedTuple

from redis.asyncio import Redis

from poque.errors import Code, Refusal
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.internal.v1.writer_pb2 import Journal
from poque.rules import versions
from poque.runtime.journal.answers import Answer
from poque.runtime.journal.journaled_machine import JournaledMachine
from poque.runtime.journal.router import Router
from poque.runtime.journal.store import journal_key
from poque.runtime.process.clock import now_ms
from poque.tournament.commands.dispatch import MOVED, TournamentMachine
from poque.tournament.past.archive import Archive

# So that a long list of entries is rebuilt once for all its pages.
_KEPT_S = 5
# A try fails only if another change came, and moved again, while this one was on its way.
_TRIES = 3
_LATEST_RULES = TournamentCommand(rules_version=versions.LATEST).SerializeToString()


class PastAnswer(Answer):
    """One that came from the archive."""


class Lost(Refusal):
    def __init__(self) -> None:
        message = "That tournament moved to the archive, which has lost it. Tell the operator."
        super().__init__(Code.INTERNAL, "UNREADABLE_DATA", message)


class _Copy(NamedTuple):
    journal: bytes
    journaled: JournaledMachine[TournamentMachine]


class PastTournaments:
    def __init__(self, redis: Redis, router: Router, archive: Archive) -> None:
        self._redis: Any = redis
        self._router, self._archive = router, archive
        # By id and the version of its mark, so that a change made through any replica shows at once.
        self._kept: dict[tuple[str, int], asyncio.Task[_Copy]] = {}

    async def answer(self, tournament_id: str, command: bytes) -> Answer:
        """Raises the command's refusal. One that changes the tournament takes it back to its writer."""
        for _ in range(_TRIES):
            journal, journaled = await self._copy(tournament_id)
            step = journaled.machine.apply(command + _LATEST_RULES, now_ms())
            if not step.changed:
                return PastAnswer(0, step.reply or b"", journaled.version)
            # Others read this copy, and the change is not committed yet.
            journaled.rebuild()
            try:
                archived = TournamentCommand(archived=journal).SerializeToString()
                return await self._router.call(tournament_id, command + archived)
            except Refusal as refusal:
                if refusal.reason != MOVED:
                    raise
        message = "The archive has that tournament only as it was before a correction. Tell the operator."
        raise Refusal(Code.INTERNAL, "UNREADABLE_DATA", message)

    async def _copy(self, tournament_id: str) -> _Copy:
        mark = await self._redis.get(journal_key("tournament", tournament_id))
        key = tournament_id, Journal.FromString(mark or b"").version
        if (loading := self._kept.get(key)) is None:
            loading = self._kept[key] = asyncio.create_task(self._load(tournament_id))
            loading.add_done_callback(lambda task: self._forget_soon(key, task))
        return await asyncio.shield(loading)

    async def _load(self, tournament_id: str) -> _Copy:
        if not (journal := await self._archive.journal(tournament_id)):
            raise Lost
        # A large field takes long enough to hold up the tournaments in play.
        return _Copy(
            journal, await asyncio.to_thread(JournaledMachine, tournament_id, journal, TournamentMachine)
        )

    def _forget_soon(self, key: tuple[str, int], loading: asyncio.Task[object]) -> None:
        if loading.cancelled() or loading.exception():
            del self._kept[key]
        else:
            asyncio.get_running_loop().call_later(_KEPT_S, self._kept.pop, key)
