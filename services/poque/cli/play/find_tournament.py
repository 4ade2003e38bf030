"""What `poque bot` and `poque play` share: finding a tournament to sit in, or making one for practice."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.find import coming, in_play, last_played, not_over, open_late
from poque.cli.render.output import note
from poque.cli.request import request
from poque.client import Client, connect
from poque.errors import BadInput, Code, Refusal
from poque.v1 import account_pb2, director_pb2, lobby_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import Account
from poque.v1.event_pb2 import Event
from poque.v1.settings_pb2 import TournamentSettings
from poque.wire.states import OVER

_PANEL = "Practice"
Wanted = Annotated[
    str | None,
    typer.Argument(
        metavar="[TOURNAMENT]",
        help="Its id or its name. By default, the only one that you can play. With --practice, its file.",
    ),
]
Seen = Annotated[
    Path | None, typer.Option(help="Add the commitments and cuts to this file, for `poque verify --seen`.")
]
Cuts = Annotated[bool, typer.Option(help="Cut every pack, so that the dealer alone cannot choose a deal.")]
Practice = Annotated[
    bool, typer.Option("--practice", help="Play house bots on a private platform.", rich_help_panel=_PANEL)
]
PracticeGame = Annotated[str | None, typer.Option(help="By default, draw-1895.", rich_help_panel=_PANEL)]
Players = Annotated[
    int | None,
    typer.Option(min=2, help="The size of the field. By default, one table.", rich_help_panel=_PANEL),
]
Against = Annotated[
    str | None, typer.Option(help="The house bots' strategy. By default, book.", rich_help_panel=_PANEL)
]
Seed = Annotated[
    int | None,
    typer.Option(min=0, max=2**63 - 1, help="Deal the same cards each time.", rich_help_panel=_PANEL),
]
InstallRedis = Annotated[
    bool, typer.Option("--install-redis", help="Install Redis if there is none.", rich_help_panel=_PANEL)
]

_OPEN = [state for state in api.TournamentState.values() if state and state not in OVER]


@dataclass(frozen=True)
class Place:
    """Where a player is to sit, and the client that is his."""

    client: Client
    tournament: api.Tournament
    # In practice, the director who is to start the tournament.
    director: Client | None = None

    def start_on_welcome(self, event: Event) -> None:
        """Only once the stream is open, so that the player sees the very first commitment."""
        if self.director and event.welcome.tournament.state == api.TOURNAMENT_STATE_REGISTERING:
            request = director_pb2.StartTournamentRequest(
                tournament_id=self.tournament.id, request_id="start"
            )
            self.director.director.StartTournament(request)


def check_options(wanted: str | None, *, practice: bool, **for_practice: object) -> None:
    if practice and wanted is not None and not (wanted.lower().endswith(".toml") or os.path.isfile(wanted)):  # noqa: PTH113 (a Path raises for a long name)
        raise BadInput(
            "Give a tournament or --practice, not both: practice makes its own, or takes a tournament file."
        )
    if not practice and (
        given := [
            name for name, value in for_practice.items() if value not in (None, "") and value is not False
        ]
    ):
        raise BadInput(f"--{given[0].replace('_', '-')} needs --practice.")


@contextmanager
def practice_place(
    settings: TournamentSettings, player: Account, *, seed: int | None = None, install_redis: bool
) -> Iterator[Place]:
    # Only practice needs the services.
    from poque.operations.launcher import Platform

    note("Starting a private platform.")
    with (
        Platform(None, install_redis=install_redis, seed=seed) as platform,
        Client(platform.address, platform.director_token) as director,
        Client(platform.address, _token_for(director, player)) as client,
    ):
        # The tournament's id comes from the request's, and seeded packs from that.
        asked = director_pb2.CreateTournamentRequest(settings=settings, request_id="practice")
        yield Place(client, director.director.CreateTournament(asked).tournament, director)


def own_client(bot_name: str | None) -> Client:
    """With no token, the owner of a local platform plays as its director, and his bot as itself."""
    client = connect()
    if bot_name and not os.environ.get("POQUE_TOKEN") and client.endpoint.token:
        with client as director:
            token = _token_for(director, Account(name=bot_name, tag="poque bot", bot=True))
        client = director.with_token(token)
    return client


def say_if_asking_as_director() -> None:
    """For a list of one's own that came back empty: a bot's are under its own account."""
    if not os.environ.get("POQUE_TOKEN"):
        note("With no POQUE_TOKEN you ask as the director. For a bot's own, set it to the bot's token.")


@contextmanager
def public_place(wanted: str | None, *, bot_name: str | None = None) -> Iterator[Place]:
    with own_client(bot_name) as client:
        likely = (partial(_entered, client), open_late, coming, not_over, last_played)
        tournament = _only_tournament(client) if wanted is None else find.tournament(client, wanted, *likely)
        if tournament.state in OVER:
            raise BadInput(f"{tournament.settings.name} ({tournament.id}) is over.")
        yield Place(client, tournament)


def result_words(entry: api.Entry, tournament: api.Tournament) -> str:
    if tournament.state == api.TOURNAMENT_STATE_CANCELLED:
        return f"The tournament was cancelled. {tournament.state_reason}".strip()
    if entry.no_show:
        return f"{entry.name} was taken out as a no-show, and has the buy-in back."
    if not entry.place:
        return f"{entry.name} is no longer entered."
    prize = f", and wins {entry.prize:,} points" if entry.prize else ""
    return f"{entry.name} takes place {entry.place:,} of {tournament.counts.entrants:,}{prize}."


def _token_for(director: Client, account: Account) -> str:
    (issued,) = director.accounts.CreateAccounts(
        account_pb2.CreateAccountsRequest(accounts=[account])
    ).accounts
    if issued.token:
        return issued.token
    return director.accounts.ReissueToken(account_pb2.ReissueTokenRequest(account_id=issued.account.id)).token


def _only_tournament(client: Client) -> api.Tournament:
    current = list(find.tournaments(client, _OPEN))
    found = _entered(client, current) or [*open_late(current), *coming(current)]
    if not found:
        raise BadInput("No tournament is open to you. Try --practice.")
    if len(found) > 1:
        listed = ", ".join(f"{each.settings.name} ({each.id})" for each in found[:8])
        raise BadInput(f"Say which tournament: {listed}{' or another' if len(found) > 8 else ''}.")
    return found[0]


def _entered(client: Client, tournaments: list[api.Tournament]) -> list[api.Tournament]:
    """A roster enters its members for the next night as soon as one starts. They mean the one in play."""
    entered = [each for each in not_over(tournaments) if _is_entered(client, each.id)]
    playing = {each.series_id for each in in_play(entered) if each.series_id}
    return [each for each in entered if each.HasField("start_time") or each.series_id not in playing]


def _is_entered(client: Client, tournament_id: str) -> bool:
    try:
        entry = client.lobby.GetEntry(request(lobby_pb2.GetEntryRequest, tournament_id=tournament_id)).entry
    except Refusal as refusal:
        if refusal.code is not Code.NOT_FOUND:
            raise
        return False
    return not entry.place or entry.provisional
