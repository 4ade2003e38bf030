"""`poque opponents`: who can be challenged."""

from typing import Annotated

import typer

from poque.cli.render.output import Json, print_json, say, table
from poque.cli.request import PAGE_SIZE, request
from poque.client import Client, connect
from poque.errors import BadInput, Code, Refusal, nearest_name
from poque.inputs.members import Candidate, position_of
from poque.rules.games import named_game
from poque.v1.challenge_pb2 import ListOpponentsRequest, ListOpponentsResponse, Opponent
from poque.wire.data import as_data


def command(
    game: Annotated[str | None, typer.Option(help="Only those who can play this game.")] = None,
    json: Json = False,
) -> None:
    """List the house strategies and the willing bots that `poque challenge` can play now."""
    found = _listed(connect(), named_game(game).name if game else "")
    if json:
        print_json([as_data(each) for each in found.opponents])
        return
    rows = [
        (each.name, "house" if each.house else "bot", each.player_id, "busy" * each.busy)
        for each in found.opponents
    ]
    limits = found.limits
    say(
        *(table(("Name", "Kind", "Id", "Now"), rows) if rows else ["No one can be challenged just now."]),
        "",
        f"Running: {found.running:,} of {limits.at_once:,}."
        f" You may have {limits.an_account:,} at once, each of up to {limits.hands:,} hands.",
    )


def opponent_named(client: Client, wanted: str) -> Opponent:
    every = _listed(client).opponents
    candidates = [Candidate((each.name,), (each.player_id,), bot=True) for each in every]
    if (at := position_of(wanted, candidates)) is None:
        hint = nearest_name(wanted, (each.name for each in every)) or " `poque opponents` lists who can."
        raise BadInput(f"No one named {wanted[:80]!r} can be challenged by this account now.{hint}")
    return every[at]


def _listed(client: Client, game: str = "") -> ListOpponentsResponse:
    found = ListOpponentsResponse()
    asked = request(ListOpponentsRequest, game=game, page_size=PAGE_SIZE)
    for page in client.pages(client.challenges.ListOpponents, asked):
        found.MergeFrom(page)
    if not found.limits.at_once:
        raise Refusal(Code.FAILED_PRECONDITION, "CHALLENGES_OFF", "The operator has turned challenges off.")
    return found
