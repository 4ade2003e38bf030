"""What each small tournament leaves behind in Redis and in every process."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import redis

from bench.report import report
from bench.storage import storage_of
from poque.client import Client
from poque.operations.launcher import Platform
from poque.plan import make_plan
from poque.runtime.redis.keys import HANDS_KEY
from poque.tournament.keys import SUMMARIES
from poque.v1 import account_pb2, director_pb2, lobby_pb2, play_pb2
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED
from poque.wire.plan import plan_to_proto

_MOST_BYTES = 1000
_SERIES = 10
_MEMBERS = 4


def years_of_tournaments() -> None:
    """Ten series at once. An occurrence has two house bots, and four members who pay and stay away."""
    last = int(os.environ.get("TOURNAMENTS") or 2000)
    first, began = min(200, last // 2), time.monotonic()
    with Platform() as platform, Client(platform.address, platform.director_token) as client:
        series = [_new_series(client, number) for number in range(_SERIES)]
        sizes = []
        with storage_of(platform) as storage, ThreadPoolExecutor(_SERIES) as lanes:
            for count in first, last - first:
                list(lanes.map(_play, [client] * _SERIES, series, [count // _SERIES] * _SERIES))
                sizes.append(_settled_sizes(platform, storage))
    played = (last - first) // _SERIES * _SERIES
    grown = {name: (sizes[1][name] - before) / played for name, before in sizes[0].items()}
    in_redis, target = grown.pop("data"), f"at most {_MOST_BYTES:,} bytes"
    span = f"from the {first:,}th to the {last:,}th, in {time.monotonic() - began:.0f} s"
    report(
        "Redis's growth a tournament", f"{in_redis:,.0f} bytes {span}", target, met=in_redis <= _MOST_BYTES
    )
    each = ", ".join(f"{name} {size:,.0f}" for name, size in grown.items())
    report("Each process's growth a tournament", each, target, met=max(grown.values()) <= _MOST_BYTES)


def _new_series(client: Client, number: int) -> str:
    accounts = [account_pb2.Account(name=f"Member {number}-{seat}") for seat in range(_MEMBERS)]
    issued = client.accounts.CreateAccounts(account_pb2.CreateAccountsRequest(accounts=accounts)).accounts
    plan = make_plan(
        {
            "name": f"Club night {number}",
            "game": "draw-1895",
            "pace": "fast",
            "stack": 4,
            "schedule": {"cron": "@daily"},
            "clock": {"turn_ms": 50, "time_bank_ms": 0},
            "entries": {"roster": [{"account_id": it.account.id, "name": it.account.name} for it in issued]},
            "house_bots": {"counts": {"caller": 2}},
            "structure": {"level_hands": 1, "rise": 4},
            "prizes": {"buy_in": 10},
        }
    )
    request = director_pb2.CreateTournamentRequest(settings=plan_to_proto(plan, members=True))
    return str(client.director.CreateTournament(request).series.id)


def _play(client: Client, series_id: str, count: int) -> None:
    for _ in range(count):
        asked = lobby_pb2.ListTournamentsRequest(series_id=series_id, page_size=1)
        while (latest := client.lobby.ListTournaments(asked).tournaments[0]).HasField("start_time"):
            time.sleep(0.05)
        client.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=latest.id))
        for _ in client.play.Watch(play_pb2.WatchRequest(tournament_id=latest.id, tables=[1])):
            pass
        ended = client.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id=latest.id))
        assert ended.tournament.state == TOURNAMENT_STATE_FINISHED


def _settled_sizes(platform: Platform, storage: redis.Redis) -> dict[str, int]:
    """Once only each series' next occurrence is left in Redis, or after a minute."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline and (
        storage.llen(HANDS_KEY) or max(storage.hlen(SUMMARIES), len(storage.keys("feed:*"))) > _SERIES
    ):
        time.sleep(0.5)
    # Not the resident size, which falls whenever the system takes back pages of shared libraries.
    sizes = {name: psutil.Process(platform.pid(name)).memory_full_info().uss for name in platform.names}
    return {"data": int(storage.info("memory")["used_memory"]), **sizes}
