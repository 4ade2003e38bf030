"""Notices from a real platform, to servers on loopback."""

import contextlib
import json
import subprocess
import sys

import psutil
import pytest
import redis

from poque.errors import Refusal
from poque.runtime.process.clock import now_ms
from poque.runtime.process.credentials import read_credentials
from poque.tournament.notices.address import Address
from poque.tournament.notices.words import SOON_MS
from poque.v1 import director_pb2
from poque.v1.notices_pb2 import SendTestNoticeRequest
from poque.wire.plan import timestamp
from tests.calls import refused
from tests.platform import wait_for
from tests.tournament.notices.club_chat import SECRET, club_chat

BOTS = {"pace": "fast", "structure": {"level_hands": 1}, "house_bots": {"counts": {"caller": 1, "random": 1}}}


def create(client, name, **settings):
    settings = {"name": name, "game": {"name": "bluff"}, **settings}
    return client.director.CreateTournament(
        director_pb2.CreateTournamentRequest(settings=settings)
    ).tournament.id


def poque(platform, *words):
    operator = {"POQUE_CREDENTIALS": str(platform.operator_file), "POQUE_REDIS_URL": platform.redis_url}
    command = [sys.executable, "-m", "poque", *words, "--json"]
    return subprocess.run(command, env=platform.env | operator, capture_output=True, text=True, check=False)


def test_a_test_needs_an_address(platform):
    with refused("NO_NOTICE_ADDRESS"):
        platform.client().notices.SendTestNotice(SendTestNoticeRequest())


@pytest.mark.full
def test_each_notice_comes_once_through_a_kill_whatever_the_other_addresses_do(start_platform):
    with club_chat() as chat, club_chat(500) as broken, club_chat() as hanging:
        hanging.answers.clear()
        urls = f"{hanging.url} {broken.url} {chat.url} nonsense://{SECRET}"
        platform = start_platform(replicas={"tournament": 2}, environment={"POQUE_NOTICE_URLS": urls})
        client = platform.client()
        assert "POQUE_NOTICE_URLS" not in psutil.Process(platform.pid("table")).environ()

        create(client, "Quiet", notices=False)
        bots = create(client, "@everyone", **BOTS)
        wait_for(lambda: chat.notices and hanging.tries, "the first notice")
        night = create(client, "Night", schedule={"start_time": timestamp(now_ms() + SOON_MS + 3000)})
        wait_for(lambda: "Starting soon: Night" in chat.titles, "the reminder")
        assert not hanging.notices

        client.director.CancelTournament(director_pb2.CancelTournamentRequest(tournament_id=night))
        wait_for(lambda: len(broken.tries) > 2, "three failures")

        def failing():
            problems = json.loads(poque(platform, "status").stdout)["problems"]
            return " ".join(each["message"] for each in problems if each["reason"] == "NOTICES_FAILING")

        named = wait_for(lambda: "address 2 (json)" in (said := failing()) and said, "status to name it")
        assert "address 4 (nonsense): apprise cannot read it" in named and "address 3" not in named

        client.director.StartTournament(director_pb2.StartTournamentRequest(tournament_id=bots))
        # Each replica offers the open tournaments' notices again as it starts.
        create(client, "Later")
        wait_for(lambda: len({"Results: ＠everyone", "Registration is open: Later"} & {*chat.titles}) == 2)
        password = read_credentials(platform.operator_file).redis_password
        with redis.Redis.from_url(platform.redis_url, username="operator", password=password) as stored:
            queue = f"tournament:notices:queue:{Address(3, chat.url).digest}"
            wait_for(lambda: not stored.exists(queue), "the note that it was sent")
        for name in ("tournament", "tournament-2"):
            platform.kill(name)
        wait_for(lambda: _created(client, "Last"), "the service")
        wait_for(lambda: "Registration is open: Last" in chat.titles, "a notice after the kill")
        assert len(set(chat.titles)) == len(chat.titles) and "Quiet" not in str(chat.titles)
        [results] = [each["message"] for each in chat.notices if each["title"].startswith("Results")]
        assert "Place 1: " in results and "caller 1 (bot)" in results

        hanging.answers.set()
        broken.status = 200
        tested = poque(platform, "notices", "test")
        assert [bool(each["fault"]) for each in json.loads(tested.stdout)] == [False, False, False, True]
        assert tested.returncode == 1 and "A test from poque" in broken.titles
        wait_for(lambda: "address 2" not in failing(), "status to clear")
        logs = "".join(log.read_text() for log in platform.logs.glob("*.log"))
        assert "NOTICES_FAILING" in logs and SECRET not in logs + named + tested.stdout + tested.stderr


def _created(client, name):
    request = director_pb2.CreateTournamentRequest(
        settings={"name": name, "game": {"name": "bluff"}}, request_id=name
    )
    with contextlib.suppress(Refusal):
        return client.director.CreateTournament(request)
