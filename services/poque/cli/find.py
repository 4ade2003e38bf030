"""The tournament, series, season, account or entry that a person names."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from poque.cli.request import PAGE_SIZE, request
from poque.client import Client
from poque.errors import BadInput, Code, Refusal, nearest, nearest_name
from poque.inputs.members import Candidate, position_of
from poque.inputs.names import folded
from poque.v1 import lobby_pb2 as lobby
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account, GetAccountRequest, ListAccountsRequest
from poque.v1.league_pb2 import GetCrosstableRequest, GetCrosstableResponse
from poque.v1.season_pb2 import Series
from poque.v1.seasons_pb2 import ListSeasonsRequest, Season
from poque.wire.exports import Results, Tags
from poque.wire.states import OVER

Named = TypeVar("Named", api.Tournament, Series, Season)
Likely = Callable[[list[api.Tournament]], list[api.Tournament]]

_STATES = api.TournamentState.values()[1:]


def is_league(tournament: api.Tournament) -> bool:
    return tournament.settings.format == "league"


def is_director(client: Client) -> bool:
    return client.accounts.GetAccount(GetAccountRequest()).account.role == ROLE_DIRECTOR


def in_play(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [each for each in not_over(namesakes) if each.HasField("start_time")]


def open_late(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [
        each
        for each in in_play(namesakes)
        if each.entries_open and each.clock.level.number <= each.settings.entries.late_levels
    ]


def coming(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [each for each in namesakes if each.state == api.TOURNAMENT_STATE_REGISTERING]


def not_over(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [each for each in namesakes if each.state not in OVER]


def last_played(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    return [each for each in namesakes if each.HasField("start_time")][:1]


def tournament(client: Client, wanted: str, *likely: Likely) -> api.Tournament:
    """By its id, the start of its id, or its name.

    A series' occurrences share a name, so `likely` says which a command means, in order. By default
    it is the one in play, or else the next.
    """
    try:
        asked = request(lobby.GetTournamentRequest, tournament_id=wanted)
        return client.lobby.GetTournament(asked).tournament
    except Refusal as refusal:
        if refusal.code is not Code.NOT_FOUND:
            raise
    chosen = _named(client, wanted, likely or (in_play, coming, last_played))
    return client.lobby.GetTournament(lobby.GetTournamentRequest(tournament_id=chosen.id)).tournament


def _named(client: Client, wanted: str, likely: Sequence[Likely]) -> api.Tournament:
    try:
        return _chosen("tournament", wanted, list(tournaments(client)), likely)
    except Refusal as refusal:
        if refusal.reason != "ARCHIVE_UNAVAILABLE":
            raise
        # Play goes on without the archive, so a tournament that is not over can still be named.
        live = list(tournaments(client, [state for state in _STATES if state not in OVER]))
        named = [each for each in live if folded(_name(each)) == folded(wanted.strip())]
        if last_played in likely[:1] or not any(narrow(named) for narrow in likely):
            raise
        return _chosen("tournament", wanted, named, likely)


def series(client: Client, wanted: str) -> Series:
    return _chosen("series", wanted, all_series(client), [_not_ended])


def season(client: Client, wanted: str) -> Season:
    return _chosen("season", wanted, all_seasons(client), ())


def account(client: Client, wanted: str | None = None) -> Account:
    """In any of the ways of `naming`, and by default the caller's own. A player can name no other."""
    own = client.accounts.GetAccount(GetAccountRequest()).account
    if wanted is None or (own.role != ROLE_DIRECTOR and position_of(wanted, [Candidate.of(own)]) == 0):
        return own
    every = accounts(client)
    if (at := position_of(wanted, [*map(Candidate.of, every)])) is None:
        hint = nearest_name(wanted, (each.name for each in every))
        raise BadInput(f"There is no account {wanted!r}.{hint}")
    return every[at]


def own_entry(client: Client, tournament_id: str) -> lobby.GetTournamentResponse:
    """With its tournament."""
    found = client.lobby.GetTournament(lobby.GetTournamentRequest(tournament_id=tournament_id))
    if not found.entry.number:
        raise BadInput(f"You have no entry in {found.tournament.settings.name} ({tournament_id}).")
    return found


def entry_number(client: Client, tournament_id: str, wanted: str, among: Sequence[api.Entry] = ()) -> int:
    """In the same ways, or by its number."""
    every = among or entries(client, tournament_id)
    if entry := entry_among(client, wanted, every):
        return entry.number
    if wanted.isdecimal() and len(wanted) < 9:
        return int(wanted)
    raise BadInput(f"No one named {wanted!r} has entered.{nearest_name(wanted, (e.name for e in every))}")


def entry_among(client: Client, wanted: str, every: Sequence[api.Entry]) -> api.Entry | None:
    listed = [Candidate((each.name,), (each.account_id,), entry=each.number, bot=each.bot) for each in every]
    return None if (at := position_among(client, wanted, listed)) is None else every[at]


def position_among(client: Client, wanted: str, listed: Sequence[Candidate]) -> int | None:
    """Among those whom a public list names. A director finds them by their tags and present names too."""
    known = accounts(client) if is_director(client) else ()
    owners = {id: each for each in map(Candidate.of, known) for id in each.ids}
    candidates = [
        each._replace(names=each.names + owner.names, ids=owner.ids, tag=owner.tag)
        if (owner := owners.get(each.ids[0]))
        else each
        for each in listed
    ]
    return position_of(wanted, candidates)


def tournaments(
    client: Client,
    states: Sequence[api.TournamentState.ValueType] = (),
    series_id: str = "",
    *,
    challenges: bool = False,
) -> Iterator[api.Tournament]:
    """The latest first. A page is asked for only when it is reached."""
    asked = lobby.ListTournamentsRequest(
        states=states, series_id=series_id, challenges=challenges, page_size=PAGE_SIZE
    )
    return (each for page in client.pages(client.lobby.ListTournaments, asked) for each in page.tournaments)


def all_series(client: Client) -> list[Series]:
    pages = client.pages(client.lobby.ListSeries, lobby.ListSeriesRequest(page_size=PAGE_SIZE))
    return [each for page in pages for each in page.series]


def all_seasons(client: Client) -> list[Season]:
    pages = client.pages(client.seasons.ListSeasons, ListSeasonsRequest(page_size=PAGE_SIZE))
    return [each for page in pages for each in page.seasons]


def accounts(client: Client, *, retired: bool = True) -> list[Account]:
    asked = ListAccountsRequest(page_size=PAGE_SIZE, show_retired=retired)
    pages = client.pages(client.accounts.ListAccounts, asked)
    return [each for page in pages for each in page.accounts]


def entries(client: Client, tournament_id: str) -> list[api.Entry]:
    """In order of standing. One that slips to another page as hands are played is listed once."""
    asked = lobby.ListEntriesRequest(tournament_id=tournament_id, page_size=PAGE_SIZE)
    pages = client.pages(client.lobby.ListEntries, asked)
    return list({entry.number: entry for page in pages for entry in page.entries}.values())


def tags(client: Client) -> Tags:
    if not is_director(client):
        return None
    return {id: each.tag for each in accounts(client) for id in (each.id, *each.merged_accounts)}


def crosstable(client: Client, tournament_id: str, *, with_matches: bool = False) -> GetCrosstableResponse:
    asked = GetCrosstableRequest(tournament_id=tournament_id, standings_only=not with_matches)
    return client.leagues.GetCrosstable(asked)


def scores(client: Client, tournament: api.Tournament) -> GetCrosstableResponse | None:
    """The standings, if it is a league."""
    return crosstable(client, tournament.id) if is_league(tournament) else None


def results(client: Client, tournament: api.Tournament, *, with_matches: bool = False) -> Results:
    league = crosstable(client, tournament.id, with_matches=with_matches) if is_league(tournament) else None
    return Results(tournament, entries(client, tournament.id), tags(client), league)


def _chosen(
    kind: str, wanted: str, every: Sequence[Named], likely: Sequence[Callable[[list[Named]], list[Named]]]
) -> Named:
    found = [each for each in every if each.id == wanted]
    named = [each for each in every if folded(_name(each)) == folded(wanted.strip())]
    found = found or next((some for narrow in likely if (some := narrow(named))), named)
    found = found or [each for each in every if len(wanted) >= 3 and each.id.startswith(wanted)]
    if len(found) > 1:
        ids = " or ".join(each.id for each in found[:8]) + (" and more" if len(found) > 8 else "")
        raise BadInput(f"{wanted!r} may be the {kind} {ids}. Give its id.")
    if not found:
        raise BadInput(f"There is no {kind} {wanted!r}.{nearest(wanted, map(_name, every))}")
    return found[0]


def _not_ended(namesakes: list[Series]) -> list[Series]:
    return [each for each in namesakes if each.next_tournament_id]


def _name(thing: api.Tournament | Series | Season) -> str:
    return thing.settings.name
