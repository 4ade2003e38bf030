"""The commands of `poque tournament` that put things right after the end (rule 8.3)."""

from functools import partial
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import MEMBER_HELP
from poque.cli.options import NeededReason, Points
from poque.cli.render.output import Json, print_json, say
from poque.cli.render.tournaments import Which, headline, player_name
from poque.cli.request import request
from poque.client import connect
from poque.v1 import correction_pb2
from poque.v1 import tournament_pb2 as api
from poque.wire.data import as_data
from poque.words import counted

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Correct")


@_command()
def void(which: Which, reason: NeededReason, json: Json = False) -> None:
    """Void a finished tournament: all points go back, and it counts for nothing. It cannot be undone."""
    client = connect()
    id = find.tournament(client, which, _finished).id
    asked = request(correction_pb2.VoidTournamentRequest, tournament_id=id, reason=reason)
    tournament = client.corrections.VoidTournament(asked).tournament
    if json:
        print_json(as_data(tournament))
    else:
        say(headline(tournament), "All its points have gone back.")


@_command(context_settings={"ignore_unknown_options": True})
def adjust(
    which: Which,
    player: Annotated[str, typer.Argument(help=f"{MEMBER_HELP} Or the number of their entry.")],
    points: Points,
    reason: NeededReason,
    json: Json = False,
) -> None:
    """Give a player of a finished tournament points, or take some away."""
    client = connect()
    tournament = find.tournament(client, which, _finished)
    asked = request(
        correction_pb2.AdjustEntryRequest,
        tournament_id=tournament.id,
        entry=find.entry_number(client, tournament.id, player),
        points=points,
        reason=reason,
    )
    entry = client.corrections.AdjustEntry(asked).entry
    if json:
        print_json(as_data(entry))
    else:
        change = f"{'is given' if points > 0 else 'loses'} {counted(abs(points), 'point')}"
        say(headline(tournament), f"{player_name(entry)}, entry {entry.number}, {change}.")


def _finished(namesakes: list[api.Tournament]) -> list[api.Tournament]:
    """All of them, so that a series' name is never taken for the wrong night."""
    return [each for each in namesakes if each.state == api.TOURNAMENT_STATE_FINISHED]
