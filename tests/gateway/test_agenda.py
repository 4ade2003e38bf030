"""An account's own stream, FollowAccount."""

import asyncio
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest

from poque.client import Client, Turn, take_seat
from poque.errors import Refusal
from poque.gateway import limits
from poque.gateway.agendas.agendas import Agendas
from poque.gateway.agendas.news import follow_news
from poque.gateway.listener import Listener
from poque.internal.v1.engagements_pb2 import FindEngagementsResponse
from poque.runtime.redis.entry_news import KEPT_NEWS, news_of
from poque.v1 import account_pb2, director_pb2, lobby_pb2, play_pb2, table_pb2
from poque.v1 import tournament_pb2 as api
from poque.v1.agenda_pb2 import AccountEvent
from poque.v1.roll_call_pb2 import ListRollCallRequest
from tests.gateway.test_roll_call import second_gateway
from tests.gateway.tournaments import cancel, create, follow, next_turn, register, start
from tests.platform import wait_for
from tests.storage import storage  # noqa: F401
from tests.web.company import Evening, shove

YEAR_2100_MS = 4_102_488_000_000


class Follower:
    """Keeps an agenda from a thread, as a client would. It does not reconnect."""

    def __init__(self, client, *, turns=True):
        self.stream = client.play.FollowAccount(play_pb2.FollowAccountRequest(turns=turns))
        [first] = next(self.stream).events
        self.first, self.events, self.heartbeats, self.refusal = first.agenda, [], 0, None
        self.engagements = {each.tournament_id: each for each in first.agenda.engagements}
        self.turns = {each.turn_id: each for each in first.agenda.turns}
        threading.Thread(target=self._read, daemon=True).start()

    def until(self, tournament_id, condition=lambda each: True):
        def found():
            each = self.engagements.get(tournament_id)
            return each is not None and condition(each) and each

        return wait_for(found, "news of the tournament")

    def entry_is(self, tournament_id, state):
        return self.until(tournament_id, lambda each: each.entry.state == state)

    def turn(self):
        [turn] = wait_for(lambda: [*self.turns.values()], "a turn")
        return turn

    def _read(self):
        try:
            for message in self.stream:
                self.heartbeats += not message.events
                for event in message.events:
                    self.events.append(event)
                    if event.HasField("engagement"):
                        self.engagements[event.engagement.tournament_id] = event.engagement
                    elif event.HasField("turn_opened"):
                        self.turns[event.turn_opened.turn_id] = event.turn_opened
                    else:
                        del self.turns[event.turn_closed.turn_id]
        except Refusal as refusal:
            self.refusal = refusal


def member(account):
    return {"account_id": account.id, "name": account.name}


def act(client, tournament_id, turn_id, kind):
    action = table_pb2.Action(turn_id=turn_id, kind=kind)
    client.play.Act(play_pb2.ActRequest(tournament_id=tournament_id, action=action))


def give_way(client, tournament_id, turn_id):
    for kind in ("ACTION_KIND_FOLD", "ACTION_KIND_CHECK", "ACTION_KIND_DRAW"):
        with suppress(Refusal):
            return act(client, tournament_id, turn_id, kind)
    return None


def direct(platform, method, **fields):
    return getattr(platform.client().director, method)(getattr(director_pb2, f"{method}Request")(**fields))


def test_it_tells_a_night_from_the_entry_to_the_end_and_takes_no_seat(platform):
    id = create(platform, schedule={"start_ms": YEAR_2100_MS}, house_bots={"counts": {"caller": 1}})
    client = register(platform, id, "Ada")
    me, without_turns = Follower(client), Follower(client, turns=False)
    [coming] = me.first.engagements
    assert (coming.name, coming.due_time.ToMilliseconds()) == ("Test", YEAR_2100_MS)
    assert abs(me.first.read_time.ToSeconds() - time.time()) < 120

    start(platform, id)
    playing = me.entry_is(id, api.ENTRY_STATE_PLAYING)
    assert (playing.state, playing.entry.table, playing.HasField("join_time")) == (
        api.TOURNAMENT_STATE_RUNNING,
        1,
        False,
    )
    told = me.turn()
    [line] = platform.client().roll_call.ListRollCall(ListRollCallRequest(tournament_id=id)).lines
    assert (line.online, line.connected, line.watching, line.has_connected) == (True, False, False, False)

    seat = follow(client, id)
    turn = next_turn(seat).turn
    assert (told.turn_id, told.deadline, told.table) == (turn.id, turn.hand.deadline, 1)
    late = Follower(client)
    assert (list(late.first.turns), late.first.engagements[0].HasField("join_time")) == ([told], True)

    act(client, id, turn.id, "ACTION_KIND_CALL" if turn.options.call else "ACTION_KIND_CHECK")
    following = next_turn(seat).turn
    wait_for(lambda: list(me.turns) == list(late.turns) == [following.id], "the next turn")
    assert not any(f'"{card}"' in str(me.events) for card in turn.cards)

    direct(platform, "PauseTournament", tournament_id=id)
    me.until(id, lambda each: each.state == api.TOURNAMENT_STATE_PAUSED)
    cancel(platform, id)
    for each in (me, without_turns):
        over = each.until(id, lambda each: each.state == api.TOURNAMENT_STATE_CANCELLED)
        assert (over.state_reason, each.turns) == ("The test is over.", {})
    assert {event.WhichOneof("kind") for event in without_turns.events} == {"engagement"}
    assert not Follower(client).first.engagements


def test_it_learns_of_entries_that_others_make(platform):
    (account, token), (double, double_token) = platform.player("Ada"), platform.player("Ada")
    mine = platform.client(token)
    me = Follower(mine)
    assert not me.first.engagements

    added = create(platform, prizes={"buy_in": 0})
    direct(platform, "AddPlayer", tournament_id=added, member=member(account))
    entry = me.entry_is(added, api.ENTRY_STATE_REGISTERED).entry
    direct(platform, "WithdrawPlayer", tournament_id=added, entry=entry.number)
    me.entry_is(added, api.ENTRY_STATE_WITHDRAWN)

    settings = {
        "name": f"Yearly {secrets.token_hex(3)}",
        "game": {"name": "bluff"},
        "schedule": {"cron": "0 19 1 7 *"},
        "entries": {"roster": [member(account)]},
    }
    made = direct(platform, "CreateTournament", settings=settings)
    first = me.entry_is(made.tournament.id, api.ENTRY_STATE_REGISTERED)
    direct(platform, "SkipOccurrence", series_id=made.series.id)
    wait_for(
        lambda: any(each.due_time.seconds > first.due_time.seconds for each in [*me.engagements.values()]),
        "the series' next night",
    )
    direct(platform, "EndSeries", series_id=made.series.id)

    theirs = create(platform)
    platform.client(double_token).lobby.Register(lobby_pb2.RegisterRequest(tournament_id=theirs))
    other = Follower(platform.client(double_token))
    merge = account_pb2.MergeAccountsRequest(account_id=double.id, into_account_id=account.id)
    platform.client().accounts.MergeAccounts(merge)
    assert me.entry_is(theirs, api.ENTRY_STATE_REGISTERED).entry.account_id == account.id
    assert wait_for(lambda: other.refusal).reason == "TOKEN_INVALID"

    satellite = create(platform, prizes={"buy_in": 0}, satellite={"target": added, "seats": 1})
    direct(platform, "AddPlayer", tournament_id=satellite, member=member(account))
    rival = register(platform, satellite, "Bea")
    start(platform, satellite)
    direct(platform, "WithdrawPlayer", tournament_id=satellite, entry=2)
    # The hand in play must end first.
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda client: take_seat(client, satellite, Turn.default), (mine, rival)))
    assert me.until(satellite, lambda each: each.state == api.TOURNAMENT_STATE_FINISHED).entry.place == 1
    me.entry_is(added, api.ENTRY_STATE_REGISTERED)
    for each in (added, theirs):
        cancel(platform, each)


def test_it_tells_of_a_rebuy_on_offer_and_of_being_out(platform):
    evening = Evening(platform, game="holdem", rebuys={"levels": 1, "most": 1})
    people = [evening.enter(name).play(shove) for name in ("Ada", "Bea")]
    followers = {person: Follower(person.client) for person in people}
    evening.direct("StartTournament")

    def has_offer(person):
        return followers[person].until(evening.id).entry.HasField("rebuy_deadline")

    loser = wait_for(lambda: next(filter(has_offer, people), None))
    assert followers[loser].engagements[evening.id].entry.state == api.ENTRY_STATE_REBUY_OFFERED
    loser.ask("DeclineRebuy")
    assert followers[loser].entry_is(evening.id, api.ENTRY_STATE_FINISHED).entry.place == 2
    assert not followers[loser].turns
    evening.end()


def test_it_counts_towards_the_limit_on_streams_and_ends_with_its_token(platform, seated):
    request = play_pb2.FollowAccountRequest()
    streams = [seated.client.play.FollowAccount(request) for _ in range(limits.STREAMS_A_CALLER - 1)]
    for stream in streams:
        next(stream)
    with pytest.raises(Refusal) as refused:
        next(seated.client.play.FollowAccount(request))
    assert refused.value.reason == "TOO_MANY_STREAMS"
    seated.client.accounts.RevokeToken(account_pb2.RevokeTokenRequest())
    # The seat's stream too, and so none of them had replaced it.
    for stream in (*streams, seated.stream):
        with pytest.raises(Refusal) as ended:
            list(stream)
        assert ended.value.reason == "TOKEN_INVALID"


@pytest.mark.full
def test_it_goes_on_at_another_gateway_and_through_kills_of_the_services(start_platform):
    platform = start_platform(replicas=dict.fromkeys(("evaluator", "archive", "bots"), 0))
    id = create(platform)
    tokens = [platform.player(name)[1] for name in ("Ada", "Bea")]
    with ExitStack() as stack:
        _, address = second_gateway(platform, stack)
        clients = [stack.enter_context(Client(address, token)) for token in tokens]
        followers = [Follower(client) for client in clients]
        for token in tokens:
            platform.client(token).lobby.Register(lobby_pb2.RegisterRequest(tournament_id=id))
        start(platform, id)

        def open_turn():
            return next((each for each in zip(clients, followers, strict=True) if each[1].turns), None)

        def fold_after_killing(*victims):
            client, follower = wait_for(open_turn, "a turn")
            before = follower.turn()
            for victim in victims:
                platform.kill(victim)
            if "table" in victims:
                wait_for(lambda: follower.turn().deadline != before.deadline, "the turn to start again")

            def is_closed():
                give_way(client, id, before.turn_id)
                return before.turn_id not in follower.turns

            wait_for(is_closed, "the turn to close")

        fold_after_killing("table", "tournament", "gateway")
        fold_after_killing("redis")
        wait_for(open_turn, "a turn")
        with Client(address, platform.director_token) as director:
            director.director.CancelTournament(director_pb2.CancelTournamentRequest(tournament_id=id))
        for follower in followers:
            follower.until(id, lambda each: each.state == api.TOURNAMENT_STATE_CANCELLED)
            assert follower.refusal is None
        wait_for(lambda: followers[0].heartbeats, "a heartbeat")


def test_thousands_of_accounts_open_in_a_few_calls_and_a_change_asks_only_about_its_own():
    async def run():
        asked, sent, tables = [], asyncio.Queue(), {"account-7": 0}

        async def call(role, method, request):
            asked.append(request)
            found = [
                {"tournament_id": "night", "entry": {"account_id": each, "table": tables.get(each, 0)}}
                for each in request.account_ids
            ]
            return FindEngagementsResponse(engagements=found).SerializeToString()

        agendas = Agendas(SimpleNamespace(peers=SimpleNamespace(call=call)), offers=None)
        listeners = [Listener(f"account-{n}", "", tables=(), turns_only=False) for n in range(3000)]
        tasks = [
            asyncio.create_task(agendas.follow(each, sent.put, play_pb2.FollowAccountRequest()))
            for each in listeners
        ]
        tasks.append(asyncio.create_task(agendas.run()))
        for _ in listeners:
            await sent.get()
        assert len(asked) == 2

        tables["account-7"] = 4
        agendas.note_change("night", ["someone-elsewhere"])
        agendas.note_change("night", ["account-7", "account-8"])
        [told] = (await sent.get()).events
        assert AccountEvent.FromString(told).engagement.entry.table == 4
        assert [sorted(each.account_ids) for each in asked[2:]] == [["account-7", "account-8"]]
        assert sent.empty()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        assert agendas.online_among(["account-7"]) == []

    asyncio.run(run())


def test_a_gateway_that_may_have_missed_news_knows_it(storage):  # noqa: F811
    async def run():
        heard = asyncio.Queue()
        async with storage.connect("gateway") as redis:
            reading = asyncio.create_task(
                follow_news(redis, lambda *news: heard.put_nowait(news), lambda: heard.put_nowait("gap"))
            )
            assert await heard.get() == "gap"
            storage.operator.execute_command(*news_of("night", ["bea", "ada"]))
            assert await heard.get() == ("night", ["ada", "bea"])
            flood = storage.operator.pipeline()
            for _ in range(KEPT_NEWS + 1):
                flood.execute_command(*news_of("night"))
            flood.execute()
            assert [await heard.get(), await heard.get()] == ["gap", ("night", [])]
            reading.cancel()

    asyncio.run(run())
