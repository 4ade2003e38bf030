"""Reading chat and naming its speakers, for the commands that do."""

from collections.abc import Iterable

from poque.cli import find
from poque.cli.request import PAGE_SIZE, request
from poque.client import Client
from poque.errors import BadInput, nearest_name
from poque.inputs.members import Candidate
from poque.v1 import chat_pb2 as api
from poque.v1.settings_pb2 import Member


def lines(
    client: Client, tournament_id: str, *, after: int = 0, with_muted: bool = False
) -> list[api.ChatLine]:
    asked = api.ListChatLinesRequest(
        tournament_id=tournament_id, after=after, with_muted=with_muted, page_size=PAGE_SIZE
    )
    return [line for page in client.pages(client.chat.ListChatLines, asked) for line in page.lines]


def speaker(client: Client, tournament_id: str, wanted: str) -> Member:
    """Someone who has spoken or entered. It needs no director's token."""
    spoken = [line.speaker for line in lines(client, tournament_id, with_muted=True)]
    entered = [
        Member(account_id=entry.account_id, name=entry.name, bot=entry.bot)
        for entry in find.entries(client, tournament_id)
        if entry.account_id
    ]
    return _among(client, [*entered, *spoken], wanted, "has spoken or entered")


def mute(client: Client, tournament_id: str, wanted: str) -> Member:
    account_id = speaker(client, tournament_id, wanted).account_id
    return client.chat.Mute(request(api.MuteRequest, account_id=account_id)).speaker


def unmute(client: Client, wanted: str) -> Member:
    muted = _among(client, client.chat.ListMutes(api.ListMutesRequest()).speakers, wanted, "is muted")
    return client.chat.Unmute(api.UnmuteRequest(account_id=muted.account_id)).speaker


def _among(client: Client, speakers: Iterable[Member], wanted: str, who: str) -> Member:
    every = list({each.account_id: each for each in speakers}.values())
    at = find.position_among(
        client, wanted, [Candidate((each.name,), (each.account_id,), bot=each.bot) for each in every]
    )
    if at is None:
        raise BadInput(f"No one named {wanted!r} {who}.{nearest_name(wanted, (each.name for each in every))}")
    return every[at]
