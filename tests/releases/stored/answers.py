"""What a platform answers about the data that it holds, as plain values that outlast the protos."""

from collections.abc import Mapping, Sequence

from google.protobuf.message import Message

from poque.v1 import account_pb2, history_pb2, lobby_pb2

VIEWPOINTS = ("organiser", "player", "spectator")
# She is entered in every tournament.
EXPORTER = "Ann"
# These follow the date.
_MOVING = {"read_time", "time_left", "break_left", "time_to_break", "deadline", "rebuy_deadline"}
_MOVING |= {"next_tournament_id", "next_start_time"}


def plain(value, enum=None):
    """A message with all of its fields, and None for those that are unset."""
    if isinstance(value, Message):
        if value.DESCRIPTOR.file.package == "google.protobuf":
            return value.ToJsonString()
        return {
            field.name: None
            if field.has_presence and not value.HasField(field.name)
            else plain(getattr(value, field.name), field.enum_type)
            for field in value.DESCRIPTOR.fields
            if field.name not in _MOVING
        }
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [plain(item, enum) for item in value]
    return enum.values_by_number[value].name if enum else value


def lobby(club, tournament_ids):
    """A series opens and cancels occurrences as the years pass, so only the tournaments named are listed."""
    director = club.director
    accounts = director.accounts.ListAccounts(account_pb2.ListAccountsRequest()).accounts
    series = director.lobby.ListSeries(lobby_pb2.ListSeriesRequest()).series
    pages = director.pages(director.lobby.ListTournaments, lobby_pb2.ListTournamentsRequest())
    return plain(
        {
            "accounts": accounts,
            "signed in": {
                name: player.accounts.GetAccount(account_pb2.GetAccountRequest())
                for name, player in club.players.items()
            },
            "ledgers": {
                each.id: director.lobby.ListLedgerLines(lobby_pb2.ListLedgerLinesRequest(account_id=each.id))
                for each in accounts
            },
            "ratings": director.lobby.ListRatings(lobby_pb2.ListRatingsRequest()),
            "series": series,
            "standings": [
                director.lobby.ListSeriesStandings(lobby_pb2.ListSeriesStandingsRequest(series_id=each.id))
                for each in series
            ],
            "tournaments": [each for page in pages for each in page.tournaments if each.id in tournament_ids],
        }
    )


def state(tournament):
    return plain(
        {
            "tournament": tournament.read(),
            "entries": tournament.ask("ListEntries").entries,
            "tables": tournament.ask("ListTables").tables,
            "record": tournament.ask("ListRecordLines", page_size=1000).lines,
            "hands": hands(tournament),
            "seats": {entry.name: _from_the_seat(tournament, entry) for entry in tournament.seated()},
        }
    )


def ending(tournament):
    """Once it has been played out."""
    return {
        "turns": tournament.answered,
        "places": [
            [entry.name, entry.place, entry.chips, entry.prize]
            for entry in tournament.ask("ListEntries").entries
        ],
    }


def hands(tournament):
    request = history_pb2.ListHandsRequest(tournament_id=tournament.id, page_size=500)
    return tournament.club.director.history.ListHands(request).hands


def export(tournament, viewpoint):
    club = tournament.club
    client = club.players[EXPORTER] if viewpoint == "player" else club.director
    request = history_pb2.ExportHandsRequest(
        tournament_id=tournament.id, viewpoint=f"VIEWPOINT_{viewpoint.upper()}"
    )
    return "".join(page.phhs for page in client.pages(client.history.ExportHands, request))


def preview_command(file):
    return ["tournament", "check", file, "--entrants", "12", "--after", "2027-03-01", "--json"]


def _from_the_seat(tournament, entry):
    """What a player is told on connecting."""
    told, stream = {"turn": None}, tournament.follow(entry.name)
    try:
        for event in (event for response in stream for event in response.events):
            if event.HasField("welcome"):
                told["entry"] = event.welcome.entries[0]
            elif event.HasField("table_state"):
                told["table"] = event.table_state
            elif event.HasField("turn"):
                told["turn"] = event.turn
            if told["turn"] or ("table" in told and told["table"].hand.to_act != entry.number):
                return told
    finally:
        stream.cancel()
    raise AssertionError(f"{entry.name} was never shown the table")
