from datetime import datetime
from itertools import islice, pairwise

import pytest

from poque.errors import BadInput
from poque.plan import make_plan
from poque.plan.schedule import from_ms, to_ms


def schedule(**settings):
    return make_plan({"name": "x", "game": "bluff", "schedule": settings}).schedule


def starts(cron, after, count=2, zone="America/New_York"):
    found = schedule(cron=cron, zone=zone).starts_after(to_ms(datetime.fromisoformat(after)))
    return [from_ms(ms).strftime("%Y-%m-%dT%H:%MZ") for ms in islice(found, count)]


def test_sundays_at_seven_in_new_york_follow_the_spring_change():
    assert starts("0 19 * * SUN", "2027-03-02T00:00Z") == ["2027-03-08T00:00Z", "2027-03-14T23:00Z"]


def test_a_daily_half_past_one_starts_once_when_the_clocks_go_back():
    assert starts("30 1 * * *", "2027-11-06T12:00Z") == ["2027-11-07T05:30Z", "2027-11-08T06:30Z"]


@pytest.mark.parametrize("after", ["05:30", "05:59", "06:00", "06:10", "06:29"])
def test_rule_1_2_a_repeated_time_does_not_start_again_whenever_we_ask(after):
    assert starts("30 1 * * *", f"2027-11-07T{after}Z", 1) == ["2027-11-08T06:30Z"]


def test_rule_1_2_holds_for_a_line_with_a_wildcard():
    assert starts("*/30 1 * * *", "2027-11-07T00:00Z", 3) == [
        "2027-11-07T05:00Z",
        "2027-11-07T05:30Z",
        "2027-11-08T06:00Z",
    ]


@pytest.mark.parametrize("cron", ["30 2 * * *", "0,30 2 * * *", "*/15 2 * * *", "0 2,3 * * *"])
def test_rule_1_2_a_skipped_time_gives_one_start_as_the_clocks_change(cron):
    first, second = starts(cron, "2027-03-14T00:00Z")
    assert first == "2027-03-14T07:00Z"
    assert second.startswith("2027-03-15")


@pytest.mark.parametrize("zone", ["Europe/London", "Australia/Lord_Howe", "America/Santiago", "Asia/Beirut"])
@pytest.mark.parametrize("cron", ["0 0 * * *", "45 1 * * *", "15 2 * * *", "30 23 * * *"])
def test_rule_1_2_every_day_of_a_year_has_one_start(zone, cron):
    found = list(islice(schedule(cron=cron, zone=zone).starts_after(1_800_000_000_000), 366))
    assert all(23 <= (later - ms) / 3_600_000 <= 25 for ms, later in pairwise(found))


def test_one_start_comes_once():
    assert list(schedule(start_ms=5000).starts_after(4999)) == [5000]
    assert schedule(start_ms=5000).next_start(5000) is None


@pytest.mark.parametrize("cron", ["0 19 * * sun", " 0  19 * *  Sunday", "0 19 ? * 7", "0 0 19 * * 0"])
def test_cron_lines_are_read_as_people_write_them(cron):
    assert starts(cron, "2027-03-02T00:00Z", 1, zone="america/new york") == ["2027-03-08T00:00Z"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cron": "0 25 * * *"}, "bad hour"),
        ({"cron": "0 19 30 2 *"}, "bad day-of-month"),
        ({"cron": "every sunday"}, "not a cron line"),
        ({"cron": "*/0 * * * *"}, "not a cron line"),
        ({"cron": "@daily", "start_ms": 0}, "not both"),
        ({"zone": "America/New_Yrok"}, "Did you mean 'America/New_York'"),
        ({"zone": "New York"}, "Did you mean 'America/New_York'"),
        ({"zone": "Pacific Time"}, "Did you mean 'America/Los_Angeles'"),
        ({"zone": "../zones"}, "no time zone"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_cause(settings, message):
    with pytest.raises(BadInput, match=message):
        schedule(**settings)
