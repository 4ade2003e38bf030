"""The director's commands of `poque tournament` (rule 6)."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Annotated, Any

import typer

from poque.cli import find
from poque.cli.find import Likely, not_over
from poque.cli.naming import MEMBER_HELP
from poque.cli.options import Encoding
from poque.cli.organise.files import File, read_file
from poque.cli.organise.tournament.edit import amend, edit_settings, plan_with_accounts
from poque.cli.organise.tournament.nights import night_of
from poque.cli.render.output import Json, print_json, say, warn
from poque.cli.render.tournaments import (
    Reason,
    Which,
    entry_words,
    headline,
    level_words,
    night_words,
    start_words,
    time_left,
)
from poque.cli.request import request
from poque.client import Client, connect
from poque.errors import BadInput, Refusal
from poque.inputs.typed import span_ms
from poque.plan.fields import MINUTE_MS
from poque.v1 import director_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.correction_pb2 import DisqualifyAfterEndRequest
from poque.v1.settings_pb2 import Member
from poque.wire.data import as_data
from poque.wire.plan import duration, plan_to_proto

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Direct")

Who = Annotated[str, typer.Argument(metavar="PLAYER", help=f"{MEMBER_HELP} Or the entry's number.")]


@app.command(rich_help_panel="Organise")
def create(file: File, reason: Reason = "", encoding: Encoding = None, json: Json = False) -> None:
    """Create a tournament from a file, or a series if the file has a cron line or reopens."""
    read, client = read_file(file, encoding), connect()
    settings = plan_to_proto(plan_with_accounts(client, read), members=True)
    asked = request(director_pb2.CreateTournamentRequest, settings=settings, reason=reason)
    created = client.director.CreateTournament(asked)
    warn(created.warnings)
    tournament = created.tournament
    if json:
        print_json(as_data(tournament))
        return
    say(headline(tournament), f"Start: {start_words(tournament)}")
    if tournament.series_id:
        say(f"It is the first of the series {tournament.series_id}.")


@app.command(rich_help_panel="Organise")
def edit(
    which: Which, file: File, reason: Reason = "", encoding: Encoding = None, json: Json = False
) -> None:
    """Replace a tournament's settings with a file's. In play: its later levels, clock and entries."""
    read, client = read_file(file, encoding), connect()
    tournament = find.tournament(client, which, not_over)
    change = edit_settings if tournament.state == api.TOURNAMENT_STATE_REGISTERING else amend
    edited, lines = change(client, tournament, plan_with_accounts(client, read), reason)
    report_tournament(edited, *lines, json=json)


@_command()
def start(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Start a tournament now."""
    with acting_on(which) as (client, tournament):
        asked = request(director_pb2.StartTournamentRequest, tournament_id=tournament.id, reason=reason)
        report_tournament(client.director.StartTournament(asked).tournament, json=json)


@_command()
def pause(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Let each table finish its hand, and stop the clock."""
    client, id = connect_to(which)
    asked = request(director_pb2.PauseTournamentRequest, tournament_id=id, reason=reason)
    report_tournament(client.director.PauseTournament(asked).tournament, json=json)


@_command()
def resume(which: Which, reason: Reason = "", json: Json = False) -> None:
    """End a pause."""
    client, id = connect_to(which)
    asked = request(director_pb2.ResumeTournamentRequest, tournament_id=id, reason=reason)
    report_tournament(client.director.ResumeTournament(asked).tournament, json=json)


@_command()
def cancel(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Cancel a tournament, and return every buy-in."""
    client, id = connect_to(which, not_over)
    asked = request(director_pb2.CancelTournamentRequest, tournament_id=id, reason=reason)
    report_tournament(client.director.CancelTournament(asked).tournament, json=json)


@_command(context_settings={"ignore_unknown_options": True})
def add_time(
    which: Which,
    amount: Annotated[
        str, typer.Argument(help='Minutes, or "90s", or "10 hands". With a minus, it is taken off.')
    ],
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Lengthen or shorten the level, or the break."""
    sign, size = (-1 if amount.startswith("-") else 1), amount.lstrip("+-")
    if hands := re.fullmatch(r"(\d{1,9}) ?hands?", size, re.IGNORECASE):
        asked = request(director_pb2.AddTimeRequest, hands=sign * int(hands[1]), reason=reason)
    elif (ms := span_ms(size, MINUTE_MS)) < 10**12:
        asked = request(director_pb2.AddTimeRequest, duration=duration(sign * ms), reason=reason)
    else:
        raise BadInput(f"{amount!r} is too long a time.")
    client, asked.tournament_id = connect_to(which)
    tournament = client.director.AddTime(asked).tournament
    report_tournament(tournament, f"Left: {time_left(tournament)}", json=json)


@_command()
def set_level(which: Which, level: int, reason: Reason = "", json: Json = False) -> None:
    """Go to the start of a level."""
    client, id = connect_to(which)
    asked = request(director_pb2.SetLevelRequest, tournament_id=id, level=level, reason=reason)
    tournament = client.director.SetLevel(asked).tournament
    report_tournament(tournament, f"Level {level}: {level_words(tournament.clock.level)}", json=json)


@_command()
def announce(which: Which, text: str, reason: Reason = "", json: Json = False) -> None:
    """Say something to everyone who plays or watches."""
    client, id = connect_to(which)
    asked = request(director_pb2.AnnounceRequest, tournament_id=id, text=text, reason=reason)
    report_tournament(client.director.Announce(asked).tournament, "It is announced.", json=json)


@_command()
def add_player(
    which: Which,
    account: Annotated[str, typer.Argument(help=MEMBER_HELP)],
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Enter a player, invited or not. It takes back a disqualification made before the start."""
    with acting_on(which) as (client, tournament):
        found = find.account(client, account)
        member = Member(account_id=found.id, name=found.name, bot=found.bot)
        asked = request(
            director_pb2.AddPlayerRequest, tournament_id=tournament.id, member=member, reason=reason
        )
        report_entry(tournament, client.director.AddPlayer(asked).entry, json=json)


@_command()
def add_bots(
    which: Which,
    count: int,
    strategy: Annotated[str, typer.Option(help="By default, the one that fills the field.")] = "",
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Enter house bots."""
    asked = request(director_pb2.AddHouseBotsRequest, strategy=strategy, count=count, reason=reason)
    with acting_on(which) as (client, tournament):
        asked.tournament_id = tournament.id
        added = client.director.AddHouseBots(asked)
    warn(added.warnings)
    tournament = added.tournament
    report_tournament(tournament, f"Entrants: {tournament.counts.entrants:,}", json=json)


@_command()
def withdraw_player(which: Which, player: Who, reason: Reason = "", json: Json = False) -> None:
    """Take a player out. In play he leaves after his hand, with the lowest open place."""
    with acting_on(which) as (client, tournament):
        number = find.entry_number(client, tournament.id, player)
        asked = request(
            director_pb2.WithdrawPlayerRequest, tournament_id=tournament.id, entry=number, reason=reason
        )
        report_entry(tournament, client.director.WithdrawPlayer(asked).entry, json=json)


@_command()
def disqualify(which: Which, player: Who, reason: Reason = "", json: Json = False) -> None:
    """Put a player out with no prize. After the end it needs a reason, and those below move up."""
    client = connect()
    tournament = night_of(client, which, player)
    with _naming_the_night(which, tournament):
        number = find.entry_number(client, tournament.id, player)
        fields: dict[str, Any] = {"tournament_id": tournament.id, "entry": number, "reason": reason}
        if tournament.state == api.TOURNAMENT_STATE_FINISHED:
            if not reason.strip():
                raise BadInput(f"{night_words(tournament)} has finished, so say why with --reason.")
            entry = client.corrections.DisqualifyAfterEnd(request(DisqualifyAfterEndRequest, **fields)).entry
        else:
            asked = request(director_pb2.DisqualifyPlayerRequest, **fields)
            entry = client.director.DisqualifyPlayer(asked).entry
        report_entry(tournament, entry, json=json)


def connect_to(which: str, *likely: Likely) -> tuple[Client, str]:
    """A client, and the id of the tournament that is meant."""
    client = connect()
    return client, find.tournament(client, which, *likely).id


@contextmanager
def acting_on(which: str, *likely: Likely) -> Iterator[tuple[Client, api.Tournament]]:
    """A client, and the tournament that is meant. A refusal says which night of a series that was."""
    client = connect()
    tournament = find.tournament(client, which, *likely)
    with _naming_the_night(which, tournament):
        yield client, tournament


@contextmanager
def _naming_the_night(which: str, tournament: api.Tournament) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if not tournament.series_id or which == tournament.id:
            raise
        meant = f"This is about {night_words(tournament)}. For another night, give its id."
        raise Refusal(refusal.code, refusal.reason, f"{refusal.message} {meant}") from None


def report_entry(tournament: api.Tournament, entry: api.Entry, *, json: bool) -> None:
    if json:
        print_json(as_data(entry))
    else:
        say(night_words(tournament), entry_words(entry))


def report_tournament(tournament: api.Tournament, *lines: str, json: bool) -> None:
    if json:
        print_json(as_data(tournament))
    else:
        say(headline(tournament), *lines)
