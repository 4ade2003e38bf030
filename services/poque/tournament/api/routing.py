"""Takes a request to the replica that holds its tournament, or else to the archive."""

import secrets
from base64 import b32encode
from hashlib import sha256
from typing import Any, TypeVar

from google.protobuf.message import Message

from poque.errors import Refusal
from poque.internal.v1.tournament_pb2 import Occurrence, TournamentCommand
from poque.runtime.journal.answers import Answer
from poque.runtime.journal.router import Router
from poque.runtime.process import chance
from poque.runtime.redis.members import Members
from poque.runtime.rpc.ids import checked_tournament_id, with_request_id
from poque.tournament.api.listed_members import note_changed_members
from poque.tournament.commands.dispatch import MOVED
from poque.tournament.past.reader import PastTournaments
from poque.v1.account_pb2 import Account
from poque.v1.director_pb2 import CreateTournamentRequest, CreateTournamentResponse

R = TypeVar("R", bound=Message)

# The field of the command that carries each kind of request.
_FIELDS = {
    field.message_type.full_name: field.name
    for field in TournamentCommand.DESCRIPTOR.oneofs_by_name["kind"].fields
    if field.message_type
}


def derived_id(caller: Account, request_id: str) -> str:
    """The id of what a request creates. A repeat of the request comes to the same one."""
    digest = sha256(f"{caller.id}/{request_id or secrets.token_hex()}".encode()).digest()
    return b32encode(digest)[:10].decode().lower()


class Tournaments:
    def __init__(self, router: Router, past: PastTournaments, members: Members) -> None:
        self._router, self._past, self.members = router, past, members

    async def create(
        self,
        tournament_id: str,
        request: CreateTournamentRequest,
        caller: Account,
        occurrence: Occurrence | None = None,
        *,
        challenge: bool = False,
    ) -> CreateTournamentResponse:
        """If the tournament exists, this changes nothing and returns it. A challenge starts at once."""
        command = _command(request, caller, occurrence)
        command.seed, command.challenge = chance.secret("seats").hex(), challenge
        answer = await self.call(tournament_id, command)
        return CreateTournamentResponse.FromString(answer.reply)

    async def ask(
        self, request: Any, response: type[R], caller: Account, occurrence: Occurrence | None = None
    ) -> R:
        return response.FromString((await self.answer(request, caller, occurrence)).reply)

    async def answer(self, request: Any, caller: Account, occurrence: Occurrence | None = None) -> Answer:
        return await self.call(request.tournament_id, _command(request, caller, occurrence))

    async def call(self, tournament_id: str, command: TournamentCommand) -> Answer:
        await note_changed_members(command, self.members)

        encoded = command.SerializeToString()
        try:
            return await self._router.call(checked_tournament_id(tournament_id), encoded)
        except Refusal as refusal:
            if refusal.reason != MOVED:
                raise
        return await self._past.answer(tournament_id, encoded)


def _command(request: Any, caller: Account, occurrence: Occurrence | None) -> TournamentCommand:
    command = TournamentCommand(caller=caller, occurrence=occurrence)
    carried = getattr(command, _FIELDS[request.DESCRIPTOR.full_name])
    carried.CopyFrom(request)
    with_request_id(carried)
    return command
