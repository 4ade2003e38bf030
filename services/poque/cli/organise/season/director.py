"""The commands of `poque season` that make and change one."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from poque.cli import find
from poque.cli.naming import MEMBER_HELP, account_title
from poque.cli.options import NeededReason
from poque.cli.organise.season.words import Which, report, settings_lines
from poque.cli.render.output import Json, print_json, say, table, warn
from poque.cli.render.tournaments import Reason
from poque.cli.request import PAGE_SIZE, request
from poque.client import Client, connect
from poque.errors import BadInput
from poque.inputs import typed
from poque.inputs.names import folded
from poque.inputs.season_file import read_season_file
from poque.plan.fields import MOST_ENTRANTS, MOST_POINTS
from poque.plan.scoring import Finish
from poque.v1 import seasons_pb2 as api
from poque.wire.data import as_data
from poque.wire.season import season_to_proto
from poque.words import figure

app = typer.Typer()
_command = partial(app.command, rich_help_panel="Organise")

File = Annotated[Path, typer.Argument(help="A season file, in TOML.", show_default=False)]
Event = Annotated[
    str,
    typer.Argument(
        help="A series or a tournament, by its name or id, or one of the season's nights by its date."
    ),
]
_PLACES_SHOWN = 20


@_command()
def check(
    file: File,
    entrants: Annotated[
        int, typer.Option(min=2, max=MOST_ENTRANTS, help="The size of a night's field.")
    ] = 10,
    buy_in: Annotated[int, typer.Option(min=0, max=MOST_POINTS, help="A night's buy-in.")] = 10,
    json: Json = False,
) -> None:
    """Validate a season file, and show what each place would score. It needs no server."""
    plan = read_season_file(file)
    settings, places = season_to_proto(plan), range(1, entrants + 1)
    points = [figure(plan.scoring.score(Finish(place, entrants, buy_in))) for place in places]
    if json:
        print_json({"settings": as_data(settings), "points": points})
        return
    say(
        plan.name, *settings_lines(settings), "", f"With {entrants:,} entrants, no knockouts and no winnings:"
    )
    say(*table(("Place", "Points"), zip(places, points[:_PLACES_SHOWN], strict=False)))


@_command()
def create(file: File, reason: Reason = "", json: Json = False) -> None:
    """Create a season from a file."""
    settings, client = season_to_proto(read_season_file(file)), connect()
    asked = request(api.CreateSeasonRequest, settings=_with_final(client, settings), reason=reason)
    report(client, client.seasons.CreateSeason(asked).season, json=json)


@_command()
def edit(which: Which, file: File, reason: Reason = "", json: Json = False) -> None:
    """Replace a season's settings with a file's. New scoring applies to old results too."""
    settings, client = season_to_proto(read_season_file(file)), connect()
    season_id = find.season(client, which).id
    asked = request(
        api.UpdateSeasonRequest, season_id=season_id, settings=_with_final(client, settings), reason=reason
    )
    report(client, client.seasons.UpdateSeason(asked).season, json=json)


@_command()
def add(
    which: Which,
    event: Event,
    weight: Annotated[float, typer.Option(help="What its points are multiplied by. 0 for a friendly.")] = 1,
    reason: Reason = "",
    json: Json = False,
) -> None:
    """Have a series or a tournament count, even one that is over, or change its weight."""
    _count(which, event, api.SeasonCount(weight=weight), reason, json=json)


@_command()
def remove(which: Which, event: Event, reason: Reason = "", json: Json = False) -> None:
    """Take a series, a tournament or a night that was brought in out of a season."""
    _count(which, event, api.SeasonCount(removed=True), reason, json=json)


# A negative number is no option.
@_command(context_settings={"ignore_unknown_options": True})
def adjust(
    which: Which,
    member: Annotated[str, typer.Argument(metavar="ACCOUNT", help=MEMBER_HELP)],
    points: Annotated[str, typer.Argument(help="Such as 5, or -2.5 to take some away.")],
    reason: NeededReason,
    json: Json = False,
) -> None:
    """Add to a member's season points, or take from them."""
    try:
        amount = typed.number(points.removeprefix("+"))
    except BadInput as error:
        raise BadInput(f"POINTS: {error}") from None
    client = connect()
    season_id, account = find.season(client, which).id, find.account(client, member)
    asked = request(
        api.AdjustSeasonPointsRequest,
        season_id=season_id,
        account_id=account.id,
        points=amount,
        reason=reason,
    )
    season = client.seasons.AdjustSeasonPoints(asked).season
    if json:
        print_json(as_data(season))
    else:
        change = f"{'up' if amount > 0 else 'down'} by {figure(abs(amount))}"
        say(f"In {season.settings.name}, the points of {account_title(account)} go {change}.")


@_command()
def end(which: Which, reason: Reason = "", json: Json = False) -> None:
    """End a season now, and call its leaders to the final. Run it again if the leaders have changed."""
    client = connect()
    asked = request(api.EndSeasonRequest, season_id=find.season(client, which).id, reason=reason)
    season = client.seasons.EndSeason(asked).season
    report(client, season, json=json)
    if season.settings.HasField("final") and (season.finalists or not season.final_pending):
        warn(_passed_over(client, season))


def _passed_over(client: Client, season: api.Season) -> Iterator[str]:
    """The leaders who cannot play, and so gave way to the next."""
    unable = {each.id: each for each in find.accounts(client) if each.retired or each.revoked}
    called = {each.account_id for each in season.finalists}
    is_full = len(called) >= season.settings.final.places
    asked = api.ListSeasonStandingsRequest(season_id=season.id, page_size=PAGE_SIZE)
    pages = client.pages(client.seasons.ListSeasonStandings, asked)
    for row in (row for page in pages for row in page.standings):
        if row.points <= 0 or (is_full and row.rank > season.finalists[-1].rank):
            return
        if (account := unable.get(row.account_id)) and account.id not in called:
            cause = "erased" if account.erased else "retired" if account.retired else "revoked"
            yield f"{row.name}, ranked {row.rank:,}, is passed over for the final: the account is {cause}."


def _with_final(client: Client, settings: api.SeasonSettings) -> api.SeasonSettings:
    if settings.HasField("final"):
        settings.final.tournament_id = find.tournament(client, settings.final.tournament_id, find.not_over).id
    return settings


def _count(which: str, event: str, count: api.SeasonCount, reason: str, *, json: bool) -> None:
    client = connect()
    season = find.season(client, which)
    count.MergeFrom(_event(client, season, event))
    asked = request(api.CountTowardsSeasonRequest, season_id=season.id, count=count, reason=reason)
    report(client, client.seasons.CountTowardsSeason(asked).season, json=json)


def _event(client: Client, season: api.Season, wanted: str) -> api.SeasonCount:
    """A series' name means all its occurrences."""
    if any(folded(wanted.strip()) in (it.id, folded(it.settings.name)) for it in find.all_series(client)):
        return api.SeasonCount(series_id=find.series(client, wanted).id)
    asked = api.ListSeasonStandingsRequest(season_id=season.id, page_size=1)
    nights = client.seasons.ListSeasonStandings(asked).nights
    ids = [night.tournament_id for night in nights if wanted in (night.tournament_id, night.date)]
    if len(ids) > 1:
        raise BadInput(f"{wanted!r} may be the night {' or '.join(ids)}. Give its id.")
    ids = ids or [each.tournament_id for each in season.counts if each.tournament_id == wanted]
    return api.SeasonCount(tournament_id=ids[0] if ids else find.tournament(client, wanted, find.not_over).id)
