"""`poque account code`: the codes that a class signs up with."""

from typing import Annotated

import typer

from poque.cli.render.amounts import time_words
from poque.cli.render.output import Json, print_json, say, table
from poque.cli.request import request
from poque.client import connect
from poque.plan.fields import DAY_MS
from poque.v1 import account_pb2 as api
from poque.wire.data import as_data, enum_word
from poque.wire.plan import duration
from poque.words import counted

app = typer.Typer()


@app.command()
def create(
    uses: Annotated[
        int | None, typer.Option(min=1, help="How many accounts it may make. By default 200.")
    ] = None,
    days: Annotated[
        int | None, typer.Option(min=1, max=366, help="For how long it works. By default 14.")
    ] = None,
    bots: Annotated[bool, typer.Option("--bots", help="Every account that it makes is a bot's.")] = False,
    json: Json = False,
) -> None:
    """Make a code to hand out."""
    lifetime = duration(days * DAY_MS) if days else None
    asked = request(api.CreateSignUpCodeRequest, most_uses=uses or 0, lifetime=lifetime, bots=bots)
    made = connect().accounts.CreateSignUpCode(asked).code
    if json:
        print_json(as_data(made))
        return
    say(
        f"The code {made.code} makes up to {counted(made.most_uses, 'account')}, until {_until(made)}.",
        "Each of the class gives it in the web app, or runs:",
        f"poque account sign-up NAME --code {made.code} --id ID",
    )


@app.command("list")
def list_codes(json: Json = False) -> None:
    """List the codes, newest first."""
    codes = connect().accounts.ListSignUpCodes(api.ListSignUpCodesRequest()).codes
    if json:
        print_json([as_data(code) for code in codes])
    elif codes:
        rows = (
            (
                code.code,
                enum_word(api.SignUpCodeState.DESCRIPTOR, code.state),
                f"{code.uses:,} of {code.most_uses:,}",
                _until(code),
                "bots" * code.bots,
            )
            for code in codes
        )
        say(*table(("Code", "State", "Used", "Until", "For"), rows))
    else:
        say("There are no codes. `poque account code create` makes one.")


@app.command()
def end(code: str, json: Json = False) -> None:
    """Stop a code from working. The accounts that it made stay."""
    ended = connect().accounts.EndSignUpCode(request(api.EndSignUpCodeRequest, code=code)).code
    if json:
        print_json(as_data(ended))
    else:
        say(f"The code {ended.code} no longer works. It made {counted(ended.uses, 'account')}.")


def _until(code: api.SignUpCode) -> str:
    return time_words(code.expire_time.ToMilliseconds())
