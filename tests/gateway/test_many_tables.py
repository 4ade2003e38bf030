"""One entry of a league, with a turn open at each of its matches."""

import queue
from types import SimpleNamespace

import pytest
from redis.asyncio import Redis

from poque.client import Turn
from poque.client.action import WIRE_KINDS
from poque.gateway import limits, play_service
from poque.gateway.actions import ActionCommands
from poque.gateway.audience import Audience
from poque.gateway.feeds import Feeds
from poque.internal.v1.table_pb2 import TableCommand
from poque.runtime.journal.answers import Answer
from poque.runtime.redis.feed import feed_key
from poque.v1 import lobby_pb2, play_pb2
from poque.v1.roll_call_pb2 import ListRollCallRequest
from poque.v1.table_pb2 import Action
from poque.wire.event_batch import EventBatch
from tests.calls import refused
from tests.gateway.test_agenda import Follower
from tests.gateway.tournaments import LEAGUE_CLIENT, cancel, create_league, start
from tests.platform import wait_for


class Stream:
    """Keeps the latest turn at each table."""

    def __init__(self, client, id, **join):
        self._requests = queue.SimpleQueue()
        self.send(join={"tournament_id": id, "abilities": LEAGUE_CLIENT, **join})
        self._call = client.play.Play(iter(self._requests.get, None))
        self.events, self.receipts, self.turns, self.cursor = [], [], {}, ""

    def send(self, **request):
        self._requests.put(play_pb2.PlayRequest(**request))

    def until(self, condition):
        while not condition(self):
            response = next(self._call)
            self.events += response.events
            self.receipts += response.receipts
            self.turns |= {event.table: event.turn for event in response.events if event.HasField("turn")}
            self.cursor = response.cursor
        return self

    def close(self):
        self._requests.put(None)
        self._call.cancel()


@pytest.fixture
def league(platform):
    """Ada, whose stream opened before the start, against three house bots."""
    id = create_league(platform, house_bots={"counts": {"caller": 3}})
    client, streams = platform.client(platform.player("Ada", bot=True)[1]), []
    client.lobby.Register(lobby_pb2.RegisterRequest(tournament_id=id, abilities=LEAGUE_CLIENT))

    def open_stream(**join):
        streams.append(Stream(client, id, **join))
        return streams[-1].until(lambda stream: stream.cursor)

    def act(turn):
        client.play.Act(play_pb2.ActRequest(tournament_id=id, action=staying(turn)))

    first = open_stream()
    start(platform, id)
    first.until(lambda stream: len(stream.turns) == 3)
    yield SimpleNamespace(
        id=id, client=client, open=open_stream, act=act, stream=first, turns=dict(first.turns)
    )
    for stream in streams:
        stream.close()
    cancel(platform, id)


def staying(turn):
    return {"turn_id": turn.id, "kind": WIRE_KINDS[Turn(turn).stay().kind]}


@pytest.mark.parametrize("turns_only", [False, True])
def test_a_stream_opens_with_every_match_and_its_turn(league, turns_only):
    stream = league.open(turns_only=turns_only)
    assert {table: turn.id for table, turn in stream.turns.items()} == {
        table: turn.id for table, turn in league.turns.items()
    }
    assert set(stream.events[0].welcome.entries[0].tables) == league.turns.keys()
    shown = {event.table: event.table_state.cards for event in stream.events if event.HasField("table_state")}
    assert shown == ({} if turns_only else {table: turn.cards for table, turn in league.turns.items()})
    assert all({*turn.player_ids} > {"house/caller"} for turn in stream.turns.values())


def test_turns_are_answered_in_any_order_and_a_stream_resumes_at_every_table(league):
    cursor, (waiting, *answered) = league.stream.cursor, sorted(league.turns)
    league.stream.close()
    for table in reversed(answered):
        league.act(league.turns[table])
    resumed = league.open(cursor=cursor).until(lambda stream: len(stream.turns) == len(answered))
    assert sorted(resumed.turns) == answered
    for table in answered:
        told = [*league.stream.events, *resumed.events]
        numbers = [event.number for event in told if event.table == table and not event.to_entry]
        assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    league.act(league.turns[waiting])


def test_a_player_cuts_at_each_of_their_tables_and_at_no_other(league):
    def cut(table, commitment):
        request = {"tournament_id": league.id, "table": table, "commitment": commitment, "text": "luck"}
        league.client.play.CutPack(play_pb2.CutPackRequest(**request))

    stream = league.open()
    for event in [event for event in stream.events if event.HasField("table_state")]:
        cut(event.table, event.table_state.commitment)
    stream.until(
        lambda _: {each.table for each in stream.events if each.HasField("cut_made")} == {*league.turns}
    )
    with refused("NOT_AT_TABLE"):
        cut(min({*range(1, 7)} - league.turns.keys()), "")


def test_cuts_on_a_stream_are_made_once_and_a_bad_one_spoils_nothing(league):
    stream = league.open()
    states = [event for event in stream.events if event.HasField("table_state")]
    cuts = [
        {"table": each.table, "commitment": each.table_state.commitment, "text": "luck"} for each in states
    ]
    elsewhere = min({*range(1, 7)} - league.turns.keys())
    bad = [
        cuts[0] | wrong for wrong in ({"table": -1}, {"table": elsewhere}, {"text": "?"}, {"commitment": ""})
    ]
    stream.send(cuts=[*bad, *cuts, *cuts], actions=map(staying, league.turns.values()))
    stream.until(
        lambda _: {each.table for each in stream.events if each.HasField("acted")} == {*league.turns}
    )
    made = [(each.table, each.cut_made.cut.text) for each in stream.events if each.HasField("cut_made")]
    assert sorted(made) == [(table, "luck") for table in sorted(league.turns)]


def test_an_accounts_stream_tells_of_each_open_turn_and_the_roll_call_of_one_player(league, platform):
    me, ids = Follower(league.client), {turn.id for turn in league.turns.values()}
    wait_for(lambda: me.turns.keys() == ids, "a turn at each match")
    league.act(answered := league.turns[max(league.turns)])
    wait_for(lambda: answered.id not in me.turns and len(me.turns) == 3, "the next turn at that match")
    assert me.turns.keys() > ids - {answered.id}
    [line] = platform.client().roll_call.ListRollCall(ListRollCallRequest(tournament_id=league.id)).lines
    assert line.connected and line.online
    me.stream.cancel()


def test_a_refused_answer_and_a_stand_in_are_counted_and_an_invented_turn_is_not(league):
    first, second, third = league.turns.values()
    fold = {"kind": "ACTION_KIND_FOLD"}
    actions = [
        *[{"turn_id": first.id, "kind": "ACTION_KIND_RAISE", "raise_to": 1}] * 2,
        {**staying(second), "stands_in_for": "FAULT_KIND_ERROR"},
        {"turn_id": f"{third.id}000", **fold},
        {"turn_id": "99.1", **fold},
    ]
    league.stream.send(actions=actions)
    receipts = league.stream.until(lambda stream: len(stream.receipts) == len(actions)).receipts
    errors = {receipt.turn_id: receipt.error for receipt in receipts}
    assert (errors[first.id].reason, errors[second.id].reason) == ("RAISE_TOO_SMALL", "")
    assert "has opened no turn of that id" in errors[f"{third.id}000"].message
    assert "no such table" in errors["99.1"].message

    for turn in (first, third):
        league.act(turn)
    acted = {}
    while not acted.keys() >= {first.id, second.id, third.id}:
        told = len(league.stream.events)
        events = league.stream.until(lambda stream, told=told: len(stream.events) > told).events
        acted = {event.acted.turn_id: event.acted.move.refused for event in events}
    assert [acted[turn.id] for turn in (first, second, third)] == [True, True, False]


async def test_an_answer_is_timed_from_when_its_tables_latest_turn_was_passed_on(monkeypatch):
    clock = SimpleNamespace(now=5.0, monotonic=lambda: clock.now)
    for module in ("audience", "feeds", "actions"):
        monkeypatch.setattr(f"poque.gateway.{module}.time", clock)
    feeds = Feeds(Redis())
    feeds._audiences[feed_key("t")] = audience = Audience(0, feeds.waker)
    audience.hear(0, [EventBatch(1, turn_of=7), EventBatch(2, turn_of=7)])
    clock.now += 1
    audience.hear(1, [EventBatch(1), EventBatch(2, turn_of=8), EventBatch(3)])
    clock.now += 0.25

    sent = [ActionCommands(feeds, "t", "ada").of(id, Action(turn_id=id))[1] for id in ("1.1", "2.1", "3.1")]
    commands = map(TableCommand.FromString, sent)
    assert [each.thought_ms if each.HasField("thought_ms") else None for each in commands] == [
        1250,
        250,
        None,
    ]


async def test_only_actions_that_play_no_turn_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr(play_service, "caller", lambda: SimpleNamespace(id="ada"))
    limit, replies = limits.RateLimit(1, saved_s=2), [b""] * 5 + [b"repeat"] * 2

    async def call(key, command):
        return Answer(1, replies.pop(0))

    feeds = SimpleNamespace(turns_told_at=lambda tournament_id: {})
    backends = SimpleNamespace(tables=SimpleNamespace(call=call), feeds=feeds)
    service = play_service.PlayService(backends, None, limit, None, None, None)
    while replies:
        limit.charge("ada")
        await service.Act(play_pb2.ActRequest(tournament_id="t", action={"turn_id": "1.1"}), None)
    with refused("TOO_MANY_REQUESTS"):
        limit.charge("ada")
