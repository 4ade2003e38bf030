"""Chat on a real platform."""

import csv
import itertools
import json
import os
import secrets
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from poque.client import Client, Seat
from poque.errors import Refusal
from poque.gateway.chat import limits
from poque.gateway.chat.lines import lines_key
from poque.operations.launcher.ports import reserve_ports
from poque.runtime.process.credentials import credentials_file
from poque.v1 import account_pb2, director_pb2, lobby_pb2, play_pb2
from poque.v1 import chat_pb2 as api
from poque.v1.event_pb2 import Event
from tests.calls import refused
from tests.cli.organise.test_live import poque
from tests.gateway.test_access import redis_as
from tests.gateway.tournaments import cancel, create, start, until
from tests.platform import wait_for

__all__ = ["poque"]


class Person:
    def __init__(self, platform, tournament_id, name):
        self.account, self.token = platform.player(name)
        self.client, self.tournament_id = platform.client(self.token), tournament_id

    def register(self):
        self.client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=self.tournament_id))
        return self

    def table(self):
        request = lobby_pb2.GetEntryRequest(tournament_id=self.tournament_id)
        return self.client.lobby.GetEntry(request).entry.table

    def say(self, text, **fields):
        return self.client.chat.Say(
            api.SayRequest(tournament_id=self.tournament_id, text=text, **fields)
        ).line

    def read(self, **fields):
        request = api.ListChatLinesRequest(tournament_id=self.tournament_id, **fields)
        pages = self.client.pages(self.client.chat.ListChatLines, request)
        return [line.text for page in pages for line in page.lines]

    def follow(self, **fields):
        join = play_pb2.Join(tournament_id=self.tournament_id, **fields)
        return self.client.play.Follow(play_pb2.FollowRequest(join=join), timeout=60)

    def watch(self, **fields):
        request = play_pb2.WatchRequest(tournament_id=self.tournament_id, **fields)
        return self.client.play.Watch(request, timeout=60)


def heard(stream, last):
    texts = []
    while last not in texts:
        texts += [event.chat.text for event in until(stream, "chat")[0] if event.HasField("chat")]
    return texts


@pytest.fixture
def night(platform):
    """Ann and Bob sit at one table, and Cy and Di at another. Sam looks on."""
    id = create(platform, seats=2)
    players = [Person(platform, id, f"Player {number}").register() for number in range(4)]
    start(platform, id)
    ann, bob, cy, di = sorted(players, key=Person.table)
    yield SimpleNamespace(id=id, ann=ann, bob=bob, cy=cy, di=di, sam=Person(platform, id, "Sam"))
    cancel(platform, id)


def test_each_line_reaches_its_channel_and_only_streams_that_asked(platform, night):
    ann, bob, cy, sam, table = night.ann, night.bob, night.cy, night.sam, night.ann.table()
    ann.say("first", channel="CHAT_CHANNEL_TOURNAMENT")
    streams = [bob.follow(chat={}), cy.follow(chat={}), cy.watch(chat={}), sam.watch(tables=[table], chat={})]
    old = night.di.follow()
    until(old, "welcome")
    assert [heard(stream, "first") for stream in streams] == [["first"]] * 4

    assert ann.say("table").table == table
    assert sam.say("rail").channel == api.CHAT_CHANNEL_RAIL
    for fields in ({"table": table}, {"channel": "CHAT_CHANNEL_TOURNAMENT"}):
        with refused("CHANNEL_CLOSED"):
            sam.say("She is bluffing.", **fields)
    cy.say("last", channel="CHAT_CHANNEL_TOURNAMENT")
    expected = [["table", "last"], ["last"], ["last"], ["table", "rail", "last"]]
    assert [heard(stream, "last") for stream in streams] == expected

    # Those who come late get the same.
    assert heard(ann.follow(chat={}), "last") == ["first", "table", "last"]
    assert heard(cy.watch(chat={}), "last") == ["first", "last"]
    assert bob.read(page_size=1) == ["first", "table", "last"]
    assert sam.read() == ["first", "table", "rail", "last"]

    platform.client().director.Announce(director_pb2.AnnounceRequest(tournament_id=night.id, text="Done"))
    events = (event for response in old for event in response.events)
    before = itertools.takewhile(lambda event: not event.tournament.announcement.text, events)
    assert not any(event.HasField("chat") for event in before)
    for stream in (*streams, old):
        stream.cancel()


def test_a_mute_lasts_across_tournaments_and_does_not_hide_a_director(platform, night):
    ann, bob, director = night.ann, night.bob, platform.client()
    from_director = director.chat.Say(api.SayRequest(tournament_id=night.id, text="Quiet, please.")).line
    stream = bob.follow(chat={})
    heard(stream, "Quiet, please.")
    for account_id in (ann.account.id, from_director.speaker.account_id):
        bob.client.chat.Mute(api.MuteRequest(account_id=account_id))
    ann.say("Rude.")
    director.chat.Say(api.SayRequest(tournament_id=night.id, text="Enough.", table=bob.table()))
    assert heard(stream, "Enough.") == ["Enough."]

    ann.tournament_id = bob.tournament_id = create(platform)
    ann.say("Rude again.")
    assert (bob.read(), bob.read(with_muted=True)) == ([], ["Rude again."])
    bob.client.chat.Unmute(api.UnmuteRequest(account_id=ann.account.id))
    assert bob.read() == ["Rude again."]
    assert list(bob.client.chat.ListMutes(api.ListMutesRequest()).speakers) == [from_director.speaker]
    with refused("ACCOUNT_NOT_FOUND"):
        bob.client.chat.Mute(api.MuteRequest(account_id="nobody"))
    cancel(platform, ann.tournament_id)


def test_lines_and_mutes_follow_a_renaming_and_a_merge_and_leave_redis_on_erasure(platform, night):
    accounts, bob, sam = platform.client().accounts, night.bob, night.sam
    heir, other = Person(platform, night.id, "Heir"), Person(platform, night.id, "Other")
    sam.say("Secret words.")
    other.say("Kept words.")
    other.client.chat.Mute(api.MuteRequest(account_id=sam.account.id))
    sam.client.chat.Mute(api.MuteRequest(account_id=bob.account.id))
    accounts.MergeAccounts(
        account_pb2.MergeAccountsRequest(account_id=sam.account.id, into_account_id=heir.account.id)
    )
    accounts.UpdateAccount(account_pb2.UpdateAccountRequest(account_id=heir.account.id, name="Renamed"))
    lines = heir.client.chat.ListChatLines(api.ListChatLinesRequest(tournament_id=night.id)).lines
    assert [line.speaker.name for line in lines] == ["Renamed", "Other"]
    [muted] = wait_for(lambda: heir.client.chat.ListMutes(api.ListMutesRequest()).speakers)
    assert (muted.account_id, other.read()) == (bob.account.id, ["Kept words."])

    accounts.EraseAccount(account_pb2.EraseAccountRequest(account_id=heir.account.id))
    assert other.read(with_muted=True) == ["Kept words."]
    with redis_as(platform, "operator") as redis:
        wait_for(lambda: redis.zcard(lines_key(night.id)) == 1, "the line to be dropped")
        assert b"Kept words." in redis.zrange(lines_key(night.id), 0, -1)[0]
        assert not any(redis.keys(f"gateway:chat:mute*:{each.account.id}") for each in (sam, heir, other))


def test_a_line_is_checked_tidied_said_once_and_lapses(platform, night):
    ann = night.ann
    for text in ("", " \x1b[2J\u202e ", "x" * (limits.LINE_CHARS + 1), "x" * 100_000):
        with refused("BAD_TEXT"):
            ann.say(text)
    line = ann.say("\x1b[31m[b]Nice\u202e\r\n hand\x07\x1b]0;title\x07", request_id="once")
    assert line.text == "[b]Nice hand"
    assert ann.say("\x1b[31m[b]Nice\u202e\r\n hand\x07\x1b]0;title\x07", request_id="once") == line
    with refused("REQUEST_ID_REUSED"):
        ann.say("Other words.", request_id="once")
    ann.say("é" * limits.LINE_CHARS)
    assert ann.read(after=line.number) == ["é" * limits.LINE_CHARS]
    with redis_as(platform, "operator") as redis:
        lasting = [key for key in redis.keys("gateway:chat:*") if redis.pttl(key) == -1]
        assert all(b":mute" in key or b":changes" in key for key in lasting)
        assert redis.zcard(lines_key(night.id)) == 2


def test_a_flood_is_refused_after_its_burst_and_holds_no_one_else_back(night):
    with refused("CHAT_TOO_FAST"):
        for _ in range(100):
            night.ann.say("Again.")
    assert len(night.bob.read()) >= limits.AN_ACCOUNT.burst
    assert night.bob.say("Stop.").text == "Stop."


@contextmanager
def second_gateway(platform, port, web_port):
    environment = os.environ | {
        "POQUE_CREDENTIALS": str(credentials_file(platform.secrets, "gateway")),
        "POQUE_REDIS_URL": platform.redis_url,
        "POQUE_PORT": str(port),
        "POQUE_WEB_PORT": str(web_port),
    }
    with subprocess.Popen([sys.executable, "-m", "poque", "serve", "gateway"], env=environment) as process:
        try:
            yield
        finally:
            process.kill()


@pytest.mark.full
def test_a_seat_hears_each_line_once_from_another_gateway_and_through_a_restart(start_platform):
    platform = start_platform()
    id = create(platform)
    ann, sam = Person(platform, id, "Ann").register(), Person(platform, id, "Sam")

    def says(text):
        try:
            return sam.say(text, request_id=text)
        except Refusal as refusal:
            assert refusal.code.name == "UNAVAILABLE"
            return None

    with ExitStack() as stack:
        port, web_port = reserve_ports(stack, 0, 0)
        stack.enter_context(second_gateway(platform, port, web_port))
        sam.client = stack.enter_context(Client(f"127.0.0.1:{port}", sam.token))
        seat = stack.enter_context(Seat(ann.client, id, chat=True))
        texts = (news.chat.text for news in seat if isinstance(news, Event) and news.HasField("chat"))
        wait_for(lambda: says("Before."), "the second gateway")
        assert next(texts) == "Before."
        platform.kill("gateway")
        wait_for(lambda: says("Meanwhile."))
        assert next(texts) == "Meanwhile."
        sam.say("After.")
        assert next(texts) == "After."


def test_the_commands(platform, poque):
    troll, token = platform.player(f"=Troll {secrets.token_hex(3)}")
    reader = platform.player("Reader")[1]
    rest = f'game = "holdem"\n[chat]\noff = true\nsilenced = [{json.dumps(troll.name)}]\n'
    id = poque.create("Chatty", rest)["id"]
    assert "turned off" in poque.refusal(f"chat say {id} hello", token)
    assert poque.json(f"chat on {id} --reason 'By request'")["chat_off"] is False
    assert "silenced" in poque.refusal(f"chat say {id} hello", token)
    poque.text(f"chat silence {id} {troll.id} --lift --reason Pardoned")
    shown = f"[rail] {troll.name}: =1+1 [bold]x\n"
    assert (
        poque.text(f"chat say {id} '=1+1 [bold]x'", token) == poque.text(f"chat read {id}", reader) == shown
    )

    poque.text(f"chat mute {id} '{troll.name}'", reader)
    assert [each["account_id"] for each in poque.json("chat mutes", reader)] == [troll.id]
    assert poque.text(f"chat read {id}", reader) == ""
    [row] = csv.DictReader(poque.text(f"chat export {id} --csv").splitlines())
    assert (row["name"], row["text"]) == (f"'{troll.name}", "'=1+1 [bold]x")
    poque.text(f"chat unmute {troll.id}", reader)

    player = platform.player("Ada")[1]
    command, env = [sys.executable, "-m", "poque", "play", id], platform.env | {"POQUE_TOKEN": player}
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as play:
        assert shown in play.stdout
        poque.text(f"tournament add-bots {id} 1 --strategy caller")
        start(platform, id)
        print("say Good Luck", file=play.stdin, flush=True)
        assert "[table 1] Ada: Good Luck\n" in play.stdout
        play.communicate("quit\n")
    cancel(platform, id)
    assert poque.text(f"tournament watch {id} --chat", reader).endswith(f"{shown}[table 1] Ada: Good Luck\n")
    assert "Pardoned" in poque.text(f"tournament record {id}")
