"""One series as a pure machine (rule 1.5).

A series keeps no clock. It holds one occurrence open, which starts by itself, and opens the next on hearing
that this one has started or was cancelled. A director's request changes the series only after the open
occurrence has done its part, so that the two never disagree.

What a series asks of an occurrence is a `Duty`: a command to create, update or cancel it. There is one at a
time, and it is sent again until it is answered, as a tournament's orders to its tables are.
"""

from poque.errors import Code, Refusal
from poque.internal.v1.season_pb2 import Duty, DutyDone, SeriesAnswer, SeriesCommand, SeriesSnapshot
from poque.internal.v1.tournament_pb2 import Occurrence, TournamentCommand
from poque.plan import Plan, Schedule
from poque.runtime.journal.machine import Step, UnknownCommand
from poque.runtime.redis.writes import Write
from poque.tournament.commands.members import relist
from poque.tournament.commands.receipts import Receipts
from poque.tournament.commands.requests import check_reason, request_of
from poque.tournament.season import keys
from poque.v1.director_pb2 import CancelTournamentRequest, CreateTournamentRequest, UpdateTournamentRequest
from poque.v1.season_pb2 import Series
from poque.v1.settings_pb2 import TournamentSettings
from poque.wire.plan import milliseconds, plan_from_proto, plan_to_proto, timestamp

BUSY = "SERIES_BUSY"


def not_found(series_id: str) -> Refusal:
    return Refusal(Code.NOT_FOUND, "SERIES_NOT_FOUND", f"There is no series {series_id[:64]!r}.")


def occurrence_id(series_id: str, number: int) -> str:
    return f"{series_id}-{number}"


def without_members(series: Series) -> Series:
    public = Series()
    public.CopyFrom(series)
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
            case "resumed":
                return Step(changed=False, effects=[] if self.dormant else [self._duty()])
            case "changed_members":
                altered = relist(self._series.settings, message.changed_members)
                return Step(changed=altered, compact=altered)
            case "occurrence_left":
                if not self._move_on(message.occurrence_left, now_ms):
                    return Step(changed=False)
                return self._carry_on(now_ms) if self.dormant else Step()
            case "duty_done":
                if self.dormant or message.duty_done.number != self._state.duty.number:
                    return Step(changed=False)
                return self._duty_done(message.duty_done, now_ms)
            case "create" | "update" | "skip" | "end":
                return self._request(message, now_ms)
            case _:
                raise UnknownCommand(kind)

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
        if self._series.HasField("end_time"):
            raise Refusal(Code.FAILED_PRECONDITION, "SERIES_ENDED", "That series has ended.")
        check_reason(request.reason)

        if command.HasField("create"):
            self._create(_recurring(request.settings), now_ms)
        elif command.HasField("update"):
            self._ask_to_update(command, _recurring(request.settings), now_ms)
        else:
            reason = request.reason or ("It is skipped." if command.HasField("skip") else "The series ended.")
            cancel = CancelTournamentRequest(tournament_id=self._series.next_tournament_id, reason=reason)
            self._give(TournamentCommand(caller=command.caller, cancel_tournament=cancel), self._due_ms)
        self._state.request.CopyFrom(command)
        step = self._carry_on(now_ms)
        step.reply = None
        # Replayed by a later release, the request would fill its settings in with other defaults.
        step.compact = True
        return step

    def _create(self, plan: Plan, now_ms: int) -> None:
        self._series.id = self._id
        self._series.create_time.CopyFrom(timestamp(now_ms))
        self._series.settings.CopyFrom(plan_to_proto(plan, members=True))
        self._schedule_next(now_ms, now_ms)

    def _ask_to_update(self, command: SeriesCommand, plan: Plan, now_ms: int) -> None:
        old, new = self._schedule, plan.schedule
        same_times = (old.cron, old.zone) == (new.cron, new.zone)
        due_ms = self._due_ms if same_times else new.next_start(now_ms) or self._due_ms
        update = UpdateTournamentRequest(
            tournament_id=self._series.next_tournament_id,
            settings=_once(command.update.settings, due_ms),
            reason=command.update.reason,
        )
        self._give(TournamentCommand(caller=command.caller, update_tournament=update), due_ms)

    def _duty_done(self, done: DutyDone, now_ms: int) -> Step[Duty]:
        state, duty = self._state, self._duty()
        state.ClearField("duty")
        still_next = duty.tournament_id == self._series.next_tournament_id
        if duty.command.HasField("create_tournament"):
            state.opened = still_next
        elif state.request.HasField("end"):
            # If the occurrence refused, it has started after all, and plays on.
            self._end(now_ms)
        elif done.HasField("error"):
            state.ClearField("request")
            step = self._carry_on(now_ms)
            step.late_reply = SeriesAnswer(error=done.error).SerializeToString()
            return step
        elif state.request.HasField("skip"):
            self._move_on(duty.tournament_id, now_ms)
        else:
            plan = plan_from_proto(state.request.update.settings)
            self._series.settings.CopyFrom(plan_to_proto(plan, members=True))
            due_ms = duty.command.occurrence.due_ms
            self._set_due(due_ms if still_next else plan.schedule.next_start(max(due_ms, now_ms)), now_ms)
        return self._carry_on(now_ms)

    def _move_on(self, tournament_id: str, now_ms: int) -> bool:
        if tournament_id != self._series.next_tournament_id:
            return False
        # After a long outage, a later start that is still within its grace happens (rule 1.3).
        missed_ms = now_ms - self._schedule.grace_ms
        self._schedule_next(missed_ms if self._due_ms < missed_ms else max(self._due_ms, now_ms), now_ms)
        return True

    def _schedule_next(self, after_ms: int, now_ms: int) -> None:
        self._state.occurrence += 1
        self._state.opened = False
        self._series.next_tournament_id = occurrence_id(self._id, self._state.occurrence)
        self._set_due(self._schedule.next_start(after_ms), now_ms)

    def _set_due(self, due_ms: int | None, now_ms: int) -> None:
        if due_ms is None:
            self._end(now_ms)
        else:
            self._series.next_start_time.CopyFrom(timestamp(due_ms))

    def _end(self, now_ms: int) -> None:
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
            self._give(TournamentCommand(caller=state.request.caller, create_tournament=create), self._due_ms)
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
        command.occurrence.CopyFrom(Occurrence(series_id=self._id, due_ms=due_ms))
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

    @property
    def _schedule(self) -> Schedule:
        stored = self._series.settings.schedule
        return Schedule(cron=stored.cron, zone=stored.zone, grace_ms=milliseconds(stored.grace))


def _recurring(settings: TournamentSettings) -> Plan:
    plan = plan_from_proto(settings)
    if not plan.schedule.cron:
        message = "schedule.cron: A series needs a cron line. To stop it, end it."
        raise Refusal(Code.INVALID_ARGUMENT, "BAD_SETTINGS", message)
    return plan


def _once(settings: TournamentSettings, due_ms: int) -> TournamentSettings:
    """An occurrence's own settings, which name its one start."""
    once = TournamentSettings()
    once.CopyFrom(settings)
    once.schedule.cron = ""
    once.schedule.start_time.CopyFrom(timestamp(due_ms))
    return once
