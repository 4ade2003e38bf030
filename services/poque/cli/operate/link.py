"""`poque link`"""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.organise.invitations import web_address
from poque.cli.render.output import say
from poque.client.discovery import local_platform
from poque.errors import BadInput, Code, Refusal
from poque.gateway.accounts.store import Accounts
from poque.operations.access import Access
from poque.runtime.process.credentials import token_hash
from poque.v1.account_pb2 import ROLE_DIRECTOR


def command(
    links: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The web app's address, for a browser on another machine."),
    ] = None,
) -> None:
    """Print a link that signs the director in to a local `poque up`. Whoever has it can run the club."""
    web = links and web_address(links)
    if (local := local_platform()) is None:
        message = "No `poque up` of yours is running. Under Compose, run `make link`."
        raise Refusal(Code.UNAVAILABLE, "NO_PLATFORM", message)
    access = Access.read(local["redis_url"], Path(local["credentials"]))
    say(director_link(web or local["web"], Path(local["director_token_file"]), access))


def director_link(web: str, token_file: Path, access: Access) -> str:
    """Raises Refusal if the link would not work."""
    try:
        token = token_file.read_text(errors="replace").strip()
    except OSError as error:
        raise BadInput(f"{token_file}: {error.strerror}. Restart `poque up` for a new one.") from None
    if not asyncio.run(_is_a_directors(token, access)):
        message = (
            f"The token in {token_file} is no longer a director's, so there is no link to sign in with."
            " For a new one, delete that file and restart `poque up`."
        )
        raise Refusal(Code.UNAUTHENTICATED, "TOKEN_INVALID", message)
    return f"{web}/#token={token}&club"


async def _is_a_directors(token: str, access: Access) -> bool:
    async with access.redis(timeout_s=5) as redis:
        holder = await Accounts(redis).holder_of(token_hash(token))
    return holder is not None and holder.role == ROLE_DIRECTOR
