"""The public services that live in other processes. The gateway passes their calls on, and says who calls."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import grpc
from google.protobuf import message_factory
from google.protobuf.message import Message

from poque.gateway.accounts.store import Accounts
from poque.gateway.visitors import is_visitor
from poque.gateway.visitors.view import answer_for_visitor
from poque.runtime.process.service import Service
from poque.runtime.rpc.guard import caller
from poque.runtime.rpc.ids import with_request_id
from poque.runtime.rpc.rights import require_active
from poque.v1 import (
    books_pb2,
    challenge_pb2,
    check_pb2,
    correction_pb2,
    director_pb2,
    evaluator_pb2,
    fair_play_pb2,
    formats_pb2,
    history_pb2,
    league_pb2,
    live_director_pb2,
    lobby_pb2,
    notices_pb2,
    seasons_pb2,
)
from poque.v1.account_pb2 import Account
from poque.v1.settings_pb2 import Member

FORWARDED: dict[Any, str] = {
    books_pb2.DESCRIPTOR.services_by_name["BooksService"]: "tournament",
    challenge_pb2.DESCRIPTOR.services_by_name["ChallengeService"]: "tournament",
    check_pb2.DESCRIPTOR.services_by_name["CheckService"]: "tournament",
    lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"]: "tournament",
    director_pb2.DESCRIPTOR.services_by_name["DirectorService"]: "tournament",
    formats_pb2.DESCRIPTOR.services_by_name["FormatService"]: "tournament",
    league_pb2.DESCRIPTOR.services_by_name["LeagueService"]: "tournament",
    live_director_pb2.DESCRIPTOR.services_by_name["LiveDirectorService"]: "tournament",
    notices_pb2.DESCRIPTOR.services_by_name["NoticeService"]: "tournament",
    seasons_pb2.DESCRIPTOR.services_by_name["SeasonService"]: "tournament",
    correction_pb2.DESCRIPTOR.services_by_name["CorrectionService"]: "tournament",
    evaluator_pb2.DESCRIPTOR.services_by_name["EvaluatorService"]: "evaluator",
    fair_play_pb2.DESCRIPTOR.services_by_name["FairPlayService"]: "archive",
    history_pb2.DESCRIPTOR.services_by_name["HistoryService"]: "archive",
}


def add_forwarded_services(service: Service, accounts: Accounts) -> None:
    async def forward(role: str, path: str, response: type[Message], request: Any, context: object) -> bytes:
        with_request_id(request)
        if path.startswith(("/poque.v1.DirectorService/", "/poque.v1.CheckService/")):
            members = await _vouch_for(list(_members_in(request)), accounts)
            if isinstance(request, director_pb2.AddPlayerRequest):
                for member in members:
                    require_active(member)
        answer = await service.peers.call(role, path, request, caller())
        return await answer_for_visitor(response, answer) if is_visitor(caller()) else answer

    for descriptor, role in FORWARDED.items():
        handlers: dict[str, Any] = {
            method.name: grpc.unary_unary_rpc_method_handler(
                partial(
                    forward,
                    role,
                    f"/{descriptor.full_name}/{method.name}",
                    message_factory.GetMessageClass(method.output_type),
                ),
                message_factory.GetMessageClass(method.input_type).FromString,
            )
            for method in descriptor.methods
        }
        generic = grpc.method_handlers_generic_handler(descriptor.full_name, handlers)
        service.server.add_generic_rpc_handlers((generic,))


async def _vouch_for(members: list[Member], accounts: Accounts) -> list[Account]:
    """A tournament's machine cannot see accounts, so it gets each member as the account really is."""
    real = await accounts.get([member.account_id for member in members])
    while any(account.merged_into for account in real):
        real = await accounts.get([account.merged_into or account.id for account in real])
    for member, account in zip(members, real, strict=True):
        member.account_id, member.name, member.bot = account.id, account.name, account.bot
    return real


def _members_in(message: Message) -> Iterator[Member]:
    if isinstance(message, Member):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type and not field.message_type.GetOptions().map_entry:
            for part in [value] if isinstance(value, Message) else value:
                yield from _members_in(part)
