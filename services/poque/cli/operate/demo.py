"""`poque demo`"""

import contextlib
import os
import time
from pathlib import Path
from typing import Annotated, TextIO

import typer
from rich.console import Console
from rich.live import Live
from rich.text import Text

from poque.cli import find
from poque.cli.options import InstallRedis
from poque.cli.render.output import note, print_json, saving, say
from poque.cli.render.tournaments import entry_table, overview
from poque.client import Client
from poque.errors import Code, Refusal
from poque.operations.launcher import Platform
from poque.plan import MOST_ENTRANTS, Plan, make_plan
from poque.runtime.process.clock import now_ms
from poque.strategies import registry
from poque.v1 import director_pb2, history_pb2, lobby_pb2
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED, Entry, Tournament
from poque.wire.plan import plan_to_proto
from poque.wire.states import OVER
from poque.words import plain

_LOOK_EVERY_S = 0.25
_PLACES_SHOWN = 20
_LARGE_FIELD = 300


def command(
    game: Annotated[str, typer.Option(help="One of those that `poque games` lists.")] = "draw-1895",
    players: Annotated[int, typer.Option(min=2, help="How many bots enter.")] = 60,
    bot: Annotated[str, typer.Option(help="The strategy that they play.")] = "book",
    histories: Annotated[Path | None, typer.Option(help="Write every hand to this .phhs file.")] = None,
    install_redis: InstallRedis = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Start a private platform, play a tournament of bots at fast pace, show it, and stop everything."""
    plan = bot_plan(game, players, bot)
    with contextlib.ExitStack() as stack:
        # Opened first, so that a bad path is told before the play and not after.
        file = stack.enter_context(saving(histories)) if histories else None
        platform = Platform(install_redis=install_redis, replicas=replicas_for(players))
        note("Starting Redis, the services and a Celery worker...")
        stack.enter_context(platform)
        client = stack.enter_context(Client(platform.address, platform.director_token))
        tournament = _follow(client, schedule(client, plan))
        standings = find.entries(client, tournament.id)
        if file:
            _export(client, tournament.id, file)
    (_print_json if as_json else _print_for_a_person)(tournament, standings)


def bot_plan(game: str, players: int, bot: str) -> Plan:
    registry.check_name(bot)
    return make_plan(
        {
            "name": "Demonstration",
            "game": game,
            "pace": "fast",
            "entries": {"most": MOST_ENTRANTS},
            "house_bots": {"counts": {bot: players}},
            "prizes": {"buy_in": 10},
        }
    )


def replicas_for(players: int) -> dict[str, int]:
    """The table service does half of all the work, so a large field gives a second core a replica of it."""
    return {"table": 2 if players >= _LARGE_FIELD and (os.cpu_count() or 1) > 1 else 1}


def schedule(client: Client, plan: Plan) -> str:
    request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(plan))
    request.settings.schedule.start_time.FromMilliseconds(now_ms() + 300)
    return client.director.CreateTournament(request).tournament.id


def _follow(client: Client, tournament_id: str) -> Tournament:
    console, told_level = Console(stderr=True), 0
    with Live(console=console, auto_refresh=False, transient=True) as live:
        while True:
            time.sleep(_LOOK_EVERY_S)
            try:
                request = lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
                tournament = client.lobby.GetTournament(request).tournament
            except Refusal as refusal:
                # Whatever has died is being started again.
                if refusal.code == Code.UNAVAILABLE:
                    continue
                raise
            if tournament.state in OVER:
                break
            if console.is_terminal:
                live.update(Text("\n".join(map(plain, overview(tournament)))), refresh=True)
            elif tournament.counts.tables and tournament.clock.level.number > told_level:
                told_level = tournament.clock.level.number
                note(_progress_line(tournament))
    if tournament.state != TOURNAMENT_STATE_FINISHED:
        raise Refusal(
            Code.ABORTED, "TOURNAMENT_OVER", f"The tournament was cancelled: {tournament.state_reason}"
        )
    return tournament


def _progress_line(tournament: Tournament) -> str:
    counts = tournament.counts
    leaders = ", ".join(f"{leader.name} {leader.chips:,}" for leader in tournament.leaders[:3])
    return (
        f"Level {tournament.clock.level.number}: players left {counts.players_left:,},"
        f" tables {counts.tables:,}; chip leaders {leaders}"
    )


def _export(client: Client, tournament_id: str, file: TextIO) -> None:
    note("Writing the hands...")
    request = history_pb2.ExportHandsRequest(
        tournament_id=tournament_id, viewpoint=history_pb2.VIEWPOINT_ORGANISER
    )
    for page in client.pages(client.history.ExportHands, request):
        file.write(page.phhs)


def _seconds(tournament: Tournament) -> float:
    return tournament.counts.play_duration.ToMilliseconds() / 1000


def _print_json(tournament: Tournament, standings: list[Entry]) -> None:
    print_json(
        {
            "standings": [
                {"place": each.place, "name": each.name, "prize": each.prize} for each in standings
            ],
            "prize_pool": tournament.prize_pool,
            "tables": tournament.counts.tables_at_start,
            "hands": tournament.counts.hands,
            "actions": tournament.counts.actions,
            "seconds": _seconds(tournament),
        }
    )


def _print_for_a_person(tournament: Tournament, standings: list[Entry]) -> None:
    counts, unshown = tournament.counts, len(standings) - _PLACES_SHOWN
    say("", *entry_table(standings[:_PLACES_SHOWN]), *([f"and {unshown:,} more"] if unshown > 0 else []), "")
    say(
        f"{standings[0].name} wins. {counts.entrants:,} bots played for a pool of"
        f" {tournament.prize_pool:,}: {counts.hands:,} hands and {counts.actions:,} actions in"
        f" {_seconds(tournament):.1f} s, each action synced to disk before it was acknowledged."
    )
