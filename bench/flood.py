"""What one account's flood of heavy calls does to the players, and to the gateway's memory."""

import asyncio
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass, field

import psutil

from bench import flooder
from bench.latency import Room, Stopwatch
from bench.report import report
from poque.cli.operate.demo import bot_plan, schedule
from poque.client import Client
from poque.operations.launcher import Platform
from poque.plan import make_plan
from poque.runtime.process import open_files
from poque.v1 import account_pb2, director_pb2, lobby_pb2
from poque.wire.plan import plan_to_proto
from poque.wire.states import OVER

_WARM_UP_S = 3


@dataclass
class _Trial:
    """One kind of call, over all rounds."""

    quiet: list[float] = field(default_factory=list)
    flooded: list[float] = field(default_factory=list)
    outcomes: Counter[str] = field(default_factory=Counter)
    peak_memory: int = 0


def flood(players: int = 120, listed: int = 1000, bots: int = 60, rounds: int = 3, run_s: float = 5) -> None:
    open_files.raise_limit()
    with Platform() as platform, Client(platform.address, platform.director_token) as director:
        exported = _fill(director, listed, bots)
        wanted = account_pb2.CreateAccountsRequest(accounts=[{"name": "Flood"}])
        token = director.accounts.CreateAccounts(wanted).accounts[0].token
        room = Room(platform, players, think_s=lambda: random.uniform(0.05, 0.15))
        command = [sys.executable, "-m", flooder.__name__, platform.address, token, exported]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            gateway = psutil.Process(platform.pid("gateway"))
            trials = asyncio.run(_measure(room, flooder.Remote(process), gateway, rounds, run_s))
    for method, trial in trials.items():
        quiet, flooded = (statistics.quantiles(w, n=100)[98] * 1000 for w in (trial.quiet, trial.flooded))
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in trial.outcomes.most_common())
        report(
            f"A flood of {method}",
            f"p99 {flooded:.1f} ms over {len(trial.flooded):,} actions, {quiet:.1f} ms without:"
            f" {flooded / quiet:.2f}x; gateway {trial.peak_memory / 1e6:.0f} MB; {outcomes or 'no answer'};"
            f" {room.dropped} dropped",
            "at most 2x, under 300 MB, some succeed",
            met=flooded <= 2 * quiet
            and trial.peak_memory < 300e6
            and trial.outcomes["OK"] > 0
            and not room.dropped,
        )


def _fill(director: Client, listed: int, bots: int) -> str:
    """A full page of tournaments, and the id of one that has a full page of hands."""
    played = lobby_pb2.GetTournamentRequest(
        tournament_id=schedule(director, bot_plan("draw-1895", bots, "caller"))
    )
    settings = plan_to_proto(make_plan({"name": "Listed", "game": "draw-1895"}))
    for _ in range(listed):
        created = director.director.CreateTournament(director_pb2.CreateTournamentRequest(settings=settings))
        director.director.CancelTournament(
            director_pb2.CancelTournamentRequest(
                tournament_id=created.tournament.id, reason="It fills the list."
            )
        )
    while director.lobby.GetTournament(played).tournament.state not in OVER:
        time.sleep(0.25)
    return played.tournament_id


async def _measure(
    room: Room, remote: flooder.Remote, gateway: psutil.Process, rounds: int, run_s: float
) -> dict[str, _Trial]:
    trials, watch = {method: _Trial() for method in flooder.METHODS}, Stopwatch(room)

    async def run(trial: _Trial) -> list[float]:
        watch.waits, until = [], time.monotonic() + run_s
        while time.monotonic() < until:
            trial.peak_memory = max(trial.peak_memory, gateway.memory_info().rss)
            await asyncio.sleep(0.1)
        return list(watch.waits)

    async def interleave() -> None:
        while watch.playing_s() < _WARM_UP_S:
            await asyncio.sleep(0.1)
        for method, trial in trials.items():
            for _ in range(rounds):
                trial.quiet += await run(trial)
                remote.start(method)
                trial.flooded += await run(trial)
                trial.outcomes += await asyncio.to_thread(remote.stop)
                # Work left over would slow the quiet run, and a debt would spare the next flooded one.
                await asyncio.to_thread(remote.wait_for_a_turn)

    measuring = asyncio.create_task(interleave())
    await room.play(watch.hear, until=measuring.done)
    await measuring
    return trials
