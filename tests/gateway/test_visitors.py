"""Reading with no token."""

import contextlib
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from types import SimpleNamespace

import grpc
import pytest
from google.protobuf import message_factory

from poque.errors import Refusal
from poque.gateway.entrance import Entrance
from poque.gateway.visitors import VISITOR, limits
from poque.gateway.visitors.access import FOR_VISITORS, WATCH
from poque.gateway.visitors.view import HIDDEN_FIELDS, answer_for_visitor, events_for_visitor
from poque.gateway.workload import Workload
from poque.operations.keys import read_all
from poque.runtime.process.credentials import read_credentials
from poque.runtime.redis.connection import connect
from poque.v1 import account_pb2, platform_pb2, play_pb2, seasons_pb2
from poque.v1.event_pb2 import Event
from tests.calls import refused
from tests.gateway.rpcs import METHODS, call, reason, request_class
from tests.gateway.tournaments import cancel, create, create_league, follow, start
from tests.gateway.visitors import public_reading, set_public_reading
from tests.platform import wait_for
from tests.tournament.notices.club_chat import SECRET, club_chat

OPEN = {path.rpartition("/")[2] for path in FOR_VISITORS}
RATINGS = "/poque.v1.LobbyService/ListRatings"


def answer_of(channel, name, token, /, **values):
    """The first answer to a request that has whichever of these fields the method takes, or the Refusal."""
    fields = METHODS[name].input_type.fields_by_name
    request = request_class(name)(**{key: value for key, value in values.items() if key in fields})
    outcome = call(channel, name, request, token)
    kind = message_factory.GetMessageClass(METHODS[name].output_type)
    return outcome if isinstance(outcome, Refusal) else kind.FromString(outcome)


def test_only_the_listed_methods_answer_and_only_while_a_director_says_so(platform, channel):
    def let_in():
        return {name for name in METHODS if reason(call(channel, name, b"", "")) != "TOKEN_MISSING"}

    assert let_in() == {"SignUp", "GetSignUpOptions"}
    with public_reading(platform):
        assert let_in() == {"SignUp", "GetSignUpOptions", *OPEN}
        assert reason(call(channel, "ListRatings", b"", "wrong")) == "TOKEN_INVALID"
        unchanged = platform.client().platform.UpdatePlatformSettings(
            platform_pb2.UpdatePlatformSettingsRequest()
        )
        assert unchanged.settings.public_reading
    assert let_in() == {"SignUp", "GetSignUpOptions"}
    assert all(name.startswith(("Get", "List", "Watch")) for name in OPEN)


def test_a_visitor_watches_no_table_or_chat_and_hears_nothing_once_it_is_turned_off(platform, channel):
    tournament_id = create(platform)
    with public_reading(platform):
        for more in ({"tables": [1]}, {"chat": {}}):
            assert (
                reason(answer_of(channel, "Watch", "", tournament_id=tournament_id, **more))
                == "TOKEN_MISSING"
            )
        stream = platform.client("").play.Watch(play_pb2.WatchRequest(tournament_id=tournament_id))
        assert next(stream).events[0].welcome.tournament.id == tournament_id
    cancel(platform, tournament_id)
    with refused("TOKEN_MISSING"):
        for message in stream:
            assert not message.events


@pytest.mark.full
def test_no_answer_to_a_visitor_holds_an_address_a_balance_a_card_chat_or_a_key(start_platform):
    with club_chat() as chat, contextlib.ExitStack() as stack:
        platform = start_platform(environment={"POQUE_NOTICE_URLS": chat.url})
        channel = stack.enter_context(grpc.insecure_channel(platform.address))

        def ask(name, token=platform.director_token, **values):
            answer = answer_of(channel, name, token, **values)
            assert not isinstance(answer, Refusal), answer
            return answer

        wanted = [
            {"name": "Ada Planted", "tag": "member-4711"},
            {"name": "bo@planted.example", "tag": "b@tag.example"},
        ]
        ada, bo = ask("CreateAccounts", accounts=wanted).accounts
        roster = [{"account_id": each.account.id, "name": each.account.name} for each in (ada, bo)]
        ask("AdjustBalance", account_id=ada.account.id, points=7_654_321, reason="Planted reason")
        season_id = ask("CreateSeason", settings={"name": "Spring"}).season.id
        tournament_id = create(
            platform,
            description="Write to secretary@planted.example.",
            schedule={"cron": "0 19 * * 4"},
            season={"name": "Spring"},
            entries={"roster": roster},
        )
        about = {"tournament_id": tournament_id, "season_id": season_id, "account_id": ada.account.id}
        about["series_id"] = ask("GetTournament", **about).tournament.series_id
        start(platform, league_id := create_league(platform, entries={"roster": roster}))
        wait_for(lambda: ask("GetCrosstable", tournament_id=league_id).matches, "the league's match")
        subjects = dict.fromkeys(METHODS, about)
        subjects |= {name: {"tournament_id": league_id} for name in ("GetCrosstable", "GetMatch")}
        set_public_reading(platform, is_on=True)
        watched = platform.client("").play.Watch(play_pb2.WatchRequest(tournament_id=tournament_id))
        heard = [next(watched)]

        def every_answer():
            answers = {
                name: answer_of(channel, name, "", **subject, entry=1, table=1, hand=1)
                for name, subject in subjects.items()
            }
            answered = {name for name, answer in answers.items() if not isinstance(answer, Refusal)}
            assert answered == {"GetSignUpOptions", *OPEN}
            assert "Ada Planted" in {row.name for row in answers["GetCrosstable"].standings}
            return [*answers.values()]

        start(platform, tournament_id)
        ask("Say", **about, channel="CHAT_CHANNEL_TOURNAMENT", text="Planted chat")
        ask("Announce", **about, text="Supper is at nine: tell cook@planted.example", reason="Planted reason")
        heard += every_answer()
        clients = [platform.client(player.token) for player in (ada, bo)]
        streams = [chain([next(stream := follow(client, tournament_id))], stream) for client in clients]
        ask("DisqualifyPlayer", **about, entry=2, reason="Planted reason")
        with ThreadPoolExecutor() as threads:
            list(threads.map(play_out, clients, streams, [tournament_id] * 2))
        heard += watched
        ask("AdjustEntry", **about, entry=1, points=5, reason="Planted reason")
        rows = wait_for(lambda: ask("ListSeasonStandings", **about).standings, "the standings")
        balance = next(row.balance for row in rows if row.account_id == ada.account.id)
        key = ask("GetCalendar").calendar.path.removeprefix("/calendar/").removesuffix(".ics")
        heard += every_answer()

        text = "\n".join(map(str, heard))
        assert all(
            shown in text for shown in ("Ada Planted", "Supper is at nine", "ENTRY_STATE_DISQUALIFIED")
        )
        planted = (
            "@",
            "member-4711",
            "Planted reason",
            "Planted chat",
            SECRET,
            key,
            f": {balance}\n",
            "balance",
        )
        assert balance > 7_000_000 and [each for each in planted if each in text] == []
        assert not re.search(r'"[2-9TJQKA][cdhs]"|table_state|\n *turn \{\n *id', text)

        platform.kill("gateway")
        wait_for(
            lambda: not reason(call(channel, "ListRatings", b"", "")), "the new gateway to let visitors in"
        )


def play_out(client, stream, tournament_id):
    """The hand in play has to end before the last player has won."""
    for message in stream:
        for turn in (event.turn for event in message.events if event.HasField("turn")):
            kind = "DRAW" if turn.options.draw else "FOLD" if turn.options.fold else "CHECK"
            action = {"turn_id": turn.id, "kind": f"ACTION_KIND_{kind}"}
            with contextlib.suppress(Refusal):
                client.play.Act(play_pb2.ActRequest(tournament_id=tournament_id, action=action))


async def test_a_backup_holds_the_setting(platform):
    async with connect(platform.redis_url, read_credentials(platform.operator_file)) as redis:
        with public_reading(platform):
            _, records = await read_all(redis)
    assert b"gateway:public-reading" in {record[1] for record in records}


def test_a_new_field_that_sounds_private_is_hidden_or_this_test_is_told_why_not():
    reached, waiting = set(), [METHODS[name].output_type for name in OPEN - {"Watch"}]
    waiting += [Event.DESCRIPTOR.fields_by_name[kind].message_type for kind in ("welcome", "tournament")]
    while waiting:
        new = {field for field in waiting.pop().fields if field.full_name not in HIDDEN_FIELDS} - reached
        reached |= new
        waiting += [field.message_type for field in new if field.message_type]
    private = re.compile(r"(^|_)(tags?|balances?|address|email|url|cards|seed|secret|token)$")
    assert {field.name for field in reached if private.search(field.name)} == {"next_page_token"}
    pool = Event.DESCRIPTOR.file.pool
    assert all(pool.FindFieldByName(name) for name in HIDDEN_FIELDS)


async def test_what_a_service_should_never_have_sent_is_still_taken_out():
    kind = seasons_pb2.ListSeasonStandingsResponse
    leaky = kind(
        standings=[{"name": "Zoë <zoë.o'neil@mail.example.org>", "balance": 5}, {"name": "8@7.30"}] * 200
    )
    rows = kind.FromString(await answer_for_visitor(kind, leaky.SerializeToString())).standings
    assert [(row.name, row.HasField("balance")) for row in rows[:2]] == [
        ("Zoë <[address]>", False),
        ("8@7.30", False),
    ]
    private = [
        Event(cards_received={"cards": ["As"]}),
        Event(chat={"text": "Hi"}),
        Event(to_entry=1, tournament={}),
    ]
    assert events_for_visitor(event.SerializeToString() for event in private) == []


@pytest.fixture
def entrance(monkeypatch):
    """With a clock that stands still, and no account."""

    async def may_call(_):
        return True

    monkeypatch.setattr("poque.gateway.limits.time", SimpleNamespace(monotonic=lambda: 0))
    connections = SimpleNamespace(call=lambda *_: contextlib.nullcontext())
    return Entrance(None, connections, Workload(), SimpleNamespace(may_call=may_call), "10.0.0.3")


async def admitted(enter, times):
    count = 0
    for _ in range(times):
        with contextlib.suppress(Refusal):
            async with enter():
                count += 1
    return count


async def test_each_host_has_its_own_calls_and_all_together_have_a_limit(entrance):
    of_a_host, of_all = (each.calls_a_second * limits.SAVED_S for each in (limits.OF_A_HOST, limits.OF_ALL))

    def by_web(host):
        return lambda: entrance.enter_by_web(RATINGS, "", ("10.0.0.9", 1), host)

    def by_grpc(peer):
        return lambda: entrance.enter(RATINGS, account_pb2.Account(id=VISITOR), peer)

    for host, calls in (
        ("192.0.2.1", of_a_host),
        ("192.0.2.2", of_a_host),
        ("2001:db8::1", of_a_host),
        ("2001:db8::2", 0),
    ):
        assert await admitted(by_web(host), of_all) == calls
    assert await admitted(by_grpc("ipv4:192.0.2.3:1"), of_all) == of_a_host
    # The bridge's own calls.
    assert await admitted(by_grpc("ipv4:10.0.0.3:1"), of_all) == of_all - of_a_host
    member = account_pb2.Account(id="1234")
    assert await admitted(lambda: entrance.enter(RATINGS, member, "ipv4:192.0.2.3:1"), 1) == 1


async def test_a_host_has_only_so_many_streams_at_once(entrance):
    def watch(host):
        return entrance.enter_by_web(WATCH, "", (host, 1), "")

    async with contextlib.AsyncExitStack() as streams:
        for _ in range(limits.OF_A_HOST.streams):
            (await streams.enter_async_context(watch("192.0.2.1"))).step_aside()
        assert await admitted(lambda: watch("192.0.2.1"), 1) == 0
        assert await admitted(lambda: watch("192.0.2.2"), 1) == 1
    assert await admitted(lambda: watch("192.0.2.1"), 1) == 1
