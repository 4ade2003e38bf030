"""The commands of `poque tournament` that only some formats answer."""

from functools import partial

import typer

from poque.cli import find
from poque.cli.naming import Names, by_entry
from poque.cli.render.formats import round_words, seats_words
from poque.cli.render.output import Json, print_json, say, table
from poque.cli.render.tournaments import Which, headline
from poque.cli.request import PAGE_SIZE
from poque.client import Client, connect
from poque.errors import BadInput
from poque.plan import Plan
from poque.v1 import formats_pb2 as api
from poque.wire.data import as_data, enum_word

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
    names = by_entry({each.entry: each.name for match in matches for each in match.players})
    for each, its in found:
        to_come = "" if each.begun else ", to come"
        lines += ["", f"Round {each.number}{to_come}: {round_words(each.players, each.tables, each.byes)}"]
        lines += (
            table(("Table", "Winner", "Players"), (_match_row(match, names) for match in its)) if its else []
        )
    say(*lines)


@_command()
def seats(which: Which, json: Json = False) -> None:
    """Show a satellite's seats, and who has them."""
    client = connect()
    tournament = find.tournament(client, which, find.last_played, find.coming)
    if not tournament.settings.HasField("satellite"):
        raise BadInput(
            f"{tournament.settings.name} ({tournament.id}) is not a satellite, so it gives no seats."
        )
    asked = api.ListSeatsRequest(tournament_id=tournament.id, page_size=PAGE_SIZE)
    pages = list(client.pages(client.formats.ListSeats, asked))
    won, target_id = [seat for page in pages for seat in page.seats], pages[-1].target_id
    if json:
        terms = as_data(tournament.settings.satellite) | {"seats": tournament.satellite_seats}
        print_json(terms | {"target_id": target_id, "won": [*map(as_data, won)]})
        return
    say(headline(tournament), seats_words(tournament) + (f", offered to {target_id}" if target_id else ""))
    if won:
        names = Names(won)
        rows = (
            (names.of(each), enum_word(api.WonSeatState.DESCRIPTOR, each.state), each.reason) for each in won
        )
        say("", *table(("Player", "Seat", "Why"), rows))


def with_target_id(client: Client, plan: Plan) -> Plan:
    """The name of a series stands for the series, and so for whichever night is next."""
    if plan.satellite is None:
        return plan
    target = plan.satellite.target
    if all(series.id != target for series in find.all_series(client)):
        try:
            found = find.tournament(client, target, find.coming, find.not_over)
        except BadInput as error:
            raise BadInput(f"satellite.target: {error}") from None
        target = found.id if found.id == target else found.series_id or found.id
    return plan.model_copy(update={"satellite": plan.satellite.model_copy(update={"target": target})})


def _match_row(match: api.Match, every_name: dict[int, str]) -> tuple[int, str, str]:
    names = {each.entry: every_name[each.entry] + " (bot)" * each.bot for each in match.players}
    players = "a bye" if match.bye else "a walkover" if match.walkover else ", ".join(names.values())
    return match.table, names.get(match.winner, ""), players or "no one"
