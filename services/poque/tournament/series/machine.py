"""One series as a pure machine (rules 1.5 and 7.6).

A series keeps no clock. It holds one occurrence open, which starts by itself, and opens the next on hearing
that this one has started or was cancelled. A director's request changes the series only after the open
occurrence has done its part, so that the two never disagree: until then the change is a draft.

What a series asks of an occurrence is a `Duty`: a command to create, update or cancel it. There is one at a
time, and it is sent again until it is answered, as a tournament's orders to its tables are.
"""

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import Duty, DutyDone, SeriesAnswer, SeriesCommand, SeriesSnapshot
from poque.internal.v1.tournament_pb2 import Occurrence, TournamentCommand
from poque.plan import Plan
from poque.plan.schedule import MOST_SKIPS
from poque.runtime.journal.machine import Step, UnknownCommand
from poque.runtime.redis.writes import Write
from poque.tournament.commands.members import relist
from poque.tournament.commands.receipts import Receipts
from poque.tournament.commands.requests import MOST_REASON_CHARS, check_reason, request_of
from poque.tournament.series import keys, shelf, skips
from poque.tournament.series.timetable import Timetable
from poque.v1.director_pb2 import CancelTournamentRequest, CreateTournamentRequest, UpdateTournamentRequest
from poque.v1.season_pb2 import NIGHT_STATE_STARTED, Series
from poque.v1.settings_pb2 import TournamentSettings
from poque.wire.eraser import Eraser
from poque.wire.plan import milliseconds, plan_from_proto, plan_to_proto, stop_recurring, timestamp

BUSY = "SERIES_BUSY"


def not_found(series_id: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, "SERIES_NOT_FOUND", f"There is no series {series_id[:64]!r}.")


def occurrence_id(series_id: str, number: int) -> str:
    return f"{series_id}-{number}"


def without_members(series: Series) -> Series:
    public = _copy(series)
    public.settings.entries.ClearField("invited")
    public.settings.entries.ClearField("roster")
    return public


class SeriesMachine:
    deadline_ms = None

    def __init__(self, series_id: str, stored: bytes) -> None:
        self._id = series_id
        self._state = SeriesSnapshot.FromString(stored)
        self._series = self._state.series
        self._receipts = Receipts(self._state.receipts)
        self._state.ClearField("receipts")

    def snapshot(self) -> bytes:
        whole = SeriesSnapshot(receipts=self._receipts.stored())
        whole.MergeFrom(self._state)
        return whole.SerializeToString()

    @property
    def dormant(self) -> bool:
        return not self._state.HasField("duty")

    def apply(self, command: bytes, now_ms: int) -> Step[Duty]:
        message = SeriesCommand.FromString(command)
        kind = message.WhichOneof("kind")
        if not self._series.id and kind != "create":
            raise not_found(self._id)
        match kind:
            case "get":
                return Step(SeriesAnswer(series=self._series).SerializeToString(), changed=False)
            case "erase":
                return self._erase(Eraser(message.erase))
            case "resumed":
                return Step(changed=False, effects=[] if self.dormant else [self._duty()])
            case "changed_members":
                altered = relist(self._series.settings, message.changed_members)
                if self._state.HasField("draft"):
                    altered |= relist(self._state.draft.settings, message.changed_members)
                return Step(changed=altered, compact=altered)
            case "occurrence_left":
                if not self._move_on(message.occurrence_left, now_ms):
                    return Step(changed=False)
                return self._carry_on(now_ms) if self.dormant else Step()
            case "duty_done":
                if self.dormant or message.duty_done.number != self._state.duty.number:
                    return Step(changed=False)
                return self._duty_done(message.duty_done, now_ms)
            case "create" | "update" | "skip" | "restore" | "end":
                return self._request(message, now_ms)
            case _:
                raise UnknownCommand(kind)

    def _erase(self, eraser: Eraser) -> Step[Duty]:
        """A duty that is on its way still has the name."""
        if not self.dormant:
            raise Refusal(Code.ABORTED, BUSY, "The series is in the middle of a change. Try again shortly.")
        in_receipts = self._receipts.rewrite(lambda receipt: eraser.encoded(SeriesAnswer, receipt.reply))
        if not (eraser.message(self._state) or in_receipts):
            return Step(changed=False)
        return Step(writes=self._listing(), compact=True)

    def _request(self, command: SeriesCommand, now_ms: int) -> Step[Duty]:
        request = request_of(command)
        if (reply := self._receipts.find(command.caller.id, request.request_id, request, now_ms)) is not None:
            return Step(reply, changed=False)
        if self._state.request == command:
            return Step(None, changed=False)
        if not self.dormant:
            raise Refusal(Code.ABORTED, BUSY, "The series is in the middle of a change. Try again shortly.")
        if command.HasField("create") and self._series.id:
            return Step(self._answer(), changed=False)
        adds_dates = command.HasField("update") or command.HasField("restore")
        if self._series.HasField("end_time") and not (self._state.ran_out and adds_dates):
            raise Refusal(Code.FAILED_PRECONDITION, "SERIES_ENDED", "That series has ended.")
        check_reason(request.reason)

        match command.WhichOneof("kind"):
            case "create":
                self._create(_recurring(request.settings), now_ms)
            case "update":
                self._update(command, now_ms)
            case "skip":
                self._skip(command, now_ms)
            case "restore":
                self._restore(command, now_ms)
            case _:
                self._ask_to_cancel(command, request.reason or "The series ended.")
        self._state.request.CopyFrom(command)
        step = self._carry_on(now_ms)
        # If the occurrence has a part to do, the director waits for that.
        step.reply, step.late_reply = step.late_reply, None
        # Replayed by a later release, the request would fill its settings in with other defaults.
        step.compact = True
        return step

    def _create(self, plan: Plan, now_ms: int) -> None:
        if (due_ms := 0 if plan.schedule.reopen else plan.schedule.next_start(now_ms)) is None:
            raise _bad_settings("schedule: Its dates leave it no start to come.")
        self._series.id = self._id
        self._series.create_time.CopyFrom(timestamp(now_ms))
        self._series.settings.CopyFrom(plan_to_proto(plan, members=True))
        self._state.occurrence, self._state.notes_nights = 1, True
        self._set_due(due_ms, now_ms)

    def _update(self, command: SeriesCommand, now_ms: int) -> None:
        draft = self._draft(now_ms)
        draft.settings.CopyFrom(plan_to_proto(_recurring(command.update.settings), members=True))
        skips.unlist(draft, self._state.restored)
        if not self._series.next_tournament_id:
            self._adopt(draft, now_ms)
            return
        old, new = Timetable(self._series), Timetable(draft)
        same_line = (old.schedule.cron, old.schedule.zone) == (new.schedule.cron, new.schedule.zone)
        if same_line:
            due_ms = self._due_ms if old.dates == new.dates else new.soonest(self._due_ms, now_ms)
        elif command.moved_to_ms and new.once_a_day and self._due_ms:
            # A night that was put off still stands for its own date, though that has passed.
            due_ms = new.next_start(min(now_ms, new.schedule.eve_of(new.schedule.date_of(self._due_ms))))
        else:
            due_ms = new.next_start(now_ms)
        if due_ms is None:
            raise _bad_settings("schedule: Its dates leave it no start to come. To stop it, end it.")
        if same_line and due_ms != self._due_ms:
            self._ask_to_cancel(command, command.update.reason or "The series' dates have changed.")
        else:
            update = UpdateTournamentRequest(
                tournament_id=self._series.next_tournament_id,
                settings=_once(draft.settings, due_ms),
                reason=command.update.reason,
            )
            given = Occurrence(given=_once(self._series.settings, self._due_ms))
            duty = TournamentCommand(caller=command.caller, update_tournament=update, occurrence=given)
            self._give(duty, due_ms)
        self._state.draft.CopyFrom(draft)

    def _skip(self, command: SeriesCommand, now_ms: int) -> None:
        draft, request = self._draft(now_ms), command.skip
        if request.date:
            skips.skip_date(draft, request.date, request.reason, command.moved_to_ms, now_ms)
        elif self._due_ms:
            skips.skip_start(draft, self._due_ms, request.reason)
        if self._due_ms and Timetable(draft).has_start(self._due_ms):
            self._adopt(draft, now_ms)
        else:
            self._ask_to_cancel(command, request.reason or "It is skipped.")
            self._state.draft.CopyFrom(draft)

    def _restore(self, command: SeriesCommand, now_ms: int) -> None:
        draft = self._draft(now_ms)
        day = skips.take_back(draft, command.restore.date, now_ms)
        if day in self._series.settings.schedule.skip:
            self._state.restored[:] = [*self._state.restored, day][-MOST_SKIPS:]
        if self._due_ms and Timetable(draft).soonest(self._due_ms, now_ms) != self._due_ms:
            reason = (
                f"The night of {day} is on after all, and comes first. "
                "This one opens again in its turn, with its entries."
            )
            self._ask_to_cancel(command, f"{reason} {command.restore.reason}".strip()[:MOST_REASON_CHARS])
            self._state.draft.CopyFrom(draft)
        else:
            self._adopt(draft, now_ms)

    def _draft(self, now_ms: int) -> Series:
        draft = _copy(self._series)
        if not self._state.notes_nights:
            skips.note_passed_over(draft, now_ms)
        skips.forget_past(draft, now_ms)
        return draft

    def _adopt(self, draft: Series, now_ms: int) -> None:
        state = self._state
        self._series.settings.CopyFrom(draft.settings)
        self._series.ClearField("nights")
        self._series.nights.extend(draft.nights)
        state.notes_nights = True
        if state.ran_out:
            self._set_due(Timetable(self._series).next_start(now_ms), now_ms)

    def _ask_to_cancel(self, command: SeriesCommand, reason: str) -> None:
        cancel = CancelTournamentRequest(tournament_id=self._series.next_tournament_id, reason=reason)
        self._give(TournamentCommand(caller=command.caller, cancel_tournament=cancel), self._due_ms)

    def _duty_done(self, done: DutyDone, now_ms: int) -> Step[Duty]:
        state, duty = self._state, self._duty()
        state.ClearField("duty")
        refused = False
        if duty.command.HasField("create_tournament"):
            state.opened = duty.tournament_id == self._series.next_tournament_id
        elif state.request.HasField("end"):
            # If the occurrence refused, it has started after all, and plays on.
            self._move_on(duty.tournament_id, now_ms)
            self._end(now_ms)
            state.ran_out = False
            state.ClearField("shelved")
        elif refused := done.HasField("error"):
            state.ClearField("request")
        else:
            self._take_effect(duty, now_ms)
        state.ClearField("draft")
        step = self._carry_on(now_ms)
        if refused:
            step.late_reply = SeriesAnswer(error=done.error).SerializeToString()
        return step

    def _take_effect(self, duty: Duty, now_ms: int) -> None:
        """The news that the occurrence has left may have come before its answer, or be still to come."""
        state, due_ms = self._state, duty.command.occurrence.due_ms
        # Format 1 stored a request with no draft.
        draft = state.draft if state.HasField("draft") else _copy(self._series)
        if state.request.HasField("update") and not state.HasField("draft"):
            draft.settings.CopyFrom(plan_to_proto(_recurring(state.request.update.settings), members=True))
        if duty.command.HasField("cancel_tournament"):
            if due_ms:
                shelf.put(state, duty.tournament_id, due_ms, _once(self._series.settings, due_ms))
            self._move_on(duty.tournament_id, now_ms)
            self._adopt(draft, now_ms)
            after_ms = max(due_ms, now_ms) if state.request.HasField("skip") else now_ms
            self._set_due(Timetable(self._series).next_start(after_ms), now_ms)
        elif duty.tournament_id == self._series.next_tournament_id:
            self._adopt(draft, now_ms)
            self._set_due(due_ms, now_ms)
        else:
            self._adopt(draft, now_ms)
            self._follow(duty.tournament_id, due_ms, now_ms)

    def _move_on(self, tournament_id: str, now_ms: int) -> bool:
        if tournament_id != self._series.next_tournament_id:
            return False
        self._state.occurrence += 1
        self._state.opened = False
        self._follow(tournament_id, self._due_ms, now_ms)
        return True

    def _follow(self, tournament_id: str, due_ms: int, now_ms: int) -> None:
        """An occurrence has used up its night, and the next is due after it."""
        if due_ms:
            night = Timetable(self._series).night(due_ms, NIGHT_STATE_STARTED)
            night.tournament_id = tournament_id
            self._series.nights.append(night)
            skips.forget_past(self._series, now_ms)
        timetable = Timetable(self._series)
        # After a long outage, a later start that is still within its grace happens (rule 1.3).
        missed_ms = now_ms - timetable.schedule.grace_ms
        self._set_due(timetable.next_start(missed_ms if due_ms < missed_ms else max(due_ms, now_ms)), now_ms)

    def _set_due(self, due_ms: int | None, now_ms: int) -> None:
        """0 is for a sit-and-go, and None for no start at all."""
        self._state.ran_out = due_ms is None
        if due_ms is None:
            self._end(now_ms)
            return
        self._series.next_tournament_id = occurrence_id(self._id, self._state.occurrence)
        self._series.ClearField("end_time")
        self._series.ClearField("next_start_time")
        if due_ms:
            self._series.next_start_time.CopyFrom(timestamp(due_ms))

    def _end(self, now_ms: int) -> None:
        if not self._series.HasField("end_time"):
            self._series.end_time.CopyFrom(timestamp(now_ms))
        self._series.ClearField("next_tournament_id")
        self._series.ClearField("next_start_time")

    def _carry_on(self, now_ms: int) -> Step[Duty]:
        """Opens the next occurrence if that is owed. With nothing left to do, answers the director."""
        state = self._state
        if self.dormant and self._series.next_tournament_id and not state.opened:
            create = CreateTournamentRequest(
                settings=_once(self._series.settings, self._due_ms),
                reason=state.request.create.reason or f"It is occurrence {state.occurrence} of its series.",
            )
            earlier = shelf.take(state, self._due_ms, now_ms) if self._due_ms else None
            duty = TournamentCommand(
                caller=state.request.caller, create_tournament=create, occurrence=earlier
            )
            self._give(duty, self._due_ms)
        if not self.dormant:
            return Step(effects=[self._duty()])

        step: Step[Duty] = Step(writes=self._listing())
        if state.HasField("request"):
            step.late_reply = self._answer()
            request = request_of(state.request)
            self._receipts.forget_old(now_ms)
            self._receipts.keep(state.request.caller.id, request.request_id, request, step.late_reply, now_ms)
            state.ClearField("request")
        return step

    def _give(self, command: TournamentCommand, due_ms: int) -> None:
        state = self._state
        state.duties_given += 1
        command.occurrence.series_id, command.occurrence.due_ms = self._id, due_ms
        request_of(command).request_id = f"series {self._id} duty {state.duties_given}"
        tournament_id = self._series.next_tournament_id
        state.duty.CopyFrom(Duty(number=state.duties_given, tournament_id=tournament_id, command=command))

    def _duty(self) -> Duty:
        """A copy, which later steps leave alone."""
        return Duty.FromString(self._state.duty.SerializeToString())

    def _answer(self) -> bytes:
        return SeriesAnswer(series=without_members(self._series)).SerializeToString()

    def _listing(self) -> list[Write]:
        return [
            ("HSET", keys.SERIES, self._id, without_members(self._series).SerializeToString()),
            ("ZADD", keys.SERIES_CREATED, milliseconds(self._series.create_time), self._id),
        ]

    @property
    def _due_ms(self) -> int:
        return milliseconds(self._series.next_start_time)


def _copy(series: Series) -> Series:
    copy = Series()
    copy.CopyFrom(series)
    return copy


def _bad_settings(message: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, "BAD_SETTINGS", message)


def _recurring(settings: TournamentSettings) -> Plan:
    plan = plan_from_proto(settings)
    if not plan.schedule.recurs:
        raise _bad_settings("schedule.cron: A series needs a cron line, or reopen. To stop it, end it.")
    return plan


def _once(settings: TournamentSettings, due_ms: int) -> TournamentSettings:
    """An occurrence's own settings, which name its one start if it has a set time."""
    once = TournamentSettings()
    once.CopyFrom(settings)
    stop_recurring(once)
    if due_ms:
        once.schedule.start_time.CopyFrom(timestamp(due_ms))
    return once
