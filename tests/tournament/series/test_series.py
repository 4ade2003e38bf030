"""A series and its occurrences, as pure machines joined the way the service joins them."""

import contextlib
import itertools

import pytest

from poque.errors import Refusal
from poque.internal.v1.season_pb2 import DutyDone, SeriesAnswer, SeriesCommand
from poque.internal.v1.tournament_pb2 import Outcome, TournamentCommand
from poque.plan import make_plan
from poque.plan.fields import DAY_MS, HOUR_MS, MINUTE_MS
from poque.rules.versions import LATEST
from poque.runtime.journal.machine import UnknownCommand
from poque.tournament import keys
from poque.tournament.commands.dispatch import TournamentMachine
from poque.tournament.series.machine import SeriesMachine
from poque.v1 import tournament_pb2 as api
from poque.v1.account_pb2 import ROLE_DIRECTOR, Account
from poque.v1.lobby_pb2 import GetTournamentResponse
from poque.wire.errors import error_from_proto, error_to_proto
from poque.wire.plan import plan_to_proto
from tests.commands import UNKNOWN_COMMANDS

MIDNIGHT_MS = 20_000 * DAY_MS
SEVEN_MS = MIDNIGHT_MS + 19 * HOUR_MS
DIRECTOR = Account(id="d", name="Director", role=ROLE_DIRECTOR)
ROSTER = [{"account_id": name, "name": name} for name in ("ann", "bob", "cy")]
REGISTERING, RUNNING = api.TOURNAMENT_STATE_REGISTERING, api.TOURNAMENT_STATE_RUNNING
CANCELLED = api.TOURNAMENT_STATE_CANCELLED


def settings(cron="0 19 * * *", **others):
    stated = {"name": "Daily", "game": "bluff", "schedule": {"cron": cron}, "entries": {"roster": ROSTER}}
    return plan_to_proto(make_plan(stated | others), members=True)


class Season:
    """Every duty and outcome comes twice, and the series is rebuilt from its snapshot at every step."""

    def __init__(self, **stated):
        self.now_ms = MIDNIGHT_MS
        self.machine = SeriesMachine("s", b"")
        self.tournaments = {}
        self.duties, self.outcomes, self.answer = [], [], None
        self.ids = itertools.count()
        self.ask("create", settings=settings(**stated))

    def tell(self, **command):
        self.machine = SeriesMachine("s", self.machine.snapshot())
        step = self.machine.apply(SeriesCommand(caller=DIRECTOR, **command).SerializeToString(), self.now_ms)
        self.duties += [*step.effects] * 2
        # A late reply goes only to those who were waiting before this step.
        if reply := step.reply or ("duty_done" in command and step.late_reply):
            self.answer = SeriesAnswer.FromString(reply)

    def tell_tournament(self, id, command):
        command.rules_version = LATEST
        if earlier_id := command.occurrence.earlier_id:
            command.occurrence.earlier = self.tell_tournament(earlier_id, TournamentCommand(get_state=True))
        machine = self.tournaments.get(id) or TournamentMachine(id, b"")
        step = machine.apply(command.SerializeToString(), self.now_ms)
        self.tournaments[id] = machine
        self.outcomes += [write[-1] for write in step.writes if write[1] == keys.OUTCOMES] * 2
        return step.reply

    def do_duty(self):
        duty, error = self.duties.pop(0), None
        duty.command.seed = "seed"
        try:
            self.tell_tournament(duty.tournament_id, duty.command)
        except Refusal as refusal:
            error = error_to_proto(refusal)
        self.tell(duty_done=DutyDone(number=duty.number, error=error))

    def take_outcome(self):
        self.tell(occurrence_left=Outcome.FromString(self.outcomes.pop(0)).tournament.id)

    def settle(self):
        """An outcome overtakes the answer to the duty that caused it."""
        while self.duties or self.outcomes:
            if self.duties:
                duty = self.duties[0]
                duty.command.seed = "seed"
                with contextlib.suppress(Refusal):
                    self.tell_tournament(duty.tournament_id, duty.command)
            while self.outcomes:
                self.take_outcome()
            if self.duties:
                self.do_duty()

    def ask(self, kind, **fields):
        self.answer = None
        self.tell(**{kind: {"request_id": str(next(self.ids)), **fields}})
        self.settle()
        if self.answer.HasField("error"):
            raise error_from_proto(self.answer.error)
        return self.answer.series

    def wait_until(self, ms):
        self.now_ms = ms
        while due := [id for id in self.tournaments if self.is_due(self.get(id))]:
            self.tell_tournament(due[0], TournamentCommand(time_up=True))
            self.settle()

    def is_due(self, tournament):
        return tournament.state == REGISTERING and tournament.due_time.ToMilliseconds() <= self.now_ms

    def get(self, id):
        reply = self.tell_tournament(id, TournamentCommand(caller=DIRECTOR, get_tournament={}))
        return GetTournamentResponse.FromString(reply).tournament

    def start(self, id):
        self.tell_tournament(id, TournamentCommand(caller=DIRECTOR, start_tournament={}))

    @property
    def calendar(self):
        """Each occurrence's state, and when it is due in days after the first evening."""
        found = map(self.get, self.tournaments)
        return [(each.state, (each.due_time.ToMilliseconds() - SEVEN_MS) / DAY_MS) for each in found]


def test_rule_1_5_registration_opens_when_the_occurrence_before_starts():
    season = Season()
    season.wait_until(SEVEN_MS - 1)
    assert season.calendar == [(REGISTERING, 0)]
    season.wait_until(SEVEN_MS)
    assert season.calendar == [(RUNNING, 0), (REGISTERING, 1)]
    assert season.get("s-2").series_id == "s"


def test_rule_1_5_the_roster_is_entered_in_every_occurrence():
    season = Season()
    season.wait_until(SEVEN_MS)
    assert [season.get(id).counts.entrants for id in ("s-1", "s-2")] == [3, 3]


def test_rule_1_5_the_director_skips_an_occurrence_once_however_often_he_asks():
    season = Season()
    for _ in range(2):
        assert season.ask("skip", reason="A holiday", request_id="same").next_tournament_id == "s-2"
    assert season.calendar == [(CANCELLED, 0), (REGISTERING, 1)]
    assert season.get("s-1").state_reason == "A holiday"


def test_rule_1_5_the_director_edits_the_next_occurrence_and_those_after():
    season = Season()
    season.ask("update", settings=settings("0 7 * * *", stack=500))
    season.wait_until(SEVEN_MS - 12 * HOUR_MS)
    assert season.calendar == [(RUNNING, -0.5), (REGISTERING, 0.5)]
    assert [season.get(id).settings.stack for id in ("s-1", "s-2")] == [500, 500]


def test_rule_1_5_the_director_ends_a_series_and_what_is_running_plays_on():
    season = Season()
    season.wait_until(SEVEN_MS)
    series = season.ask("end")
    assert series.HasField("end_time") and not series.next_tournament_id
    season.wait_until(SEVEN_MS + 3 * DAY_MS)
    assert season.calendar == [(RUNNING, 0), (CANCELLED, 1)]
    with pytest.raises(Refusal, match="has ended"):
        season.ask("skip")


def test_an_edit_does_not_bring_back_a_skipped_evening():
    season = Season()
    season.ask("skip")
    season.ask("update", settings=settings(stack=500))
    assert season.calendar == [(CANCELLED, 0), (REGISTERING, 1)]


def test_an_edit_that_the_open_occurrence_refuses_changes_nothing():
    season = Season()
    with pytest.raises(Refusal, match="at most 2 may enter"):
        season.ask("update", settings=settings(entries={"most": 2}))
    season.wait_until(SEVEN_MS)
    assert season.get("s-2").counts.entrants == 3


def test_a_series_keeps_its_cron_line():
    with pytest.raises(Refusal, match="needs a cron line"):
        Season().ask("update", settings=settings(""))


def test_an_occurrence_started_early_uses_up_its_evening():
    season = Season()
    season.start("s-1")
    season.settle()
    assert season.calendar == [(RUNNING, 0), (REGISTERING, 1)]


def test_a_skip_that_comes_as_the_occurrence_starts_does_not_cancel_it():
    season = Season()
    season.start("s-1")
    with pytest.raises(Refusal, match="started"):
        season.ask("skip")
    assert season.calendar == [(RUNNING, 0), (REGISTERING, 1)]


def test_a_series_goes_on_after_an_evening_with_too_few():
    season = Season(entries={})
    season.wait_until(SEVEN_MS)
    assert season.calendar == [(CANCELLED, 0), (REGISTERING, 1)]


@pytest.mark.parametrize(("late_minutes", "evening"), [(10, [(RUNNING, 5)]), (20, [])])
def test_after_a_long_outage_only_a_start_within_its_grace_happens(late_minutes, evening):
    season = Season()
    season.wait_until(SEVEN_MS + 5 * DAY_MS + late_minutes * MINUTE_MS)
    assert season.calendar == [(CANCELLED, 0), *evening, (REGISTERING, 6)]


def test_a_duty_lost_in_a_crash_is_given_again():
    season = Season()
    season.tell(skip={"request_id": "a"})
    season.duties.clear()
    with pytest.raises(Refusal, match="middle of a change"):
        season.tell(end={"request_id": "b"})
    assert not season.machine.dormant
    season.tell(resumed=True)
    season.settle()
    assert season.calendar == [(CANCELLED, 0), (REGISTERING, 1)]
    assert season.machine.dormant


@pytest.mark.parametrize("command", UNKNOWN_COMMANDS)
def test_an_unknown_command_is_an_error_and_changes_nothing(command):
    season = Season()
    before = season.machine.snapshot()
    with pytest.raises(UnknownCommand):
        season.machine.apply(command, season.now_ms)
    assert season.machine.snapshot() == before
