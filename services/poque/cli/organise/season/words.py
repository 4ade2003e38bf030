"""What the commands of `poque season` share: naming a season, and telling of one."""

from contextlib import suppress
from typing import Annotated

import typer

from poque.cli.naming import Names
from poque.cli.render.amounts import time_words
from poque.cli.render.output import print_json, say, table
from poque.client import Client
from poque.errors import Refusal
from poque.plan.scoring import TABLE
from poque.v1.lobby_pb2 import GetSeriesRequest, GetTournamentRequest
from poque.v1.seasons_pb2 import Season, SeasonCount, SeasonSettings
from poque.wire.data import as_data
from poque.words import counted, figure

Which = Annotated[str, typer.Argument(metavar="SEASON", help="Its id, the start of its id, or its name.")]


def settings_lines(settings: SeasonSettings, final_title: str = "") -> list[str]:
    scoring, final = settings.scoring, settings.final
    parts = ["by a table" if scoring.formula == TABLE else scoring.formula]
    parts += [f"{figure(scoring.knockout)} a knockout"] if scoring.knockout else []
    parts += [f"{figure(scoring.attendance)} for playing"] if scoring.attendance else []
    parts += [f"the best {counted(scoring.best, 'night')}"] if scoring.best else []
    parts += ["house bots count" if scoring.house_bots else "no house bots"]
    last = f"{settings.last_date} in {settings.zone}" if settings.last_date else "the director's word"
    lines = [f"Dates    {settings.first_date or 'any'} to {last}", f"Scoring  {', '.join(parts)}"]
    if settings.HasField("final"):
        called = "invited to" if final.entry == "invite" else "entered in"
        lines.append(f"Final    the best {final.places:,} are {called} {final_title or final.tournament_id}")
    return lines


def report(client: Client, season: Season, *, json: bool) -> None:
    if json:
        print_json(as_data(season))
        return
    settings, final_id = season.settings, season.settings.final.tournament_id
    say(
        f"{settings.name} ({season.id})",
        *settings_lines(settings, final_id and _tournament_title(client, final_id)),
        *(_count(client, count) for count in season.counts),
    )
    if season.HasField("end_time"):
        say(f"Ended    {time_words(season.end_time.ToMilliseconds(), season.settings.zone)}")
        if season.final_pending:
            say("The leaders are called to the final once the last night has finished.")
    if season.finalists:
        names = Names(season.finalists)
        rows = ((each.rank, names.of(each), each.state, each.refusal) for each in season.finalists)
        say("", *table(("Rank", "Finalist", "State", "Why"), rows))


def _tournament_title(client: Client, id: str) -> str:
    """Only the id of a night that was brought in, or of one in an archive that is down."""
    with suppress(Refusal):
        found = client.lobby.GetTournament(GetTournamentRequest(tournament_id=id)).tournament
        return f"{found.settings.name} ({id})"
    return id


def _series_title(client: Client, id: str) -> str:
    with suppress(Refusal):
        found = client.lobby.GetSeries(GetSeriesRequest(series_id=id)).series
        return f"the series {found.settings.name} ({id})"
    return f"the series {id}"


def _count(client: Client, count: SeasonCount) -> str:
    series_id = count.series_id
    what = _series_title(client, series_id) if series_id else _tournament_title(client, count.tournament_id)
    return (
        f"Omits    {what}" if count.removed else f"Counts   {what}, with a weight of {figure(count.weight)}"
    )
