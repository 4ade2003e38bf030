"""`poque tournament crosstable`: a league's scores, whole, of one player or of one match."""

import shutil
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import MEMBER_HELP
from poque.cli.organise.tournament.hands import biggest_hands
from poque.cli.render import leagues
from poque.cli.render.hands import hand_lines
from poque.cli.render.output import Csv, Json, print_csv, print_json, say
from poque.cli.render.tournaments import Which, headline, progress_words
from poque.client import Client, connect
from poque.errors import BadInput
from poque.v1.league_pb2 import GetCrosstableResponse, GetMatchRequest
from poque.wire import exports
from poque.wire.crosstable import Pairing, pairings
from poque.wire.data import as_data

_BIGGEST_SHOWN = 5


def crosstable(
    which: Which,
    player: Annotated[str | None, typer.Argument(help=f"Show this player's matches. {MEMBER_HELP}")] = None,
    rival: Annotated[
        str | None, typer.Argument(help="Plot their match with this one, and list its biggest hands.")
    ] = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Show a league's standings and who won what from whom, while it runs or afterwards."""
    if csv and player is not None:
        raise BadInput("--csv prints the whole crosstable, so name no player.")
    client = connect()
    tournament = find.tournament(client, which, find.last_played, find.coming)
    if not find.is_league(tournament):
        raise BadInput(
            f"{tournament.settings.name} ({tournament.id}) is not a league, so it has no crosstable."
        )
    results = find.results(client, tournament, with_matches=True)
    scores = results.crosstable
    assert scores is not None
    if player is not None:
        entries = [
            find.entry_number(client, tournament.id, each, results.entries)
            for each in (player, rival)
            if each is not None
        ]
        chosen = _pairings_of(scores, entries)
        if rival is not None:
            _report_match(client, tournament.id, scores, chosen[0], json=json)
        elif json:
            print_json([_pairing_data(each) for each in chosen])
        else:
            say(headline(tournament), "", *leagues.player_lines(scores, entries[0]))
    elif json:
        print_json(exports.crosstable_data(results))
    elif csv:
        print_csv(*exports.crosstable_sheet(results))
    else:
        say(
            headline(tournament),
            progress_words(tournament),
            "",
            *leagues.standing_lines(scores, results.entries),
        )
        if scores.matches:
            say("", *leagues.grid_lines(scores, shutil.get_terminal_size((120, 0)).columns))
            say("Name a player for their matches, or two for the plot and the biggest hands of one.")


def _pairings_of(scores: GetCrosstableResponse, entries: list[int]) -> list[Pairing]:
    if not scores.matches:
        raise BadInput("The league has no matches: they are drawn when it starts.")
    if len(set(entries)) < len(entries):
        raise BadInput("A match has two players, and you have named one twice.")
    found = [each for pair, each in pairings(scores).items() if list(pair[: len(entries)]) == entries]
    if not found:
        raise BadInput(f"There is no match of entry {' and '.join(map(str, entries))}.")
    return found


def _report_match(
    client: Client, id: str, scores: GetCrosstableResponse, pairing: Pairing, *, json: bool
) -> None:
    table = pairing.match.table
    answer = client.leagues.GetMatch(GetMatchRequest(tournament_id=id, table=table))
    pairing = Pairing.of(answer.match, pairing.own.entry)
    if json:
        running = [as_data(pairing.own_score(each)) for each in answer.running]
        biggest = [*map(as_data, biggest_hands(client, id, table, _BIGGEST_SHOWN))]
        print_json(_pairing_data(pairing) | {"running": running, "biggest_hands": biggest})
        return
    say(*leagues.match_lines(pairing, answer.running, leagues.names_in(scores), scores.hands_a_match))
    if hands := biggest_hands(client, id, table, _BIGGEST_SHOWN):
        say("", "Its biggest hands", *hand_lines(hands), "")
        say(f"To see one: poque tournament hands {id} {table}-{hands[0].number}")


def _pairing_data(pairing: Pairing) -> dict[str, object]:
    match, score = pairing.match, pairing.score
    sides = {"player": as_data(pairing.own), "rival": as_data(pairing.rival)}
    return {
        "table": match.table,
        "hands": match.hands,
        "over": match.over,
        **sides,
        "score": score and as_data(score),
    }
