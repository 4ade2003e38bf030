"""`poque faults`: an author's own timeouts and refused actions."""

from typing import Annotated

import typer

from poque.cli import find
from poque.cli.play.find_tournament import say_if_asking_as_director
from poque.cli.render.hands import fault_lines
from poque.cli.render.output import Json, note, print_json, say
from poque.client import connect
from poque.v1.history_pb2 import ListMyFaultsRequest, MyFault
from poque.wire.data import as_data


def command(
    which: Annotated[
        str | None,
        typer.Argument(metavar="[TOURNAMENT]", help="Its id or its name. With none, all of yours."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**5, help="The most to list.")] = 20,
    json: Json = False,
) -> None:
    """List your turns that timed out or were refused, the latest first, with what you held and could do."""
    client = connect()
    id = "" if which is None else find.tournament(client, which, find.last_played, find.coming).id
    if id:
        find.own_entry(client, id)
    faults: list[MyFault] = []
    for page in client.pages(
        client.history.ListMyFaults, ListMyFaultsRequest(tournament_id=id, page_size=limit + 1)
    ):
        faults += page.faults
        if len(faults) > limit:
            note(f"These are the latest {limit:,}. Raise --limit to see more.")
            break
    if page.incomplete:
        note("The archive is still going through its hands, so some may be missing. Ask again shortly.")
    if json:
        print_json([*map(as_data, faults[:limit])])
        return
    say(*fault_lines(faults[:limit]))
    if faults:
        latest = f"{faults[0].tournament_id} {faults[0].table}-{faults[0].hand}"
        say("", f"To see a whole hand: poque tournament hands {latest}")
    else:
        say_if_asking_as_director()
