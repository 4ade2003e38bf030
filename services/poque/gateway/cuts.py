"""Players' cuts as commands for their tables."""

import contextlib
from collections.abc import Iterable

from poque.errors import Refusal
from poque.gateway import limits
from poque.internal.v1.table_pb2 import PlayerCut, TableCommand
from poque.runtime.journal.answers import Answer
from poque.runtime.journal.router import Router
from poque.v1.play_pb2 import CutPackRequest


def cut_command(account_id: str, request: CutPackRequest) -> bytes:
    cut = PlayerCut(account_id=account_id, commitment=request.commitment[:100], text=request.text[:100])
    return TableCommand(cut=cut).SerializeToString()


class StreamCuts:
    """Those that come on one stream. They get no answer, so any that is over a limit is dropped."""

    def __init__(self, tables: Router, idle: limits.RateLimit, tournament_id: str, account_id: str) -> None:
        self._tables, self._idle = tables, idle
        self._tournament_id, self._account_id = tournament_id, account_id
        self._unanswered: set[int] = set()

    def take(self, requests: Iterable[CutPackRequest]) -> None:
        with contextlib.suppress(Refusal):
            for request in requests:
                if len(self._unanswered) >= limits.UNANSWERED_CUTS:
                    return
                self._idle.charge(self._account_id)
                if request.table > 0:
                    key, command = (
                        f"{self._tournament_id}/{request.table}",
                        cut_command(self._account_id, request),
                    )
                    self._unanswered.add(self._tables.send(key, command, self._answered))

    def give_up(self) -> None:
        for call_id in self._unanswered:
            self._tables.give_up(call_id)

    def _answered(self, answer: Answer) -> None:
        self._unanswered.remove(answer.call_id)
        if answer.error is None and not answer.reply:
            self._idle.refund(self._account_id)
