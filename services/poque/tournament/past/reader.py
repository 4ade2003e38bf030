"""A tournament that has moved. Its machine is rebuilt from the archive, and so answers as it did."""

import asyncio

from poque.errors import Code, Refusal
from poque.runtime.journal.answers import Answer
from poque.runtime.journal.journaled_machine import JournaledMachine
from poque.runtime.process.clock import now_ms
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.past.archive import Archive

# So that a long list of entries is rebuilt once for all its pages.
_KEPT_S = 5


class PastAnswer(Answer):
    """One that came from the archive."""


class PastTournaments:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._kept: dict[str, asyncio.Task[JournaledMachine[TournamentMachine]]] = {}

    async def answer(self, tournament_id: str, command: bytes) -> Answer:
        """Raises the command's refusal. A tournament that is over refuses whatever would change it."""
        if (loading := self._kept.get(tournament_id)) is None:
            loading = self._kept[tournament_id] = asyncio.create_task(self._load(tournament_id))
            loading.add_done_callback(lambda task: self._forget_soon(tournament_id, task))
        journaled = await asyncio.shield(loading)
        step = journaled.machine.apply(command, now_ms())
        assert not step.changed, "a change to an archived tournament would be lost"
        return PastAnswer(0, step.reply or b"", journaled.version)

    async def _load(self, tournament_id: str) -> JournaledMachine[TournamentMachine]:
        if not (journal := await self._archive.journal(tournament_id)):
            message = "That tournament moved to the archive, which has lost it. Tell the operator."
            raise Refusal(Code.INTERNAL, "UNREADABLE_DATA", message)
        # A large field takes long enough to hold up the tournaments in play.
        return await asyncio.to_thread(JournaledMachine, tournament_id, journal, TournamentMachine)

    def _forget_soon(self, tournament_id: str, loading: asyncio.Task[object]) -> None:
        if loading.cancelled() or loading.exception():
            del self._kept[tournament_id]
        else:
            asyncio.get_running_loop().call_later(_KEPT_S, self._kept.pop, tournament_id)
