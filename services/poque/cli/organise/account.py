"""`poque account`: accounts, their tokens and their points."""

from typing import Annotated

import typer

from poque.cli import find
from poque.cli.render.amounts import time_words
from poque.cli.render.data import as_data, enum_word
from poque.cli.render.output import Json, print_json, say, table
from poque.cli.request import PAGE_SIZE, request
from poque.client import Client, connect
from poque.errors import Code, Refusal
from poque.inputs.names import folded
from poque.v1 import account_pb2, lobby_pb2
from poque.v1.account_pb2 import ROLE_DIRECTOR, ROLE_PLAYER, Account, Role
from poque.words import counted

app = typer.Typer()

Whose = Annotated[
    str | None, typer.Argument(metavar="[ACCOUNT]", help="Its name, tag or id. By default your own.")
]
Named = Annotated[str, typer.Argument(metavar="ACCOUNT", help="Its name, tag or id.")]
Bot = Annotated[bool, typer.Option("--bot", help="A program will play for it.")]


@app.command()
def create(
    name: str,
    tag: Annotated[
        str, typer.Option(help="What tells it from others of its name, such as an email address.")
    ] = "",
    bot: Bot = False,
    director: Annotated[
        bool, typer.Option("--director", help="It may make accounts and direct tournaments.")
    ] = False,
    json: Json = False,
) -> None:
    """Make an account, and print its token."""
    wanted = request(Account, name=name, tag=tag, bot=bot, role=ROLE_DIRECTOR if director else ROLE_PLAYER)
    asked = account_pb2.CreateAccountsRequest(accounts=[wanted])
    issued = connect().accounts.CreateAccounts(asked).accounts[0]
    if not issued.token:
        message = f"{name!r} has an account already. Reissue its token, or tell a namesake apart with --tag."
        raise Refusal(Code.ALREADY_EXISTS, "ACCOUNT_EXISTS", message)
    _report_token(issued.account, issued.token, json=json)


@app.command()
def sign_up(name: str, bot: Bot = False, json: Json = False) -> None:
    """Make an account of your own, where the operator allows it. It needs no token."""
    made = connect(token="").accounts.SignUp(request(account_pb2.SignUpRequest, name=name, bot=bot))
    _report_token(made.account, made.token, json=json)


@app.command("list")
def list_accounts(json: Json = False) -> None:
    """List the accounts."""
    accounts = find.accounts(connect())
    if json:
        print_json([as_data(account) for account in accounts])
    else:
        say(*table(("Name", "Tag", "Kind", "Id"), ((a.name, a.tag, _kind(a), a.id) for a in accounts)))


@app.command()
def show(whose: Whose = None, json: Json = False) -> None:
    """Show an account and its balance."""
    client = connect()
    account = _account(client, whose)
    asked = request(lobby_pb2.ListLedgerLinesRequest, account_id=account.id, page_size=1)
    balance = client.lobby.ListLedgerLines(asked).balance
    if json:
        print_json(as_data(account) | {"balance": balance})
    else:
        say(f"{_title(account)}, {_kind(account)}, has {counted(balance, 'point')}.")


@app.command()
def ledger(whose: Whose = None, json: Json = False) -> None:
    """List what an account has paid and won, newest first."""
    client = connect()
    asked = lobby_pb2.ListLedgerLinesRequest(account_id=_account(client, whose).id, page_size=PAGE_SIZE)
    pages = client.pages(client.lobby.ListLedgerLines, asked)
    lines = [line for page in pages for line in page.lines]
    balance = sum(line.points for line in lines)
    if json:
        print_json({"balance": balance, "lines": [as_data(line) for line in lines]})
        return
    rows = (
        (time_words(line.time.ToMilliseconds()), line.tournament_name, line.kind, line.points)
        for line in lines
    )
    say(*table(("Time", "Tournament", "For", "Points"), rows), "", f"Balance: {counted(balance, 'point')}")


@app.command()
def reissue(whose: Named, json: Json = False) -> None:
    """Print a new token for an account. The old one stops working."""
    client = connect()
    asked = request(account_pb2.ReissueTokenRequest, account_id=_account(client, whose).id)
    issued = client.accounts.ReissueToken(asked)
    _report_token(issued.account, issued.token, json=json)


@app.command()
def revoke(whose: Named, json: Json = False) -> None:
    """Stop an account's token from working, until another is issued."""
    client = connect()
    asked = request(account_pb2.RevokeTokenRequest, account_id=_account(client, whose).id)
    account = client.accounts.RevokeToken(asked).account
    if json:
        print_json(as_data(account))
    else:
        say(f"The token of {_title(account)} no longer works.")


def _account(client: Client, whose: str | None) -> Account:
    """A player may not list the accounts, but may name their own."""
    own = client.accounts.GetAccount(account_pb2.GetAccountRequest()).account
    if whose is None or whose == own.id:
        return own
    is_own = own.role != ROLE_DIRECTOR and folded(whose) == folded(own.name)
    return own if is_own else find.account(client, whose)


def _title(account: Account) -> str:
    return f"{account.name} ({', '.join(filter(None, (account.tag, account.id)))})"


def _kind(account: Account) -> str:
    kind = (
        "bot" if account.bot and account.role != ROLE_DIRECTOR else enum_word(Role.DESCRIPTOR, account.role)
    )
    return f"{kind}, revoked" if account.revoked else kind


def _report_token(account: Account, token: str, *, json: bool) -> None:
    if json:
        print_json(as_data(account) | {"token": token})
    else:
        say(f"The token of {_title(account)} is shown only this once:", token)
