"""`poque hands`: save the hands that one has played."""

from pathlib import Path
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.exporting import write_hands
from poque.cli.play.find_tournament import say_if_asking_as_director
from poque.cli.render.output import Json, note, print_json, saving, say
from poque.cli.request import PAGE_SIZE
from poque.client import Client, connect
from poque.errors import BadInput
from poque.v1 import history_pb2 as api
from poque.words import counted


def command(
    folder: Annotated[Path, typer.Argument(help="Each tournament's hands go to its id's .phhs file here.")],
    tournaments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TOURNAMENT]...", help="Ids or names. With none, all that you have played."),
    ] = None,
    json: Json = False,
) -> None:
    """Save the hands that you were dealt into, with your cards and the proofs of their dealing."""
    if folder.suffix.lower() in (".phh", ".phhs") or folder.is_file():
        raise BadInput(f"{folder}: Name a folder. It gets a .phhs file for each tournament.")
    client = connect()
    named = [find.tournament(client, each, find.last_played, find.coming).id for each in tournaments or ()]
    saved = []
    for id in named or _played(client):
        lobby = find.own_entry(client, id)
        name, file = lobby.tournament.settings.name, folder / f"{id}.phhs"
        _make(folder)
        only = api.HandFilter(entry=lobby.entry.number)
        with saving(file) as out:
            count = write_hands(client, api.ExportHandsRequest(tournament_id=id, filter=only), out)
        saved.append({"id": id, "name": name, "file": str(file), "hands": count})
        if not json:
            say(f"{name}: {counted(count, 'hand')} saved in {file}")
    if json:
        print_json(saved)
    elif not saved:
        say("You have finished no hand.")
        say_if_asking_as_director()


def _played(client: Client) -> list[str]:
    pages = [
        *client.pages(client.history.ListMyTournaments, api.ListMyTournamentsRequest(page_size=PAGE_SIZE))
    ]
    if pages[0].incomplete:
        note(
            "The archive is still going through its hands, so a tournament may be missing. Try again shortly."
        )
    return [id for page in pages for id in page.tournament_ids]


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{folder}: {error.strerror}.") from None
