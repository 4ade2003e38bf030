"""`poque tournament check`: what a tournament file would do. It needs no server."""

from dataclasses import asdict
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import typer

from poque.cli.options import Encoding
from poque.cli.organise.files import File, read_file
from poque.cli.render.amounts import rough_length, stakes_words, time_words
from poque.cli.render.formats import league_words, rounds_preview, seats_preview
from poque.cli.render.output import Json, print_json, say, table, warn
from poque.cli.render.prizes import price_words
from poque.errors import BadInput, nearest
from poque.inputs.share_table import row_labels
from poque.inputs.typed import moment_ms
from poque.plan import Level, Plan
from poque.plan.estimate import Estimate
from poque.plan.fields import spell_ms
from poque.plan.league import League
from poque.plan.preview import Preview, preview
from poque.plan.schedule import from_ms
from poque.plan.sections import DEFAULT_STRATEGY
from poque.plan.warnings import warnings
from poque.runtime.process.clock import now_ms
from poque.words import counted

_PRIZES_SHOWN = 20


def check(
    file: File,
    entrants: Annotated[
        int | None, typer.Option(help="The size of field to preview, house bots included.")
    ] = None,
    after: Annotated[str | None, typer.Option(help="Show the starts after this time, not after now.")] = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Check a tournament file, and preview its starts, levels, prizes and length."""
    after_ms = now_ms()
    plan = read_file(file, encoding).plan
    if after is not None:
        # A date alone means its midnight.
        typed = f"{after} 00:00" if len(after) == len("2027-03-07") and after[4] == "-" else after
        try:
            after_ms = moment_ms(typed, plan.schedule.zone, after_ms)
        except BadInput as error:
            raise BadInput(f"--after: {error}") from None
    try:
        outlook = preview(plan, after_ms, entrants)
    except BadInput as error:
        raise BadInput(f"--entrants: {error}") from None

    notes = [*warnings(plan, outlook), *strategy_warnings(plan)]
    if json:
        print_json(_as_data(plan, outlook) | {"warnings": notes})
    elif plan.league:
        say(*_summary(plan), "", *_starts(plan, outlook.starts_ms), "", *_prizes(plan, outlook), "")
        say(*_league_length(plan.league, outlook))
    else:
        say(*_summary(plan), "", *_starts(plan, outlook.starts_ms), "", *_levels(outlook.levels), "")
        if outlook.rounds:
            say(*rounds_preview(outlook.rounds), "")
        if plan.satellite:
            say(seats_preview(plan.satellite, outlook.seats_won), "")
        say(*_prizes(plan, outlook), "", _length(plan, outlook.entrants, outlook.length))
    warn(notes)


def _as_data(plan: Plan, outlook: Preview) -> dict[str, Any]:
    zone, length = ZoneInfo(plan.schedule.zone), outlook.length
    return {
        "name": plan.name,
        "game": plan.game,
        "starts": [from_ms(ms).astimezone(zone).isoformat(timespec="seconds") for ms in outlook.starts_ms],
        "entrants": outlook.entrants,
        "prize_pool": outlook.totals.prize_pool,
        "prizes": outlook.prizes,
        "format": plan.format,
        "matches": outlook.matches,
        "league": plan.league
        and {
            "hands": plan.league.hands,
            "stack": plan.league.stack,
            "thinking_seconds": plan.league.thinking_ms / 1000,
        },
        "rounds": [each._asdict() for each in outlook.rounds],
        "satellite": outlook.seats_won and outlook.seats_won._asdict(),
        "totals": outlook.totals._asdict(),
        "seats": plan.seats,
        "stack": plan.stack,
        "levels": [_level_data(level) for level in outlook.levels],
        "estimate": {
            "levels": length and length.levels,
            "hands": length and length.hands,
            "seconds": length.ms // 1000 if length and plan.pace == "human" else None,
        },
    }


def _summary(plan: Plan) -> list[str]:
    entries, clock = plan.entries, plan.clock
    rules = ", ".join(f"{setting} = {value}" for setting, value in plan.rules.items())
    lines = [
        f"{plan.name}: {plan.game}{f' ({rules})' if rules else ''}, at {plan.pace} pace",
        *_format(plan),
        f"Turns of {spell_ms(clock.turn_ms)}, and a time bank of {spell_ms(clock.time_bank_ms)}",
        f"Entry is {'by invitation' if entries.invitation_only else 'open'}, for {entries.least:,} to "
        f"{entries.most:,}{'' if entries.outside_bots else '; no outside bots'}",
    ]
    if entries.invited or entries.roster:
        lists = ((entries.invited, "invited"), (entries.roster, "entered from the roster"))
        lines.append(", and ".join(f"{len(members):,} {how}" for members, how in lists if members))
    bots = [f"{count:,} {strategy}" for strategy, count in plan.house_bots.counts.items() if count]
    if plan.house_bots.fill_to:
        bots.append(f"{plan.house_bots.strategy} to fill the field to {plan.house_bots.fill_to:,}")
    if bots:
        lines.append(
            f"House bots: {', '.join(bots)}{'' if plan.house_bots.prizes else '; they play for no prizes'}"
        )
    if entries.late_levels:
        again = f", and re-entry {counted(entries.re_entries, 'time')}" if entries.re_entries else ""
        lines.append(f"Late registration to the end of level {entries.late_levels}{again}")
    if (rebuys := plan.rebuys) and rebuys.most:
        lines.append(
            f"Up to {counted(rebuys.most, 'rebuy')} of {rebuys.chips:,} chips for "
            f"{counted(rebuys.cost, 'point')}, to the end of level {rebuys.levels}"
        )
    if rebuys and (add_on := plan.add_on):
        lines.append(
            f"An add-on of {add_on.chips:,} chips for {counted(add_on.cost, 'point')}, "
            f"after level {rebuys.levels}"
        )
    return lines


def _format(plan: Plan) -> list[str]:
    if not (league := plan.league):
        return [f"Tables of {plan.seats}, {plan.stack:,} chips each, {price_words(plan.prizes)}"]
    level = plan.level(1)
    return [
        f"A league, in which every bot plays every other: {price_words(plan.prizes)}",
        f"Each match has {league_words(league.hands, league.stack, league.thinking_ms)}",
        f"Every hand begins with {plan.stack:,} chips each: {stakes_words(level.game, level.stakes)}",
    ]


def _league_length(league: League, outlook: Preview) -> list[str]:
    hands, rivals = outlook.matches * league.hands, outlook.entrants - 1
    return [
        f"With {outlook.entrants:,} entrants it has {hands:,} hands, at {counted(outlook.matches, 'table')}.",
        f"Each bot plays {rivals * league.hands:,}, at {counted(rivals, 'table')} at once.",
        "Its length depends on the machine and the bots.",
    ]


def _starts(plan: Plan, starts: list[int]) -> list[str]:
    schedule = plan.schedule
    full = f"as soon as {plan.entries.most:,} have entered"
    if not starts and schedule.cron:
        return ["Its dates leave it no start to come."]
    if schedule.reopen:
        return [f"It starts {full}, and the next opens at once."]
    if not starts:
        return [f"It starts {full if schedule.when_full else 'when the director says so'}."]
    heading = f"Starts ({schedule.zone}){f', or {full}' if schedule.when_full else ''}"
    return [heading, *(f"  {time_words(ms, schedule.zone)}" for ms in starts)]


def _levels(levels: list[Level]) -> list[str]:
    mixed = len({level.game for level in levels}) > 1
    rows = (
        (
            level.number,
            level.game.name if mixed else "",
            stakes_words(level.game, level.stakes),
            counted(level.hands, "hand") if level.hands else spell_ms(level.ms or 0),
            spell_ms(level.break_ms) if level.break_ms else "",
        )
        for level in levels
    )
    return table(("Level", "Game", "Stakes", "Length", "Break after"), rows)


def _prizes(plan: Plan, outlook: Preview) -> list[str]:
    prizes, totals, rows = outlook.prizes, outlook.totals, plan.prizes.shares_by_field
    lines = [
        f"Prizes for {outlook.entrants:,} entrants, from a pool of {counted(totals.prize_pool, 'point')}"
    ]
    lines += table(("Place", "Prize"), enumerate(prizes[:_PRIZES_SHOWN], 1)) if prizes else []
    if len(prizes) > _PRIZES_SHOWN:
        lines.append(f"and so on down to {prizes[-1]:,} for place {len(prizes):,}")
    others = (
        ("Added to the pool by the house", totals.added),
        (f"Put in by the house to reach its guarantee of {plan.prizes.guarantee:,}", totals.overlay),
        ("Bounties, apart from the pool", totals.bounties),
        ("Fees, kept by the house", totals.fees),
    )
    lines += (f"{what}: {points:,}" for what, points in others if points)
    if rows:
        shares = ("/".join(f"{share:g}" for share in row.shares) for row in rows)
        lines += ["", *table(("Entries", "Shares"), zip(row_labels(rows), shares, strict=True))]
    return lines


def _length(plan: Plan, entrants: int, length: Estimate | None) -> str:
    if length is None:
        return "At fast pace with levels in time, its length depends on the machine and the bots."
    hands = f"{counted(length.hands, 'hand')} a table"
    about = f"{rough_length(length.ms)} ({hands})" if plan.pace == "human" else hands
    return f"With {entrants:,} entrants it should last about {about}, and end near level {length.levels}."


def strategy_warnings(plan: Plan) -> list[str]:
    """Not errors, since the platform may have plug-ins that this computer lacks."""
    strategies = {*plan.house_bots.counts, plan.house_bots.strategy}
    if strategies <= {DEFAULT_STRATEGY}:
        return []
    from poque.strategies.registry import names  # slow to import

    unknown = sorted(strategies - set(names()))
    return [
        f"No strategy {strategy!r} is installed here.{nearest(strategy, names())}" for strategy in unknown
    ]


def _level_data(level: Level) -> dict[str, Any]:
    return {
        "level": level.number,
        "game": level.game.name,
        "rules": level.game.overrides,
        "stakes": asdict(level.stakes),
        "seconds": level.ms and level.ms / 1000,
        "hands": level.hands,
        "break_seconds": level.break_ms / 1000,
    }
