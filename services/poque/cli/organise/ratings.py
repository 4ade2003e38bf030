"""`poque ratings`."""

from itertools import islice
from typing import Annotated

import typer

from poque.cli.naming import Names
from poque.cli.render.amounts import tenths
from poque.cli.render.output import Json, print_json, say, table
from poque.cli.request import PAGE_SIZE
from poque.client import connect
from poque.v1 import lobby_pb2
from poque.wire.data import as_data


def command(
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="The most to list.")] = 100, json: Json = False
) -> None:
    """Show the ratings of players and of house bots' strategies, best first."""
    client = connect()
    asked = lobby_pb2.ListRatingsRequest(page_size=PAGE_SIZE)
    pages = client.pages(client.lobby.ListRatings, asked)
    ratings = list(islice((rating for page in pages for rating in page.ratings), limit))
    if json:
        print_json([as_data(rating) for rating in ratings])
        return
    names = Names(ratings)
    rows = [
        (r.rank, names.of(r), tenths(r.rating), f"{r.mu:z.1f} ± {r.sigma:.1f}", r.tournaments)
        for r in ratings
    ]
    say(*table(("Rank", "Player", "Rating", "Skill", "Played"), rows) if rows else ["No one is rated yet."])
