"""The calendar, as a second library reads it."""

import http.client
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import vobject

from poque.internal.v1.tournament_pb2 import Outcome
from poque.plan.fields import DAY_MS, HOUR_MS
from poque.plan.schedule import to_ms
from poque.runtime.process.clock import now_ms
from poque.tournament.notices.calendar import MOST_EVENTS, Calendar, Event, events, written
from poque.v1.settings_pb2 import TournamentSettings
from poque.v1.tournament_pb2 import Tournament
from poque.wire.plan import timestamp
from tests.cli.organise.test_live import poque  # noqa: F401 (a fixture)
from tests.platform import wait_for
from tests.tournament.series.test_dates import edit_night
from tests.tournament.series.test_series import SEVEN_MS, Season, settings


def read(ics):
    return vobject.readOne(ics.decode(), validate=True).contents.get("vevent", [])


def feed(season):
    season.tell(get=True)
    known = {id: season.get(id) for id in season.tournaments}
    found = events([season.answer.series], known, [*known.values()], season.now_ms)
    return {
        each.uid.value: (f"{each.dtstart.value.astimezone(UTC):%d %H:%M}", each.status.value)
        for each in read(written(found, season.now_ms))
    }


def test_events_keep_their_uids_through_a_move_a_skip_a_new_hour_and_the_change_of_the_clocks():
    def sundays(hour):
        dates = {"first_date": "2024-10-13", "last_date": "2024-10-27"}
        return {"cron": f"0 {hour} * * SUN", "zone": "Europe/London", **dates}

    season = Season(schedule=sundays(19))
    before = feed(season)
    assert [*before.values()] == [(time, "CONFIRMED") for time in ("13 18:00", "20 18:00", "27 19:00")]
    edit_night(season, "s-1", SEVEN_MS + 10 * DAY_MS)
    season.ask("skip", date="2024-10-20")
    season.ask("update", settings=settings(schedule=sundays(20)))
    after = [("14 19:00", "CONFIRMED"), ("20 19:00", "CANCELLED"), ("27 20:00", "CONFIRMED")]
    assert feed(season) == dict(zip(before, after, strict=True))
    season.ask("restore")
    season.wait_until(SEVEN_MS + 10 * DAY_MS + HOUR_MS // 10)
    assert [*feed(season)] == [*before] and {status for _, status in feed(season).values()} == {"CONFIRMED"}
    season.ask("end")
    assert [*feed(season).values()] == [("14 19:00", "CONFIRMED"), ("20 19:00", "CANCELLED")]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ('a;b,c:d "e" 名' * 9, None),
        ("=cmd|x!A1 @everyone", None),
        ("C:\\Nights\\new\\,", "C:＼Nights\\new\\,"),
        ("x\r\nEND:VEVENT\r\nBEGIN:VALARM\x00", "x END:VEVENT BEGIN:VALARM"),
    ],
)
def test_names_stay_text(name, shown):
    stated = TournamentSettings(name=name, description="<a href=x>One</a>\nEND:VEVENT")
    [event] = read(written([Event("t", SEVEN_MS, stated)], SEVEN_MS))
    assert event.summary.value == (shown or name)
    assert event.description.value.splitlines()[1:] == ["＜a href=x＞One＜/a＞", "END:VEVENT"]


def test_a_crowd_of_events_is_cut_to_the_soonest():
    many = [Tournament(id=str(n), due_time=timestamp(SEVEN_MS - n)) for n in range(MOST_EVENTS + 1)]
    assert [each.uid for each in events([], {}, many, 0)] == [str(n) for n in range(MOST_EVENTS, 0, -1)]


def fetch(url):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    try:
        connection.request("GET", urlsplit(url).path)
        response = connection.getresponse()
        return response.status, response.getheader("Content-Type"), response.read()
    finally:
        connection.close()


def test_the_feed_is_served_with_no_token_until_its_address_is_replaced(platform, poque):  # noqa: F811
    _, token = platform.player("Subscriber")
    due_ms = now_ms() // 1000 * 1000 + HOUR_MS
    start = f'game = "bluff"\n[schedule]\nstart = {datetime.fromtimestamp(due_ms // 1000, UTC).isoformat()}\n'
    id = poque.create("In the diary", start)["id"]
    poque.text(f"tournament cancel {poque.create('Called off', start)['id']}")
    url = poque.text("calendar", token).strip()
    assert url.startswith(f"{platform.web}/calendar/") and url == poque.json("calendar")["url"]
    published = poque.text("calendar --links http://club.example:9/")
    assert published == f"http://club.example:9{urlsplit(url).path}\n"
    assert "not the web app's address" in poque.refusal("calendar --replace --links club.example")

    def shown():
        status, kind, ics = fetch(url)
        assert (status, kind) == (200, "text/calendar; charset=utf-8")
        return {each.summary.value: each for each in read(ics)}

    found = wait_for(lambda: "Cancelled: Called off" in (found := shown()) and found)
    event = found["In the diary"]
    assert (event.uid.value, to_ms(event.dtstart.value)) == (f"{id}@poque", due_ms)
    assert found["Cancelled: Called off"].status.value == "CANCELLED"

    assert "director" in poque.refusal("calendar --replace", token)
    new = poque.text("calendar --replace").strip()
    assert [fetch(each)[0] for each in (url, f"{platform.web}/calendar/%C3%A9.ics", new)] == [404, 404, 200]
    poque.text(f"tournament cancel {id}")


async def test_a_cancellation_shows_after_its_tournament_has_moved_to_the_archive(redis):
    calendar = Calendar(redis)
    for id, ahead_ms in (("coming", DAY_MS), ("past", -DAY_MS)):
        due = timestamp(now_ms() + ahead_ms)
        cancelled = Tournament(id=id, state="TOURNAMENT_STATE_CANCELLED", due_time=due, settings={"name": id})
        await calendar.note(Outcome(tournament=cancelled))
    [event] = read((await calendar.WriteCalendar(None, None)).ics)
    assert (event.uid.value, event.status.value) == ("coming@poque", "CANCELLED")
