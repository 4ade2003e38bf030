"""What notices say, and their queues on real Redis."""

import asyncio
import subprocess
import sys

import pytest

from poque.errors import BadInput
from poque.internal.v1.notices_pb2 import Notice
from poque.internal.v1.tournament_pb2 import Outcome
from poque.plan.fields import DAY_MS, HOUR_MS, MINUTE_MS
from poque.runtime.process.clock import now_ms
from poque.runtime.process.settings import read_settings
from poque.tournament import keys
from poque.tournament.notices import address, queues, words
from poque.tournament.notices.address import Address
from poque.tournament.notices.queues import Queues
from poque.v1.tournament_pb2 import Tournament
from poque.wire.plan import timestamp
from tests.tournament.notices.club_chat import SECRET, club_chat

NOON = 20_000 * DAY_MS + 12 * HOUR_MS


def tournament(name="Club night", due_ms=NOON + 7 * HOUR_MS, state="REGISTERING", **settings):
    return Tournament(
        id="t",
        state=f"TOURNAMENT_STATE_{state}",
        create_time=timestamp(NOON),
        due_time=due_ms and timestamp(due_ms),
        settings={"name": name, "game": {"name": "bluff"}, "schedule": {"zone": "Europe/London"}, **settings},
    )


def test_a_night_is_told_of_as_it_opens_and_shortly_before_its_start():
    def told(minutes, **stated):
        notice = words.before_the_start(tournament(**stated), NOON + minutes * MINUTE_MS)
        return notice and notice.id.split()[0]

    assert [told(minutes) for minutes in (0, 59, 60, 389, 390, 420)] == [
        "open",
        "open",
        None,
        None,
        "soon",
        None,
    ]
    assert told(5, due_ms=NOON + 10 * MINUTE_MS) == told(0, due_ms=None) == "open"
    assert told(0, notices=False) is told(390, state="RUNNING") is None
    assert "Friday 4 October 2024 at 20:00 BST" in words.before_the_start(tournament(), NOON).body


@pytest.mark.parametrize(
    "name",
    [
        "@everyone @here @room",
        "<!channel> <@U123> <b>x</b> &lt;!here&gt; &#64;all",
        "**a** _b_ ~~c~~ `d` ||e|| \\n {{f}} :poop:",
        "[win](https://example.org)",
        '=cmd|x!A1,"a";b',
        "a\n# Heading\r\nBcc: b\x1b[31m\u202e\u2028",
    ],
)
def test_names_stay_text(name):
    outcome = Outcome(tournament=tournament(name, state="FINISHED"), results=[{"name": name, "place": 1}])
    opening, results = words.before_the_start(tournament(name), NOON), words.results(outcome)
    for line in (opening.title, results.title, results.body.partition("\n")[2]):
        assert line.isprintable() and not set(line) & set("@#<>[]{}*_~`|\\&")
        assert "://" not in line and ":poop" not in line


def test_ordinary_names_are_unchanged_and_a_correction_is_not_news():
    results = [{"name": "Zoë O'Neil & Co.", "place": 1, "prize": 20}, {"name": "名", "place": 2, "bot": True}]
    outcome = Outcome(tournament=tournament("Thursday: 19:30", state="FINISHED"), results=results)
    notice = words.results(outcome)
    assert notice.title == "Results: Thursday: 19:30"
    assert notice.body.splitlines()[1:] == ["Place 1: Zoë O'Neil & Co., 20 points", "Place 2: 名 (bot)"]
    outcome.revision = 1
    assert words.results(outcome) is None


class Recorder(Address):
    def __init__(self, fault=""):
        super().__init__(1, f"json://{fault}")
        self.fault, self.sent = fault, []

    async def send(self, notice):
        self.sent.append(notice.id)
        await asyncio.sleep(0)
        return self.fault


def fresh(id, **fields):
    return Notice(id=id, **{"stale_ms": now_ms() + HOUR_MS} | fields)


async def drain(replica, to):
    while await replica.serve(to):
        pass


async def test_replicas_that_race_send_each_notice_once_and_in_order(redis, storage):
    to = Recorder()
    replicas = [Queues(redis, [to]) for _ in range(3)]
    for _ in range(2):
        for id in "abc":
            await asyncio.gather(*(each.add(fresh(id), tournament()) for each in replicas))
        await asyncio.gather(*(drain(each, to) for each in replicas))
    assert to.sent == ["a", "b", "c"]
    assert {storage.operator.pttl(key) > 0 for key in storage.operator.scan_iter()} == {True}


async def test_a_burst_is_cut_short_and_does_not_crowd_out_a_club_night(redis):
    replica = Queues(redis, [to := Recorder()])
    for number in range(30):
        await replica.add(fresh(f"table {number}"), tournament("Sit-and-go", None))
    for number in range(30):
        await replica.add(fresh(f"bots {number}"), tournament(f"Bots {number}", pace="fast"))
    await replica.add(fresh("night"), tournament())
    await drain(replica, to)
    assert [id.split()[0] for id in to.sent] == ["table"] * 6 + ["bots"] * 6 + ["night"]


async def test_stale_notices_are_dropped(redis, monkeypatch):
    replica, due_ms = Queues(redis, [to := Recorder()]), NOON + 7 * HOUR_MS
    for id, t in (
        ("open", tournament()),
        ("moved", tournament(due_ms=NOON)),
        ("begun", tournament(state="RUNNING")),
    ):
        await redis.hset(keys.SUMMARIES, id, t.SerializeToString())
        await replica.add(fresh(id, open_tournament_id=id, due_ms=due_ms), t)
    await replica.add(fresh("old", stale_ms=now_ms() + 10 * MINUTE_MS), tournament())
    monkeypatch.setattr(queues, "now_ms", lambda: now_ms() + 20 * MINUTE_MS)
    await drain(replica, to)
    assert to.sent == ["open"]


async def test_a_notice_that_keeps_failing_is_given_up_for_the_next(redis, monkeypatch):
    monkeypatch.setattr(queues, "_PAUSES_S", (0,) * 5)
    replica = Queues(redis, [to := Recorder("down")])
    for id in "ab":
        await replica.add(fresh(id), tournament())
    await drain(replica, to)
    assert "".join(to.sent) == "aaaaaabbbbbb"
    assert await replica.failures(to) == (12, "down")


async def test_apprise_delivers_a_notice_as_it_is_worded():
    notice = words.before_the_start(tournament("Zoë's <b>@everyone"), NOON)
    with club_chat() as chat:
        assert await Address(1, chat.url).send(notice) == ""
    assert chat.titles == ["Registration is open: Zoë's ＜b＞＠everyone"]
    assert chat.notices[0]["message"] == notice.body


async def test_an_address_that_hangs_is_given_up_on(monkeypatch):
    monkeypatch.setattr(address, "SEND_S", 1)
    with club_chat() as chat:
        chat.answers.clear()
        assert "no answer" in await Address(1, chat.url).send(Notice(body="Hello"))


def test_the_setting_has_a_limit_and_is_never_quoted():
    settings = read_settings(credentials=__file__, notice_urls=f" a://{SECRET}\nb://x,y a://{SECRET}")
    assert settings.notice_addresses() == [f"a://{SECRET}", "b://x,y"]
    assert SECRET not in f"{settings} {Address(1, SECRET)} {Address(2, f'a://{SECRET}')}"
    with pytest.raises(BadInput, match=r"POQUE_NOTICE_URLS.*at most 10") as refusal:
        read_settings(credentials=__file__, notice_urls=" ".join(f"a://{SECRET}{n}" for n in range(11)))
    assert SECRET not in str(refusal.value)


def test_the_service_does_not_import_apprise():
    code = "import sys, poque.tournament.server; sys.exit('apprise' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
