"""`poque account`: accounts, their tokens and their points, and changes to a member."""

import time
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import MEMBER_HELP, account_title
from poque.cli.options import NeededReason, Points
from poque.cli.organise import sign_up_codes
from poque.cli.organise.invitations import Cards, Invitation, Inviting, Links, Qr
from poque.cli.organise.member_record import record
from poque.cli.render.amounts import time_words
from poque.cli.render.output import Csv, Json, agreed, at_a_terminal, note, print_csv, print_json, say, table
from poque.cli.request import PAGE_SIZE, request
from poque.client import Client, connect
from poque.errors import BadInput, Code, Refusal
from poque.runtime.process.credentials import HOUSE
from poque.v1 import account_pb2, correction_pb2, lobby_pb2
from poque.v1.account_pb2 import ROLE_DIRECTOR, ROLE_PLAYER, Account, Role
from poque.wire.data import as_data, enum_word
from poque.wire.exports import ledger_sheet, members_sheet
from poque.words import counted

app = typer.Typer()
app.add_typer(
    sign_up_codes.app,
    name="code",
    help="Make, list and end the codes that a class signs up with.",
    no_args_is_help=True,
)

Whose = Annotated[str | None, typer.Argument(metavar="[ACCOUNT]", help=f"{MEMBER_HELP} By default your own.")]
Named = Annotated[str, typer.Argument(metavar="ACCOUNT", help=MEMBER_HELP)]
Bot = Annotated[bool, typer.Option("--bot", help="A program will play for it.")]

_ASK_EVERY_S = 0.5
_ERASURE_ENDS = {
    correction_pb2.ERASURE_STATE_NOT_ERASED: "has not been erased",
    correction_pb2.ERASURE_STATE_DONE: "is erased from everything but earlier backups and exports",
}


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
    links: Links = None,
    qr: Qr = False,
    cards: Cards = None,
    json: Json = False,
) -> None:
    """Make an account, and print its token."""
    wanted = request(Account, name=name, tag=tag, bot=bot, role=ROLE_DIRECTOR if director else ROLE_PLAYER)
    asked = account_pb2.CreateAccountsRequest(accounts=[wanted])
    inviting = Inviting(links, qr, cards)
    with inviting.collecting(for_a_program=json) as invitations:
        issued = connect().accounts.CreateAccounts(asked).accounts[0]
        if not issued.token:
            advice = "Reinstate it" if issued.account.retired else "Reissue its token"
            message = f"{name!r} has an account already. {advice}, or tell a namesake apart with --tag."
            raise Refusal(Code.ALREADY_EXISTS, "ACCOUNT_EXISTS", message)
        invitations.append(Invitation(issued.account.name, issued.account.tag, inviting.link(issued.token)))
    _report_token(issued.account, inviting.link(issued.token), json=json)


@app.command()
def sign_up(
    name: str,
    code: Annotated[
        str, typer.Option(help="The code that the organiser handed out.", show_default=False)
    ] = "",
    tag: Annotated[
        str, typer.Option("--id", help="With a code: your student's id, or the like.", show_default=False)
    ] = "",
    bot: Bot = False,
    json: Json = False,
) -> None:
    """Make an account of your own, with a code or where sign-up is open. It needs no token."""
    if bool(code.strip()) != bool(tag.strip()):
        raise BadInput("--code and --id go together: the organiser's code, and the id that they know you by.")
    asked = request(account_pb2.SignUpRequest, name=name, bot=bot, code=code, tag=tag)
    made = connect(token="").accounts.SignUp(asked)
    _report_token(made.account, made.token, json=json)
    if not json:
        note("Set POQUE_TOKEN to it before you run other commands.")


@app.command("list")
def list_accounts(
    retired: Annotated[bool, typer.Option("--retired", help="Retired and erased members too.")] = False,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """List the accounts."""
    accounts = find.accounts(connect(), retired=retired)
    if json:
        print_json([as_data(account) for account in accounts])
    elif csv:
        print_csv(*members_sheet(accounts))
    else:
        say(*table(("Name", "Tag", "Kind", "Id"), ((a.name, a.tag, _kind(a), a.id) for a in accounts)))


@app.command()
def show(whose: Whose = None, json: Json = False) -> None:
    """Show an account and its balance."""
    client = connect()
    account = find.account(client, whose)
    asked = request(lobby_pb2.ListLedgerLinesRequest, account_id=account.id, page_size=1)
    balance = client.lobby.ListLedgerLines(asked).balance
    if json:
        print_json(as_data(account) | {"balance": balance})
    else:
        say(f"{account_title(account)}, {_kind(account)}, has {counted(balance, 'point')}.")


@app.command()
def ledger(
    whose: Whose = None,
    house: Annotated[bool, typer.Option("--house", help="The house's own ledger. For a director.")] = False,
    json: Json = False,
    csv: Csv = False,
) -> None:
    """List what an account has paid and won, newest first."""
    if house and whose:
        raise BadInput("Name an account or give --house, not both.")
    client = connect()
    account = Account(id=HOUSE, name="The house") if house else find.account(client, whose)
    asked = lobby_pb2.ListLedgerLinesRequest(account_id=account.id, page_size=PAGE_SIZE)
    pages = client.pages(client.lobby.ListLedgerLines, asked)
    lines = [line for page in pages for line in page.lines]
    balance = sum(line.points for line in lines)
    if json:
        whose_data = {"account_id": account.id, "name": account.name}
        print_json(whose_data | {"balance": balance, "lines": [as_data(line) for line in lines]})
        return
    if csv:
        print_csv(*ledger_sheet(lines))
        return
    say(account.name if house else account_title(account), "")
    rows = (
        (
            time_words(each.time.ToMilliseconds(), seconds=True),
            each.date,
            each.tournament_name,
            each.kind,
            each.points,
            each.reason,
        )
        for each in lines
    )
    headings = ("Time", "Night", "Tournament", "For", "Points", "Why")
    say(*table(headings, rows), "", f"Balance: {counted(balance, 'point')}")


app.command()(record)


@app.command(context_settings={"ignore_unknown_options": True})
def adjust(whose: Named, points: Points, reason: NeededReason, json: Json = False) -> None:
    """Add to an account's points or take some away, with no tournament, as when a balance is settled."""
    client = connect()
    account = find.account(client, whose)
    asked = request(correction_pb2.AdjustBalanceRequest, account_id=account.id, points=points, reason=reason)
    adjusted = client.corrections.AdjustBalance(asked)
    if json:
        print_json({"account_id": account.id} | as_data(adjusted))
    else:
        say(f"{account_title(account)} now has {counted(adjusted.balance, 'point')}.")


@app.command()
def reissue(
    whose: Named, links: Links = None, qr: Qr = False, cards: Cards = None, json: Json = False
) -> None:
    """Print a new token for an account. The old one stops working."""
    client = connect()
    asked = request(account_pb2.ReissueTokenRequest, account_id=find.account(client, whose).id)
    inviting = Inviting(links, qr, cards)
    with inviting.collecting(for_a_program=json) as invitations:
        issued = client.accounts.ReissueToken(asked)
        invitations.append(Invitation(issued.account.name, issued.account.tag, inviting.link(issued.token)))
    _report_token(issued.account, inviting.link(issued.token), json=json)


@app.command()
def revoke(whose: Named, json: Json = False) -> None:
    """Stop an account's token from working, until another is issued."""
    client = connect()
    asked = request(account_pb2.RevokeTokenRequest, account_id=find.account(client, whose).id)
    account = client.accounts.RevokeToken(asked).account
    _report(account, f"The token of {account_title(account)} no longer works.", json=json)


@app.command()
def rename(
    whose: Named, name: Annotated[str, typer.Argument(help="The new name.")], json: Json = False
) -> None:
    """Give a member a new name. Their token, points and record stay theirs."""
    client = connect()
    asked = request(account_pb2.UpdateAccountRequest, account_id=find.account(client, whose).id, name=name)
    _update(client, asked, "The account is now {}.", json=json)


@app.command()
def set_tag(
    whose: Named,
    tag: Annotated[str, typer.Argument(help='The new email address or other tag, or "" for none.')],
    json: Json = False,
) -> None:
    """Change a member's address."""
    client = connect()
    asked = request(account_pb2.UpdateAccountRequest, account_id=find.account(client, whose).id, tag=tag)
    _update(client, asked, "The account is now {}.", json=json)


@app.command()
def retire(whose: Named, json: Json = False) -> None:
    """Take a member off the lists, and out of tournaments that have not started. Their record stays."""
    client = connect()
    asked = account_pb2.UpdateAccountRequest(account_id=find.account(client, whose).id, retired=True)
    _update(client, asked, "{} has retired.", json=json)


@app.command()
def reinstate(whose: Named, json: Json = False) -> None:
    """Bring a retired member back."""
    client = connect()
    asked = account_pb2.UpdateAccountRequest(account_id=find.account(client, whose).id, retired=False)
    _update(client, asked, "{} is a member again.", json=json)


@app.command()
def merge(
    whose: Annotated[str, typer.Argument(metavar="ACCOUNT", help=f"The one that goes. {MEMBER_HELP}")],
    into: Annotated[str, typer.Argument(help="The one that stays, with its name and token.")],
    json: Json = False,
) -> None:
    """Make two accounts of one member into one. It cannot be undone."""
    client = connect()
    going, heir = find.account(client, whose), find.account(client, into)
    asked = account_pb2.MergeAccountsRequest(account_id=going.id, into_account_id=heir.id)
    heir = client.accounts.MergeAccounts(asked).account
    _report(heir, f"{account_title(going)} is merged into {account_title(heir)}.", json=json)


@app.command()
def erase(
    whose: Named,
    yes: Annotated[bool, typer.Option("--yes", help="Do it without asking.")] = False,
    json: Json = False,
) -> None:
    """Forget a member's name and address, at their request. It cannot be undone."""
    client = connect()
    account = find.account(client, whose)
    if not yes and not at_a_terminal():
        raise BadInput(f"Erasing {account_title(account)} cannot be undone. Add --yes to do it.")
    if not yes and not agreed(f"Erase {account_title(account)}? It cannot be undone."):
        raise typer.Abort
    account = client.accounts.EraseAccount(account_pb2.EraseAccountRequest(account_id=account.id)).account
    later = f"`poque account erasure {account.id}` says when the name has left all but earlier backups."
    _report(account, f"The account is now {account_title(account)}. {later}", json=json)


@app.command()
def erasure(
    whose: Named,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until it is done.")] = False,
    json: Json = False,
) -> None:
    """Say how far the erasure of a member has come."""
    client = connect()
    account = find.account(client, whose)
    asked = correction_pb2.GetErasureRequest(account_id=account.id)
    while (answer := client.corrections.GetErasure(asked)).state not in _ERASURE_ENDS and wait:
        time.sleep(_ASK_EVERY_S)
    if json:
        print_json({"account_id": account.id} | as_data(answer))
    else:
        words = _ERASURE_ENDS.get(answer.state) or "is being erased. Add --wait to wait for the end"
        say(f"{account_title(account)} {words}.")


def _update(client: Client, asked: account_pb2.UpdateAccountRequest, words: str, *, json: bool) -> None:
    account = client.accounts.UpdateAccount(asked).account
    _report(account, words.format(account_title(account)), json=json)


def _report(account: Account, line: str, *, json: bool) -> None:
    if json:
        print_json(as_data(account))
    else:
        say(line)


def _kind(account: Account) -> str:
    kind = (
        "bot" if account.bot and account.role != ROLE_DIRECTOR else enum_word(Role.DESCRIPTOR, account.role)
    )
    if account.erased:
        return f"{kind}, erased"
    return kind + ", retired" * account.retired + ", revoked" * account.revoked


def _report_token(account: Account, token: str, *, json: bool) -> None:
    if json:
        print_json(as_data(account) | {"token": token})
    else:
        say(f"The token of {account_title(account)} is shown only this once:", token)
