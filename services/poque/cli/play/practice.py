"""`--practice`: a tournament against house bots, from a few options or from an organiser's file."""

import time
from contextlib import AbstractContextManager
from pathlib import Path

from poque.cli.play.find_tournament import Place, practice_place
from poque.cli.render.output import note
from poque.errors import BadInput
from poque.plan import Plan, make_plan
from poque.plan.fields import DAY_MS, MINUTE_MS
from poque.strategies import registry
from poque.v1.account_pb2 import Account
from poque.wire.plan import plan_to_proto


def plan_for(
    file: str | None, game: str | None, players: int | None, against: str | None, **more: object
) -> Plan:
    """`more` are settings for when there is no file. Raises BadInput before any process is started."""
    if file is None:
        plan = make_plan({"name": "Practice", "game": game or "draw-1895", **more})
        house_bots = {"fill_to": players or plan.seats, "strategy": _strategy(against, plan)}
        return make_plan({"name": plan.name, "game": plan.game, "house_bots": house_bots, **more})
    if game:
        raise BadInput("Give a tournament file or --game, not both: the file names its game.")
    from poque.inputs.tournament_file import read_tournament_file  # slow to import

    return _for_one_player(read_tournament_file(Path(file), round(time.time() * 1000)).plan, players, against)


def unhurried(plan: Plan) -> Plan:
    """With time for a person to sit in a debugger."""
    plan = plan.with_section("clock", turn_ms=60 * MINUTE_MS)
    return plan.with_section("league", thinking_ms=DAY_MS) if plan.league else plan


def place(
    plan: Plan, player: Account, seed: int | None, *, install_redis: bool
) -> AbstractContextManager[Place]:
    if seed is not None and not plan.level(1).hands:
        note("Note: its levels go by the clock, so with the same seed they may rise at other hands.")
    return practice_place(plan_to_proto(plan), player, seed=seed, install_redis=install_redis)


def _for_one_player(plan: Plan, players: int | None, against: str | None) -> Plan:
    """It starts at once and counts for nothing, and house bots stand in for those whom the file lists."""
    entries, bots = plan.entries, plan.house_bots
    named = sum(bots.counts.values())
    if players and players <= named:
        raise BadInput(f"--players must be at least {named + 1:,}: the file names {named:,} house bots.")
    listed = len({*entries.invited, *entries.roster})
    usual = max(bots.fill_to, listed + named) or plan.seats
    size = players or max(min(usual, entries.most), named + 1, entries.least)
    for strategy in bots.counts:
        registry.check_name(strategy)
    anyone = {"invited": (), "roster": (), "invitation_only": False, "outside_bots": True, "no_shows": "keep"}
    return plan.changed(
        entries=dict(entries) | anyone | {"least": 2, "most": size},
        house_bots=dict(bots) | {"fill_to": size, "strategy": _strategy(against, plan)},
        schedule={},
        chat={"off": plan.chat.off},
        season=None,
        satellite=None,
    )


def _strategy(against: str | None, plan: Plan) -> str:
    registry.check_name(name := (against or plan.house_bots.strategy).strip().lower())
    return name
