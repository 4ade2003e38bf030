"""`poque ratings`."""

from itertools import islice
from typing import Annotated

import typer

from poque.cli.remote import Remote, as_data
from poque.cli.render.output import Json, print_json, say, table
from poque.cli.render.tournaments import player_name


def command(
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="The most to list.")] = 100, json: Json = False
) -> None:
    """Show the ratings of players and of house bots' strategies, best first."""
    ratings = list(islice(Remote().each("ListRatings", "ratings"), limit))
    if json:
        print_json([as_data(rating) for rating in ratings])
        return
    rows = [
        (r.rank, player_name(r), round(r.rating, 1), f"{r.mu:.1f} ± {r.sigma:.1f}", r.tournaments)
        for r in ratings
    ]
    say(*table(("Rank", "Player", "Rating", "Skill", "Played"), rows) if rows else ["No one is rated yet."])
