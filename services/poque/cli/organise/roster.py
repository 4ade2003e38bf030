"""`poque roster`: lists of players."""

from pathlib import Path
from typing import Annotated

import typer

from poque.cli.options import Encoding
from poque.cli.organise.files import note_encoding
from poque.cli.organise.invitations import Cards, Inviting, Links, Qr
from poque.cli.render.output import Csv, Json, note, print_json, say, table
from poque.errors import BadInput
from poque.inputs.roster import Player, read_roster
from poque.words import counted

app = typer.Typer()

File = Annotated[Path, typer.Argument(help="A list of players: CSV, TSV, xlsx or one name a line.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook that lists the players.")]


@app.command()
def check(file: File, sheet: Sheet = None, encoding: Encoding = None, json: Json = False) -> None:
    """Show how a list of players would be read. It needs no server."""
    players = _read(file, sheet, encoding)
    if json:
        print_json([{"name": p.name, "tag": p.tag} | ({"bot": True} if p.bot else {}) for p in players])
    else:
        rows = ((count, p.name, p.tag, "yes" if p.bot else "") for count, p in enumerate(players, 1))
        say(*table(("", "Name", "Known by", "Bot"), rows), "", counted(len(players), "player"))


@app.command("import")
def import_roster(
    file: File,
    sheet: Sheet = None,
    encoding: Encoding = None,
    bots: Annotated[bool, typer.Option("--bots", help="All of the players are programs.")] = False,
    tokens: Annotated[
        Path | None,
        typer.Option(
            help="Save the new tokens in this CSV file, for you alone. With --links, `token` holds the link."
        ),
    ] = None,
    links: Links = None,
    qr: Qr = False,
    cards: Cards = None,
    renames: Annotated[
        bool,
        typer.Option(
            "--renames", help="Without asking, give accounts the new names and addresses that are clear."
        ),
    ] = False,
    preview: Annotated[
        bool, typer.Option("--preview", help="Only show who is new, changed and missing.")
    ] = False,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Make an account for each player who has none, all or nothing, and hand back their tokens."""
    # `check` does without gRPC, which is slow to import.
    from poque.cli.organise.roster_import import RosterImport

    inviting = Inviting(links, qr, cards)
    if tokens and cards and tokens.resolve() == cards.resolve():
        raise BadInput("--tokens and --cards need a file each.")
    players = [player._replace(bot=bots or player.bot) for player in _read(file, sheet, encoding)]
    importing = RosterImport(players, json=json, csv=csv)
    if preview:
        importing.preview()
    else:
        importing.run(inviting, tokens, renames=renames)


def _read(file: Path, sheet: str | None, encoding: str | None) -> list[Player]:
    roster = read_roster(file, sheet, encoding)
    note_encoding(file, roster.encoding)
    for line in roster.notes:
        note(f"Note: {line}")
    return roster.players
