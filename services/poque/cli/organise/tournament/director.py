"""The director's commands of `poque tournament` (rule 6)."""

import re
from functools import partial
from typing import Annotated, Any

import typer

from poque.cli.organise.tournament.check import File, now_ms, strategy_warnings
from poque.cli.organise.tournament.edit import edit_levels, edit_settings
from poque.cli.remote import Likely, Remote, as_data, coming, not_over, open_late
from poque.cli.render.output import Json, note, print_json, say
from poque.cli.render.tournaments import (
    Reason,
    Which,
    entry_words,
    headline,
    level_words,
    start_words,
    time_left,
)
from poque.errors import BadInput
from poque.inputs.tournament_file import read_tournament_file
from poque.inputs.typed import span_ms
from poque.plan.fields import MINUTE_MS
from poque.v1 import tournament_pb2 as api
from poque.v1.settings_pb2 import Member
from poque.wire.plan import duration, plan_to_proto

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Direct")

Who = Annotated[str, typer.Argument(metavar="PLAYER", help="His name, or the number of his entry.")]


@app.command(rich_help_panel="Organise")
def create(file: File, reason: Reason = "", json: Json = False) -> None:
    """Create a tournament from a file, or a series if the file has a cron line."""
    read, remote = read_tournament_file(file, now_ms()), Remote()
    settings = plan_to_proto(remote.plan(read), members=True)
    for warning in strategy_warnings({*read.plan.house_bots.counts, read.plan.house_bots.strategy}):
        note(f"Note: {warning}")
    created = remote.call("CreateTournament", settings=settings, reason=reason)
    tournament = created.tournament
    if json:
        print_json(as_data(tournament))
        return
    say(headline(tournament), f"Start: {start_words(tournament)}")
    if tournament.series_id:
        say(f"It is the first of the series {tournament.series_id}.")


@app.command(rich_help_panel="Organise")
def edit(which: Which, file: File, reason: Reason = "", json: Json = False) -> None:
    """Replace a tournament's settings with a file's. Once it has started, only its future levels change."""
    read, remote = read_tournament_file(file, now_ms()), Remote()
    tournament = remote.tournament(which, not_over)
    change = edit_settings if tournament.state == api.TOURNAMENT_STATE_REGISTERING else edit_levels
    edited, lines = change(remote, tournament, remote.plan(read), reason)
    _report(edited, *lines, json=json)


@_command()
def start(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Start a tournament now."""
    _report(_direct("StartTournament", which, coming, reason=reason), json=json)


@_command()
def pause(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Let each table finish its hand, and stop the clock."""
    _report(_direct("PauseTournament", which, reason=reason), json=json)


@_command()
def resume(which: Which, reason: Reason = "", json: Json = False) -> None:
    """End a pause."""
    _report(_direct("ResumeTournament", which, reason=reason), json=json)


@_command()
def cancel(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Cancel a tournament, and return every buy-in."""
    _report(_direct("CancelTournament", which, not_over, reason=reason), json=json)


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
        tournament = _direct("AddTime", which, hands=sign * int(hands[1]), reason=reason)
    elif (ms := span_ms(size, MINUTE_MS)) < 10**12:
        tournament = _direct("AddTime", which, duration=duration(sign * ms), reason=reason)
    else:
        raise BadInput(f"{amount!r} is too long a time.")
    _report(tournament, f"Left: {time_left(tournament)}", json=json)


@_command()
def set_level(which: Which, level: int, reason: Reason = "", json: Json = False) -> None:
    """Go to the start of a level."""
    tournament = _direct("SetLevel", which, level=level, reason=reason)
    _report(tournament, f"Level {level}: {level_words(tournament.clock.level)}", json=json)


@_command()
def announce(which: Which, text: str, reason: Reason = "", json: Json = False) -> None:
    """Say something to everyone who plays or watches."""
    _report(_direct("Announce", which, text=text, reason=reason), "It is announced.", json=json)


@_command()
def add_player(
    which: Which,
    account: Annotated[str, typer.Argument(help="The name, tag or id of his account.")],
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Enter a player, invited or not."""
    remote = Remote()
    tournament, found = remote.tournament(which, open_late, coming), remote.account(account)
    member = Member(account_id=found.id, name=found.name, bot=found.bot)
    report_entry(
        remote.call("AddPlayer", tournament_id=tournament.id, member=member, reason=reason).entry, json=json
    )


@_command()
def add_bots(
    which: Which,
    count: int,
    strategy: Annotated[str, typer.Option(help="By default, the one that fills the field.")] = "",
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Enter house bots."""
    tournament = _direct(
        "AddHouseBots", which, open_late, coming, strategy=strategy, count=count, reason=reason
    )
    _report(tournament, f"Entrants: {tournament.counts.entrants:,}", json=json)


@_command()
def withdraw_player(which: Which, player: Who, reason: Reason = "", json: Json = False) -> None:
    """Take a player out. In play he leaves after his hand, with the lowest open place."""
    report_entry(_remove("WithdrawPlayer", which, player, reason), json=json)


@_command()
def disqualify(which: Which, player: Who, reason: Reason = "", json: Json = False) -> None:
    """Put a player out with no prize."""
    report_entry(_remove("DisqualifyPlayer", which, player, reason), json=json)


def report_entry(entry: api.Entry, *, json: bool) -> None:
    if json:
        print_json(as_data(entry))
    else:
        say(entry_words(entry))


def _direct(method: str, which: str, *likely: Likely, **fields: Any) -> api.Tournament:
    remote = Remote()
    tournament: api.Tournament = remote.call(
        method, tournament_id=remote.tournament(which, *likely).id, **fields
    ).tournament
    return tournament


def _remove(method: str, which: str, player: str, reason: str) -> api.Entry:
    remote = Remote()
    id = remote.tournament(which).id
    entry: api.Entry = remote.call(
        method, tournament_id=id, entry=remote.entry_number(id, player), reason=reason
    ).entry
    return entry


def _report(tournament: api.Tournament, *lines: str, json: bool) -> None:
    if json:
        print_json(as_data(tournament))
    else:
        say(headline(tournament), *lines)
