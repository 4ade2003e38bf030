"""Leagues with `poque bot` in processes of its own."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bench.engines import pokerkit_rate
from bench.report import report
from bench.tournaments import Bench, Run, private_bench
from poque.cli.operate.demo import replicas_for
from poque.plan import make_plan
from poque.v1.account_pb2 import Account, CreateAccountsRequest
from poque.v1.director_pb2 import CreateTournamentRequest
from poque.v1.league_pb2 import GetCrosstableRequest, GetCrosstableResponse
from poque.wire.plan import plan_to_proto

_CALLER = "from poque.strategies.caller import play\n"


def eight_bots() -> None:
    before = pokerkit_rate("holdem")
    with private_bench() as bench:
        run, table = _play(bench, outside=8, house=0, hands=500)
    theirs = (before + pokerkit_rate("holdem")) / 2
    report("A league of eight SDK bots", _words(run, table), "4,000 actions/s", met=run.rate >= 4000)
    report("  against PokerKit's hold'em", f"PokerKit {theirs:,.0f}: {run.rate / theirs:.2f}x")


def full_field() -> None:
    with private_bench(**replicas_for(1200)) as bench:
        run, table = _play(bench, outside=1, house=99, hands=100)
    has_timeouts = any(each.timeouts for each in table.standings)
    report("One SDK bot in a league of 100", _words(run, table), "no timeout", met=not has_timeouts)


def _play(bench: Bench, *, outside: int, house: int, hands: int) -> tuple[Run, GetCrosstableResponse]:
    client = bench.client
    settings = {"name": "Bench", "game": "holdem", "format": "league", "league": {"hands": hands}}
    settings |= {"schedule": {"when_full": True}, "entries": {"most": outside + house}}
    plan = make_plan(settings | {"house_bots": {"counts": {"caller": house} if house else {}}})
    id = client.director.CreateTournament(CreateTournamentRequest(settings=plan_to_proto(plan))).tournament.id
    accounts = [Account(name=f"Outsider {number}", bot=True) for number in range(outside)]
    bots = []
    with TemporaryDirectory() as folder, ExitStack() as stack:
        (file := Path(folder, "bot.py")).write_text(_CALLER)
        for issued in client.accounts.CreateAccounts(CreateAccountsRequest(accounts=accounts)).accounts:
            environment = {**os.environ, "POQUE_ADDRESS": bench.address, "POQUE_TOKEN": issued.token}
            command = [sys.executable, "-m", "poque", "bot", str(file), id]
            quiet = subprocess.DEVNULL
            bot = stack.enter_context(subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet))
            stack.callback(bot.kill)
            bots.append(psutil.Process(bot.pid))
        run = bench.time(lambda: id)
        # Those that have ended are not yet reaped, so their times can be read.
        run.cpu_s["SDK bots with their start"] = sum(sum(bot.cpu_times()[:2]) for bot in bots)
    return run, client.leagues.GetCrosstable(GetCrosstableRequest(tournament_id=id))


def _words(run: Run, table: GetCrosstableResponse) -> str:
    timeouts = sum(each.timeouts for each in table.standings)
    left_s = min(side.thinking_left.seconds for each in table.matches for side in (each.first, each.second))
    return (
        f"{run.rate:,.0f} actions/s over {run.hands:,} hands, {timeouts:,} timeouts, at least {left_s} s of"
        f" {table.hands_a_match} left to think; {run.cpu_words()}"
    )
