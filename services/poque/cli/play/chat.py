"""`poque chat`."""

import time
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

import typer

from poque.cli import chat, find
from poque.cli.naming import MEMBER_HELP
from poque.cli.render import output
from poque.cli.render.chat import channel_words, chat_words, namesakes_in
from poque.cli.render.output import Csv, Json, print_csv, print_json
from poque.cli.render.tournaments import Reason, Which, headline, night_words
from poque.cli.request import request
from poque.client import Client, connect
from poque.errors import Code, Refusal
from poque.v1 import chat_pb2 as api
from poque.v1 import director_pb2
from poque.v1.lobby_pb2 import GetTournamentRequest
from poque.v1.settings_pb2 import Member
from poque.wire.data import as_data
from poque.wire.states import OVER

app = typer.Typer()

Who = Annotated[str, typer.Argument(metavar="PLAYER", help=MEMBER_HELP)]
_READING_S = 1


class To(StrEnum):
    TABLE = "table"
    TOURNAMENT = "tournament"
    RAIL = "rail"


@app.command()
def say(
    which: Which,
    text: Annotated[str, typer.Argument(help="What to say, in at most 300 characters.")],
    to: Annotated[To | None, typer.Option(help="Where. By default, the nearest open to you.")] = None,
    table: Annotated[int, typer.Option(min=0, help="For a director: the table.", show_default=False)] = 0,
    json: Json = False,
) -> None:
    """Say a line at your table, to the tournament, or on the spectators' rail."""
    client, channel = connect(), api.ChatChannel.Value(f"CHAT_CHANNEL_{to.name if to else 'UNSPECIFIED'}")
    id = find.tournament(client, which).id
    asked = request(api.SayRequest, tournament_id=id, channel=channel, table=table, text=text)
    _print_each([client.chat.Say(asked).line], json=json)


@app.command()
def read(
    which: Which,
    last: Annotated[int, typer.Option(min=1, help="How many of the latest lines.")] = 50,
    follow: Annotated[bool, typer.Option("--follow", help="Go on until the tournament is over.")] = False,
    json: Json = False,
) -> None:
    """Show the latest lines that you may hear. With --json, print an object a line."""
    client = connect()
    id = _night_to_read(client, which, follow=follow)
    lines = chat.lines(client, id)[-last:]
    _print_each(lines, json=json)
    if follow:
        _follow(client, id, lines[-1].number if lines else 0, json=json)


@app.command()
def export(which: Which, csv: Csv = False, json: Json = False) -> None:
    """Print all of a tournament's chat with its times, the lines of those whom you have muted too."""
    client = connect()
    lines = chat.lines(client, _night_to_read(client, which), with_muted=True)
    if json:
        print_json([as_data(line) for line in lines])
    elif csv:
        print_csv(("time", "channel", "account_id", "name", "director", "text"), map(_row, lines))
    else:
        names = namesakes_in(lines)
        timed = [
            f"{line.time.ToDatetime():%Y-%m-%d %H:%M:%S} UTC {chat_words(line, names)}" for line in lines
        ]
        output.say(*timed or ["No chat is kept of this tournament."])


@app.command()
def mute(which: Which, who: Who, json: Json = False) -> None:
    """Stop hearing someone who has spoken or entered, there and in every other tournament."""
    client = connect()
    _report(chat.mute(client, find.tournament(client, which).id, who), "is muted", json=json)


@app.command()
def unmute(who: Who, json: Json = False) -> None:
    """Hear someone again."""
    _report(chat.unmute(connect(), who), "is heard again", json=json)


@app.command()
def mutes(json: Json = False) -> None:
    """List those whom you have muted."""
    speakers = connect().chat.ListMutes(api.ListMutesRequest()).speakers
    if json:
        print_json([as_data(each) for each in speakers])
    else:
        output.say(*output.table(("Name", "Account"), [(each.name, each.account_id) for each in speakers]))


@app.command(rich_help_panel="Direct")
def off(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Turn a tournament's chat off."""
    _switch(which, reason, off=True, json=json)


@app.command(rich_help_panel="Direct")
def on(which: Which, reason: Reason = "", json: Json = False) -> None:
    """Turn a tournament's chat on."""
    _switch(which, reason, off=False, json=json)


@app.command(rich_help_panel="Direct")
def silence(
    which: Which,
    who: Who,
    reason: Reason = "",
    lift: Annotated[bool, typer.Option("--lift", help="Let them speak again.")] = False,
    json: Json = False,
) -> None:
    """Keep a player or a spectator from speaking in a tournament."""
    client = connect()
    id, account = find.tournament(client, which, find.in_play, find.coming).id, find.account(client, who)
    member = Member(account_id=account.id)
    client.director.SilencePlayer(
        request(director_pb2.SilencePlayerRequest, tournament_id=id, member=member, lift=lift, reason=reason)
    )
    speaker = Member(account_id=account.id, name=account.name, bot=account.bot)
    _report(speaker, f"{'may speak again' if lift else 'is silenced'} in {id}", json=json)


def _night_to_read(client: Client, which: str, *, follow: bool = False) -> str:
    """The last to have started, as for results. One that is over cannot be followed, so then the next."""
    likely = () if follow else (find.in_play, find.last_played, find.coming)
    tournament = find.tournament(client, which, *likely)
    if which != tournament.id:
        other = " For another night, give its id." if tournament.series_id else ""
        output.note(f"The chat of {night_words(tournament)}.{other}")
    return tournament.id


def _switch(which: str, reason: str, *, off: bool, json: bool) -> None:
    client = connect()
    id = find.tournament(client, which, find.in_play, find.coming).id
    asked = request(director_pb2.SetChatRequest, tournament_id=id, off=off, reason=reason)
    tournament = client.director.SetChat(asked).tournament
    if json:
        print_json(as_data(tournament))
    else:
        output.say(headline(tournament), f"Chat is {'off' if tournament.chat_off else 'on'}.")


def _follow(client: Client, tournament_id: str, after: int, *, json: bool) -> None:
    is_over = False
    while not is_over:
        time.sleep(_READING_S)
        try:
            asked = GetTournamentRequest(tournament_id=tournament_id)
            state = client.lobby.GetTournament(asked).tournament.state
            lines = chat.lines(client, tournament_id, after=after)
        except Refusal as refusal:
            if refusal.code is not Code.UNAVAILABLE:
                raise
        else:
            _print_each(lines, json=json)
            is_over, after = state in OVER, lines[-1].number if lines else after


def _print_each(lines: Sequence[api.ChatLine], *, json: bool) -> None:
    names = namesakes_in(lines)
    for line in lines:
        if json:
            print_json(as_data(line))
        else:
            output.say(chat_words(line, names))


def _row(line: api.ChatLine) -> tuple[object, ...]:
    who = line.speaker
    return (
        line.time.ToJsonString(),
        channel_words(line),
        who.account_id,
        who.name,
        line.by_director,
        line.text,
    )


def _report(speaker: Member, what: str, *, json: bool) -> None:
    if json:
        print_json(as_data(speaker))
    else:
        output.say(f"{speaker.name} {what}.")
