"""The commands of `poque tournament` that only some formats answer."""

from functools import partial

import typer

from poque.cli import find
from poque.cli.render.data import as_data
from poque.cli.render.formats import round_words
from poque.cli.render.output import Json, print_json, say, table
from poque.cli.render.tournaments import Which, headline
from poque.cli.request import PAGE_SIZE
from poque.client import connect
from poque.errors import BadInput
from poque.v1 import formats_pb2 as api

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Follow")


@_command()
def rounds(which: Which, json: Json = False) -> None:
    """Show a shootout's rounds, with each table's players and winner."""
    client = connect()
    tournament = find.tournament(client, which, find.last_played, find.coming)
    if tournament.settings.format != "shootout":
        raise BadInput(
            f"{tournament.settings.name} ({tournament.id}) is not a shootout, so it has no rounds."
        )
    asked = api.ListRoundsRequest(tournament_id=tournament.id, page_size=PAGE_SIZE)
    pages = list(client.pages(client.formats.ListRounds, asked))
    matches = [match for page in pages for match in page.matches]
    found = [(each, [match for match in matches if match.round == each.number]) for each in pages[-1].rounds]
    if json:
        print_json([as_data(each) | {"matches": [*map(as_data, its)]} for each, its in found])
        return
    lines = [headline(tournament)]
    for each, its in found:
        to_come = "" if each.begun else ", to come"
        lines += ["", f"Round {each.number}{to_come}: {round_words(each.players, each.tables, each.byes)}"]
        lines += table(("Table", "Winner", "Players"), map(_match_row, its)) if its else []
    say(*lines)


def _match_row(match: api.Match) -> tuple[int, str, str]:
    names = {each.entry: f"{each.name} (bot)" if each.bot else each.name for each in match.players}
    players = "a bye" if match.bye else "a walkover" if match.walkover else ", ".join(names.values())
    return match.table, names.get(match.winner, ""), players or "no one"
