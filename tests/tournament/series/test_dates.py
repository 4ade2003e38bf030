"""A series' dates, skips and moved nights (rule 1.5), and sit-and-gos that reopen (rule 7.6)."""

import random
from datetime import date, timedelta
from itertools import islice
from pathlib import Path

import pytest

from poque.errors import BadInput, Refusal
from poque.inputs.tournament_file import read_tournament_file
from poque.internal.v1.season_pb2 import SeriesSnapshot
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.plan import Schedule, SettingError
from poque.plan.fields import DAY_MS, HOUR_MS
from poque.plan.schedule import from_ms
from poque.tournament.series.machine import SeriesMachine
from poque.tournament.series.nights import coming_nights
from poque.v1.account_pb2 import Account
from poque.v1.check_pb2 import CheckTournamentRequest
from poque.v1.season_pb2 import NightState
from poque.wire.check import check
from poque.wire.plan import plan_to_proto, stop_recurring, timestamp
from tests.calls import refused
from tests.tournament.series.test_series import (
    CANCELLED,
    DIRECTOR,
    MIDNIGHT_MS,
    REGISTERING,
    ROSTER,
    RUNNING,
    SEVEN_MS,
    Season,
    settings,
)

SIT_AND_GO = {"when_full": True, "reopen": True}


def day(number):
    return str(date(1970, 1, 1) + timedelta(MIDNIGHT_MS // DAY_MS + number))


def daily(hour=19, **dates):
    return {"cron": f"0 {hour} * * *", **dates}


def nights(season, most=3):
    """Each one's state, and its time in hours after the first evening."""
    season.tell(get=True)
    known = {id: season.get(id) for id in season.tournaments}
    return [
        (NightState.Name(night.state)[12:].lower(), (night.due_time.ToMilliseconds() - SEVEN_MS) / HOUR_MS)
        for night in coming_nights(season.answer.series, known, season.now_ms, most)
    ]


def edit_night(season, id, start_ms=None, **stated):
    own = settings(**stated)
    stop_recurring(own)
    if start_ms:
        own.schedule.start_time.CopyFrom(timestamp(start_ms))
    season.tell_tournament(id, TournamentCommand(caller=DIRECTOR, update_tournament={"settings": own}))


def pass_days(season, count):
    for hour in range(24 * count):
        season.wait_until(MIDNIGHT_MS + hour * HOUR_MS)
    return [due for state, due in season.calendar if state == RUNNING]


def test_a_series_runs_from_its_first_date_to_its_last_but_for_its_skips():
    season = Season(schedule=daily(first_date=day(1), last_date=day(4), skip=[day(2)]))
    assert nights(season, 9) == [("open", 24), ("skipped", 48), ("planned", 72), ("planned", 96)]
    assert pass_days(season, 7) == [1, 3, 4]
    with refused("SERIES_ENDED"):
        season.ask("skip")


def test_dates_are_those_of_the_zone_and_a_skip_takes_every_start_of_one():
    schedule = Schedule(cron="* * * * * *", zone="Pacific/Auckland", first_date=day(2), skip=[day(2), day(3)])
    [first] = islice(schedule.starts_after(MIDNIGHT_MS), 1)
    assert f"{from_ms(first):%F %T}" == f"{day(3)} 11:00:00"


def test_a_series_with_no_start_to_come_is_refused():
    with pytest.raises(Refusal, match="no start to come"):
        Season(schedule=daily(last_date=day(-1)))
    with pytest.raises(Refusal, match="To stop it, end it"):
        Season().ask("update", settings=settings(schedule=daily(last_date=day(-1))))


def test_a_later_last_date_takes_up_a_series_that_ran_out_but_not_one_that_was_ended():
    season = Season(schedule=daily(last_date=day(0)))
    season.wait_until(SEVEN_MS)
    assert not season.ask("update", settings=settings(schedule=daily(last_date=day(1)))).HasField("end_time")
    assert season.calendar == [(RUNNING, 0), (REGISTERING, 1)]
    season.ask("end")
    with refused("SERIES_ENDED"):
        season.ask("update", settings=settings())


def test_a_later_date_is_skipped_and_taken_back_with_no_harm_to_the_open_night():
    season = Season()
    for number in (1, 2):
        season.ask("skip", date=day(number))
    season.ask("restore", date=day(2))
    assert nights(season) == [("open", 0), ("skipped", 24), ("planned", 48)]
    assert pass_days(season, 3) == [0, 2]


@pytest.mark.parametrize("dates", [{}, {"last_date": day(0)}])
def test_the_skip_of_the_next_night_is_taken_back(dates):
    season = Season(schedule=daily(**dates))
    season.ask("skip")
    series = season.ask("restore")
    assert series.next_start_time.ToMilliseconds() == SEVEN_MS
    assert [each for each in season.calendar if each[0] != CANCELLED] == [(REGISTERING, 0)]
    assert season.get(series.next_tournament_id).counts.entrants == 3
    assert pass_days(season, 2) == ([0] if dates else [0, 1])


def act(season, id, name, **command):
    season.tell_tournament(id, TournamentCommand(caller=Account(id=name, name=name), **command))


def field(season, id):
    entries = season.tournaments[id].tournament.entries.values()
    return {entry.name: entry.points_paid for entry in entries if entry.in_field}


def test_a_night_that_opens_again_has_its_entries_and_its_own_changes():
    season = Season()
    act(season, "s-1", "early", register={})
    act(season, "s-1", "bob", withdraw={})
    act(season, "s-1", "d", disqualify_player={"entry": 3})
    season.ask("skip")
    act(season, "s-2", "late", register={})
    act(season, "s-2", "d", add_house_bots={"strategy": "caller", "count": 1})
    edit_night(season, "s-2", SEVEN_MS + 25 * HOUR_MS, prizes={"buy_in": 50})

    season.ask("restore")
    assert field(season, "s-3") == {"ann": 10, "early": 10}
    with refused("DISQUALIFIED"):
        act(season, "s-3", "cy", register={})
    season.ask("update", settings=settings(schedule=daily(18), stack=500))
    assert pass_days(season, 3) == [-1 / 24, 25 / 24, 47 / 24]
    assert field(season, "s-4") == dict.fromkeys(("ann", "bob", "cy", "late", "caller 1"), 50)
    assert season.get("s-4").settings.stack == 500
    assert field(season, "s-5") == dict.fromkeys(("ann", "bob", "cy"), 10)


def test_a_night_opens_again_though_its_changes_and_its_entries_no_longer_fit():
    season = Season()
    edit_night(season, "s-1", entries={"roster": ROSTER, "least": 6})
    act(season, "s-1", "guest", register={})
    season.ask("skip")
    season.ask("update", settings=settings(entries={"roster": ROSTER, "most": 3}))
    season.ask("restore")
    assert ([*field(season, "s-3")], season.get("s-3").settings.entries.least) == (["ann", "bob", "cy"], 2)


def test_a_listed_skip_that_was_taken_back_stays_so_through_an_edit():
    schedule = daily(skip=[day(1), day(2)])
    season = Season(schedule=schedule)
    season.ask("restore", date=day(1))
    season.ask("update", settings=settings(schedule=schedule, stack=500))
    assert pass_days(season, 4) == [0, 1, 3]


def test_an_edit_that_lists_the_open_night_cancels_it_and_one_that_does_not_brings_it_back():
    season = Season()
    season.ask("update", settings=settings(schedule=daily(skip=[day(0)])))
    assert season.calendar == [(CANCELLED, 0), (REGISTERING, 1)]
    season.ask("update", settings=settings())
    assert season.calendar[1:] == [(CANCELLED, 1), (REGISTERING, 0)]


@pytest.mark.parametrize(
    ("kind", "date", "reason"),
    [
        ("skip", day(-1), "NIGHT_NOT_FOUND"),
        ("skip", day(9), "NIGHT_NOT_FOUND"),
        ("skip", "Friday", "BAD_REQUEST"),
        ("restore", day(1), "NOT_SKIPPED"),
        ("restore", "", "NOT_SKIPPED"),
    ],
)
def test_a_date_that_does_not_suit_is_refused_and_changes_nothing(kind, date, reason):
    season = Season(schedule=daily(last_date=day(5)))
    before = season.machine.snapshot()
    with refused(reason):
        season.ask(kind, date=date)
    assert season.machine.snapshot() == before


@pytest.mark.parametrize("hour", [18, 20])
@pytest.mark.parametrize("act", ["skip", "cancel_tournament", "start_tournament"])
def test_a_new_hour_does_not_bring_back_a_night_that_has_gone(act, hour):
    season = Season()
    if act == "skip":
        season.ask("skip")
    else:
        season.tell_tournament("s-1", TournamentCommand(caller=DIRECTOR, **{act: {}}))
        season.settle()
    season.ask("update", settings=settings(schedule=daily(hour)))
    assert nights(season)[1:] == [("open", hour + 5), ("planned", hour + 29)]
    assert nights(season)[0][0] == {"sk": "skipped", "ca": "cancelled", "st": "started"}[act[:2]]


def test_a_skip_made_under_format_1_outlasts_an_edit():
    season = Season()
    season.ask("skip")
    stored = SeriesSnapshot.FromString(season.machine.snapshot())
    stored.ClearField("notes_nights")
    stored.series.ClearField("nights")
    stored.series.settings.ClearField("notices")
    season.machine = SeriesMachine("s", stored.SerializeToString())
    season.ask("update", settings=settings(schedule=daily(20), notices=False))
    assert nights(season) == [("skipped", 1), ("open", 25), ("planned", 49)]
    assert not season.get("s-2").settings.notices


def test_skipping_the_next_of_several_starts_a_day_leaves_the_others():
    season = Season(cron="0 19,21 * * *")
    season.ask("skip")
    season.ask("skip", date=day(1))
    assert nights(season, 4) == [("skipped", 0), ("open", 2), ("skipped", 24), ("planned", 48)]


def test_an_edit_keeps_what_was_changed_for_one_night_and_changes_the_rest():
    season = Season()
    guest, newcomer = ({"account_id": name, "name": name} for name in ("guest", "new"))
    own = {"prizes": {"buy_in": 50}, "structure": {"level_hands": 7}, "entries": {"roster": [*ROSTER, guest]}}
    edit_night(season, "s-1", SEVEN_MS + 2 * HOUR_MS, **own)
    for hour in (19, 18):
        new = settings(
            schedule=daily(hour),
            stack=500,
            prizes={"shares": [60, 40]},
            structure={"level_ms": 60_000},
            entries={"roster": [*ROSTER, newcomer]},
        )
        season.ask("update", settings=new)
        assert nights(season, 2) == [("open", 2), ("planned", hour + 5)]
    assert pass_days(season, 1) == [2 / 24]

    def told(id):
        found, stated = season.get(id), season.get(id).settings
        prizes = stated.prizes
        return stated.stack, prizes.buy_in, prizes.shares, stated.structure.level_hands, found.counts.entrants

    assert [told("s-1"), told("s-2")] == [(500, 50, [60, 40], 7, 5), (500, 10, [60, 40], 0, 4)]


def test_an_edit_that_clashes_with_one_nights_changes_names_that_night():
    season = Season()
    edit_night(season, "s-1", entries={"roster": ROSTER, "least": 6})
    with pytest.raises(Refusal, match="changed for s-1 alone"):
        season.ask("update", settings=settings(entries={"roster": ROSTER, "most": 5}))


def test_a_night_put_off_past_its_date_keeps_the_next_through_a_new_hour_and_is_skipped_by_its_new_date():
    season = Season(cron="0 19 * * FRI")
    moved_to_ms = SEVEN_MS + 2 * DAY_MS
    edit_night(season, "s-1", moved_to_ms)
    season.wait_until(SEVEN_MS + DAY_MS)
    season.tell(update={"settings": settings("0 20 * * FRI")}, moved_to_ms=moved_to_ms)
    season.settle()
    assert nights(season, 2) == [("open", 48), ("planned", 169)]
    season.tell(skip={"date": day(2), "request_id": "skip"}, moved_to_ms=moved_to_ms)
    season.settle()
    assert season.calendar == [(CANCELLED, 2), (REGISTERING, 169 / 24)]


@pytest.mark.parametrize("seed", range(5))
def test_after_any_skips_and_edits_each_date_that_is_not_skipped_is_played_once(seed):
    chance, season, skipped, hour = random.Random(seed), Season(schedule=daily(last_date=day(4))), set(), 19
    for _ in range(12):
        if (number := chance.randrange(4)) in skipped:
            season.ask("restore", date=day(number))
        else:
            season.ask("skip", date=day(number))
        skipped ^= {number}
        hour = chance.choice([hour, 18, 20])
        season.ask("update", settings=settings(schedule=daily(hour, last_date=day(4))))
    assert pass_days(season, 6) == [(24 * number + hour - 19) / 24 for number in {*range(5)} - skipped]


def test_rule_7_6_a_sit_and_go_opens_again_as_it_starts():
    season = Season(schedule=SIT_AND_GO, entries={"most": 3}, house_bots={"counts": {"caller": 1}})
    for id in ("s-1", "s-2"):
        for name in ("ann", "bob"):
            season.tell_tournament(id, TournamentCommand(caller=Account(id=name, name=name), register={}))
        season.settle()
    season.ask("update", settings=settings(schedule=SIT_AND_GO, entries={}, stack=500))
    assert not season.ask("skip").HasField("next_start_time")
    assert [state for state, _ in season.calendar] == [RUNNING, RUNNING, CANCELLED, REGISTERING]
    assert [season.get(id).settings.stack for id in ("s-3", "s-4")] == [500, 500]
    assert not season.get("s-4").HasField("due_time") and nights(season) == []
    with refused("NIGHT_NOT_FOUND"):
        season.ask("skip", date=day(1))


@pytest.mark.parametrize(
    "filled",
    [
        {"entries": {"roster": ROSTER, "most": 3}},
        {"entries": {"roster": ROSTER, "invitation_only": True}},
        {"entries": {}, "house_bots": {"counts": {"caller": 9}}},
        {"entries": {"roster": ROSTER, "most": 4}, "house_bots": {"counts": {"caller": 1}}},
    ],
)
def test_rule_7_6_a_sit_and_go_that_would_fill_itself_is_refused(filled):
    with pytest.raises(SettingError, match="fill every occurrence"):
        settings(schedule=SIT_AND_GO, **filled)


def test_rule_7_6_bots_that_only_fill_the_field_start_nothing():
    season = Season(schedule=SIT_AND_GO, entries={}, house_bots={"fill_to": 6})
    assert [state for state, _ in season.calendar] == [REGISTERING]


def read(tmp_path, schedule):
    (file := tmp_path / "event.toml").write_text(f'name = "A"\ngame = "bluff"\n[schedule]\n{schedule}')
    return read_tournament_file(file, MIDNIGHT_MS).plan.schedule


def test_a_file_gives_dates_as_people_write_them(tmp_path):
    dates = 'first_date = 2027-03-04\nlast_date = "1 May 2027"\nskip = ["Thu, April 1, 2027", 2027-03-11]'
    schedule = read(tmp_path, f'cron = "@daily"\n{dates}')
    assert (schedule.first_date, schedule.last_date) == ("2027-03-04", "2027-05-01")
    assert schedule.skip == ("2027-03-11", "2027-04-01")


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        ("skip = 2027-03-04", "line 4.*Only a series with a cron line"),
        ('cron = "@daily"\nskip = ["2027-02-30"]', "line 5.*not a real date"),
        ('cron = "@daily"\nskip = ["03/04/2027"]', "either number"),
        ('cron = "@daily"\nlast_date = "2027-03-04 19:00"', "no time of day"),
        ('cron = "@daily"\nlast_date = 9999-01-01', "between the years"),
        ('cron = "@daily"\nfirst_date = 2027-03-04\nlast_date = 2027-03-03', "before the first"),
        ('cron = "@daily"\nuntil = 2027-03-04', "Did you mean 'last_date'"),
        ("reopen = true", "Set when_full"),
    ],
)
def test_a_mistake_in_the_dates_is_named(tmp_path, schedule, cause):
    with pytest.raises(BadInput, match=cause):
        read(tmp_path, schedule)


def test_the_example_of_a_sit_and_go_reopens():
    plan = read_tournament_file(Path(__file__).parents[3] / "examples/sit-and-go.toml", MIDNIGHT_MS).plan
    season = Season(schedule=dict(plan.schedule), entries={"most": plan.entries.most})
    season.ask("update", settings=plan_to_proto(plan))
    for name in "abcdef":
        register = {"abilities": {"any_game": True}}
        season.tell_tournament(
            "s-1", TournamentCommand(caller=Account(id=name, name=name), register=register)
        )
    season.settle()
    assert [state for state, _ in season.calendar] == [RUNNING, REGISTERING]


def test_a_skip_of_a_date_with_no_start_gets_a_warning():
    skip = ["2027-03-04", "2027-03-05", "2027-04-01"]
    schedule = {"cron": "0 0 * * THU", "zone": "Asia/Tokyo", "last_date": "2027-03-31", "skip": skip}
    assert check(CheckTournamentRequest(settings=settings(schedule=schedule)), MIDNIGHT_MS).warnings == [
        f"It skips {day}, but the schedule has no start then." for day in ("Fri 2027-03-05", "Thu 2027-04-01")
    ]
