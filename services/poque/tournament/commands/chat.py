"""The gateway's questions about chat. Each is named after its field of TournamentCommand."""

from poque.internal.v1 import chat_pb2 as pb
from poque.tournament.machine import chat
from poque.tournament.machine.state import Tournament
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.v1.chat_pb2 import CHAT_CHANNEL_RAIL, CHAT_CHANNEL_TABLE, CHAT_CHANNEL_TOURNAMENT, ChatChannel

_CHANNELS: dict[int, chat.Channel] = {
    CHAT_CHANNEL_TABLE: "table",
    CHAT_CHANNEL_TOURNAMENT: "tournament",
    CHAT_CHANNEL_RAIL: "rail",
}


def ask_to_speak(t: Tournament, request: pb.AskToSpeakRequest, caller: Account) -> pb.AskToSpeakResponse:
    channel, table = chat.place_to_speak(
        t,
        caller.id,
        _CHANNELS.get(request.channel),
        request.table,
        is_director=caller.role == ROLE_DIRECTOR,
        merged=caller.merged_accounts,
    )
    entries = filter(None, t.tables[table].seats) if table else ()
    number = ChatChannel.Value(f"CHAT_CHANNEL_{channel.upper()}")
    return pb.AskToSpeakResponse(channel=number, table=table, entries=entries)


def find_players(t: Tournament, request: pb.FindPlayersRequest, caller: Account) -> pb.FindPlayersResponse:
    return pb.FindPlayersResponse(
        tables={id: entry.table for id in request.account_ids if (entry := chat.in_play(t, id))}
    )
