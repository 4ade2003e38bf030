"""What the commands of `poque season` share: naming a season, and telling of one."""

from typing import Annotated

import typer

from poque.cli.naming import Names
from poque.cli.render.amounts import time_words
from poque.cli.render.data import as_data
from poque.cli.render.output import print_json, say, table
from poque.plan.scoring import TABLE
from poque.v1.seasons_pb2 import Season, SeasonCount, SeasonSettings
from poque.words import counted

Which = Annotated[str, typer.Argument(metavar="SEASON", help="Its id, the start of its id, or its name.")]


def figure(points: float) -> int | float:
    """Whole points are shown with no decimals."""
    return int(points) if points == int(points) else round(points, 2)


def settings_lines(settings: SeasonSettings) -> list[str]:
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
        lines.append(f"Final    the best {final.places:,} are {called} {final.tournament_id}")
    return lines


def report(season: Season, *, json: bool) -> None:
    if json:
        print_json(as_data(season))
        return
    say(
        f"{season.settings.name} ({season.id})", *settings_lines(season.settings), *map(_count, season.counts)
    )
    if season.HasField("end_time"):
        say(f"Ended    {time_words(season.end_time.ToMilliseconds(), season.settings.zone)}")
        if season.final_pending:
            say("The leaders are called to the final once the last night has finished.")
    if season.finalists:
        names = Names(season.finalists)
        rows = ((each.rank, names.of(each), each.state, each.refusal) for each in season.finalists)
        say("", *table(("Rank", "Finalist", "State", "Why"), rows))


def _count(count: SeasonCount) -> str:
    what = f"the series {count.series_id}" if count.series_id else count.tournament_id
    return (
        f"Omits    {what}" if count.removed else f"Counts   {what}, with a weight of {figure(count.weight)}"
    )
