"""The director's commands of `poque tournament` (rule 6)."""

import re
from functools import partial
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.find import Likely, coming, not_over, open_late
from poque.cli.naming import MEMBER_HELP
from poque.cli.options import Encoding
from poque.cli.organise.files import File, read_file
from poque.cli.organise.tournament.edit import edit_levels, edit_settings, plan_with_accounts
from poque.cli.render.data import as_data
from poque.cli.render.output import Json, print_json, say, warn
from poque.cli.render.tournaments import (
    Reason,
    Which,
    entry_words,
    headline,
    level_words,
    start_words,
    time_left,
)
from poque.cli.request import request
from poque.client import Client, connect
from poque.errors import BadInput
from poque.inputs.typed import span_ms
from poque.plan.fields import MINUTE_MS
from poque.v1 import director_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.settings_pb2 import Member
from poque.wire.plan import duration, plan_to_proto

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Direct")

Who = Annotated[str, typer.Argument(metavar="PLAYER", help=f"{MEMBER_HELP} Or the entry's number.")]


@app.command(rich_help_panel="Organise")
def create(file: File, reason: Reason = "", encoding: Encoding = None, json: Json = False) -> None:
    """Create a tournament from a file, or a series if the file has a cron line."""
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
    """Replace a tournament's settings with a file's. Once it has started, only its future levels change."""
    read, client = read_file(file, encoding), connect()
    tournament = find.tournament(client, which, not_over)
    change = edit_settings if tournament.state == api.TOURNAMENT_STATE_REGISTERING else edit_levels
    edited, lines = change(client, tournament, plan_with_accounts(client, read), reason)
    _report(edited, *lines, json=json)


@_command()
def start(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Start a tournament now."""
    client, id = connect_to(which, coming)
    asked = request(director_pb2.StartTournamentRequest, tournament_id=id, reason=reason)
    _report(client.director.StartTournament(asked).tournament, json=json)


@_command()
def pause(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Let each table finish its hand, and stop the clock."""
    client, id = connect_to(which)
    asked = request(director_pb2.PauseTournamentRequest, tournament_id=id, reason=reason)
    _report(client.director.PauseTournament(asked).tournament, json=json)


@_command()
def resume(which: Which, reason: Reason = "", json: Json = False) -> None:
    """End a pause."""
    client, id = connect_to(which)
    asked = request(director_pb2.ResumeTournamentRequest, tournament_id=id, reason=reason)
    _report(client.director.ResumeTournament(asked).tournament, json=json)


@_command()
def cancel(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Cancel a tournament, and return every buy-in."""
    client, id = connect_to(which, not_over)
    asked = request(director_pb2.CancelTournamentRequest, tournament_id=id, reason=reason)
    _report(client.director.CancelTournament(asked).tournament, json=json)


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
    _report(tournament, f"Left: {time_left(tournament)}", json=json)


@_command()
def set_level(which: Which, level: int, reason: Reason = "", json: Json = False) -> None:
    """Go to the start of a level."""
    client, id = connect_to(which)
    asked = request(director_pb2.SetLevelRequest, tournament_id=id, level=level, reason=reason)
    tournament = client.director.SetLevel(asked).tournament
    _report(tournament, f"Level {level}: {level_words(tournament.clock.level)}", json=json)


@_command()
def announce(which: Which, text: str, reason: Reason = "", json: Json = False) -> None:
    """Say something to everyone who plays or watches."""
    client, id = connect_to(which)
    asked = request(director_pb2.AnnounceRequest, tournament_id=id, text=text, reason=reason)
    _report(client.director.Announce(asked).tournament, "It is announced.", json=json)


@_command()
def add_player(
    which: Which,
    account: Annotated[str, typer.Argument(help=MEMBER_HELP)],
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Enter a player, invited or not."""
    client = connect()
    tournament, found = find.tournament(client, which, open_late, coming), find.account(client, account)
    member = Member(account_id=found.id, name=found.name, bot=found.bot)
    asked = request(director_pb2.AddPlayerRequest, tournament_id=tournament.id, member=member, reason=reason)
    report_entry(client.director.AddPlayer(asked).entry, json=json)


@_command()
def add_bots(
    which: Which,
    count: int,
    strategy: Annotated[str, typer.Option(help="By default, the one that fills the field.")] = "",
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Enter house bots."""
    client, id = connect_to(which, open_late, coming)
    asked = request(
        director_pb2.AddHouseBotsRequest, tournament_id=id, strategy=strategy, count=count, reason=reason
    )
    added = client.director.AddHouseBots(asked)
    warn(added.warnings)
    tournament = added.tournament
    _report(tournament, f"Entrants: {tournament.counts.entrants:,}", json=json)


@_command()
def withdraw_player(which: Which, player: Who, reason: Reason = "", json: Json = False) -> None:
    """Take a player out. In play he leaves after his hand, with the lowest open place."""
    client, id = connect_to(which)
    asked = request(
        director_pb2.WithdrawPlayerRequest,
        tournament_id=id,
        entry=find.entry_number(client, id, player),
        reason=reason,
    )
    report_entry(client.director.WithdrawPlayer(asked).entry, json=json)


@_command()
def disqualify(which: Which, player: Who, reason: Reason = "", json: Json = False) -> None:
    """Put a player out with no prize."""
    client, id = connect_to(which)
    asked = request(
        director_pb2.DisqualifyPlayerRequest,
        tournament_id=id,
        entry=find.entry_number(client, id, player),
        reason=reason,
    )
    report_entry(client.director.DisqualifyPlayer(asked).entry, json=json)


def connect_to(which: str, *likely: Likely) -> tuple[Client, str]:
    """A client, and the id of the tournament that is meant."""
    client = connect()
    return client, find.tournament(client, which, *likely).id


def report_entry(entry: api.Entry, *, json: bool) -> None:
    if json:
        print_json(as_data(entry))
    else:
        say(entry_words(entry))


def _report(tournament: api.Tournament, *lines: str, json: bool) -> None:
    if json:
        print_json(as_data(tournament))
    else:
        say(headline(tournament), *lines)
