"""`poque roster`: lists of players."""

import re
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.options import Encoding
from poque.cli.organise.files import note_encoding
from poque.cli.render.output import Csv, Json, csv_text, note, print_csv, print_json, saving, say, table
from poque.errors import BadInput
from poque.inputs.names import folded
from poque.inputs.roster import Player, match_accounts, read_roster
from poque.words import counted

app = typer.Typer()

File = Annotated[Path, typer.Argument(help="A list of players: CSV, TSV, xlsx or one name a line.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook that lists the players.")]
_COLUMNS = ("name", "tag", "token")


@app.command()
def check(file: File, sheet: Sheet = None, encoding: Encoding = None, json: Json = False) -> None:
    """Show how a list of players would be read. It needs no server."""
    players = _read(file, sheet, encoding)
    if json:
        named = Counter(folded(player.name) for player in players)
        print_json([_as_data(player, has_namesake=named[folded(player.name)] > 1) for player in players])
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
        Path | None, typer.Option(help="Save the new tokens in this CSV file, for you alone.")
    ] = None,
    links: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Give each token as a link to the web app at this address."),
    ] = None,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """Make an account for each player who has none, all or nothing, and hand back their tokens."""
    # `check` does without gRPC, which is slow to import.
    from poque.cli import find
    from poque.client import connect
    from poque.v1.account_pb2 import Account, CreateAccountsRequest

    if links is not None and not re.fullmatch(r"https?://[^\s#?/][^\s#?]*", links):
        raise BadInput(f"--links: {links!r} is not the web app's address, such as https://club.example:8895.")
    prefix = f"{links.rstrip('/')}/#token=" if links else ""
    players, client = _read(file, sheet, encoding), connect()
    matches = match_accounts(players, find.accounts(client))
    accounts, new = dict(matches.known), matches.new
    issued: dict[Player, str] = {}
    if new and tokens and tokens.exists():
        raise BadInput(f"{tokens} exists, and may hold tokens that cannot be shown again. Name another file.")
    # The file is opened first, so that no token is issued with nowhere to go.
    with saving(tokens, mode=0o600) if new and tokens else nullcontext() as out:
        wanted = [Account(name=player.name, tag=player.tag, bot=bots or player.bot) for player in new]
        created = (
            client.accounts.CreateAccounts(CreateAccountsRequest(accounts=wanted)).accounts if new else ()
        )
        for player, made in zip(new, created, strict=True):
            accounts[player], issued[player] = made.account, made.token and prefix + made.token
        if out:
            out.write("\ufeff" + csv_text(_COLUMNS, ((p.name, p.tag, token) for p, token in issued.items())))

    rows = [(p.name, accounts[p].tag, "" if tokens else issued.get(p, "")) for p in players]
    if json:
        print_json(
            [
                {
                    "name": name,
                    "tag": tag,
                    "token": token or None,
                    "id": accounts[p].id,
                    "new": bool(issued.get(p)),
                }
                for p, (name, tag, token) in zip(players, rows, strict=True)
            ]
        )
    elif csv:
        print_csv(_COLUMNS, rows)
    elif new and not tokens:
        say(*table(("Name", "Known by", "Token"), rows), "")
    kept = f"The tokens are in {tokens}." if tokens else "A token is shown only this once."
    summary = (
        f"{counted(len(new), 'new account')}, {len(players) - len(new):,} unchanged. {kept if new else ''}"
    )
    (note if json or csv else say)(summary.strip())


def _read(file: Path, sheet: str | None, encoding: str | None) -> list[Player]:
    roster = read_roster(file, sheet, encoding)
    note_encoding(file, roster)
    for line in roster.notes:
        note(f"Note: {line}")
    return roster.players


def _as_data(player: Player, *, has_namesake: bool) -> dict[str, object]:
    return {
        "name": player.name,
        **({"tag": player.tag} if has_namesake else {}),
        **({"bot": True} if player.bot else {}),
    }
