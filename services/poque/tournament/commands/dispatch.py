"""One tournament as the single writer sees it: commands in, and replies, batches, writes and orders out."""

from poque.errors import Code, Refusal
from poque.internal.v1.attendance_pb2 import Attendance, AttendRequest, AttendResponse
from poque.internal.v1.satellite_pb2 import SeatOffer
from poque.internal.v1.tournament_pb2 import HandPlayed, TournamentCommand, TournamentSnapshot
from poque.internal.v1.writer_pb2 import Journal
from poque.rules.versions import known_version
from poque.runtime.journal.journaled_machine import snapshot_of
from poque.runtime.journal.machine import Step, UnknownCommand
from poque.runtime.process.credentials import HOUSE
from poque.runtime.redis.feed import feed_key
from poque.runtime.redis.keys import LATE_CHANGES_KEY, MOVED_TOURNAMENTS_KEY
from poque.runtime.rpc.ids import tournament_not_found
from poque.tournament import keys
from poque.tournament.commands import engagements, erasure, orders, seats, views
from poque.tournament.commands.acts import ACTS, new_tournament
from poque.tournament.commands.members import changes_in
from poque.tournament.commands.orders import Order
from poque.tournament.commands.reads import READS
from poque.tournament.commands.receipts import Receipts
from poque.tournament.commands.reports import report
from poque.tournament.commands.requests import declared_in, request_of
from poque.tournament.machine import abilities, clock, flow, hands, members, satellites, snapshot
from poque.tournament.machine.hand_result import HandResult
from poque.tournament.machine.refusals import entry_numbered, entry_of
from poque.tournament.machine.state import Abilities, Entry, Phase, Tournament
from poque.v1.account_pb2 import Account
from poque.v1.event_pb2 import Welcome
from poque.v1.tournament_pb2 import Tournament as Summary
from poque.v1.tournament_pb2 import TournamentCounts
from poque.wire.event_batch import EventBatch, Takeover

# However large the field, a replica that takes over has no more than this many hands to replay.
_HANDS_A_SNAPSHOT = 5000
_SMALL_FIELD = 100
# For a stream that was opening just as its tournament moved.
_FEED_LINGERS_MS = 2000
# The reason with which a tournament that has moved refuses everything. Its caller asks the archive.
MOVED = "TOURNAMENT_MOVED"


class TournamentMachine:
    def __init__(self, tournament_id: str, stored: bytes) -> None:
        self._id = tournament_id
        kept = TournamentSnapshot.FromString(stored)
        self.tournament = snapshot.load(kept.state) if kept.state else None
        self._receipts = Receipts(kept.receipts)
        self._has_moved = kept.moved
        self.edition = kept.edition

    def snapshot(self) -> bytes:
        state = snapshot.dump(self.tournament) if self.tournament else b""
        return TournamentSnapshot(
            state=state, receipts=self._receipts.stored(), moved=self._has_moved, edition=self.edition
        ).SerializeToString()

    @property
    def deadline_ms(self) -> int | None:
        return flow.deadline_ms(self.tournament) if self.tournament else None

    @property
    def dormant(self) -> bool:
        t = self.tournament
        if t is None:
            return True
        return (
            not (t.phase is Phase.PLAYING or t.closing or satellites.owed(t)) and flow.deadline_ms(t) is None
        )

    def apply(self, command: bytes, now_ms: int) -> Step[Order]:
        message = TournamentCommand.FromString(command)
        kind = message.WhichOneof("kind") or ""
        if self._has_moved:
            if kind == "moved":
                return Step(changed=False)
            return self._bring_back(message, now_ms)
        could_move = self._may_move
        step = self._apply(kind, message, now_ms)
        if could_move and step.changed and kind != "moved":
            self.edition += 1
            # An erasure moves no points, so a backup may have it in part.
            if kind != "erase":
                step.writes = [*step.writes, ("INCR", LATE_CHANGES_KEY)]
        return step

    @property
    def _may_move(self) -> bool:
        return self.tournament is not None and self.tournament.over and self.dormant

    def _bring_back(self, command: TournamentCommand, now_ms: int) -> Step[Order]:
        """In the same step as the change, so that no mover comes between the two."""
        back = TournamentMachine(self._id, snapshot_of(Journal.FromString(command.archived)))
        if back.tournament is None or back.edition < self.edition:
            raise Refusal(Code.FAILED_PRECONDITION, MOVED, "The tournament is over, and in the archive.")
        command.ClearField("archived")
        step = back.apply(command.SerializeToString(), now_ms)
        if step.changed:
            self.tournament, self._receipts, self.edition = back.tournament, back._receipts, back.edition
            self._has_moved, step.compact = False, True
            step.writes = [
                *step.writes,
                ("HSET", keys.SUMMARIES, self._id, views.tournament(back.tournament).SerializeToString()),
                ("HDEL", MOVED_TOURNAMENTS_KEY, self._id),
            ]
        return step

    def _apply(self, kind: str, message: TournamentCommand, now_ms: int) -> Step[Order]:
        rules = known_version(message.rules_version)
        if self.tournament:
            self.tournament.command_rules = rules
        if kind in ACTS:
            return self._act(kind, message, now_ms)
        if (t := self.tournament) is None:
            raise tournament_not_found(self._id)
        match kind:
            case "hand_played":
                result = _hand_result(message.hand_played)
                if not hands.awaits(t, result.table, result.number):
                    return Step(changed=False)
                flow.step(t, now_ms, hands.take_result, result)
                step = self._step(t)
                step.compact = t.counts.hands % _HANDS_A_SNAPSHOT == 0
                return step
            case "time_up":
                flow.step(t, now_ms, flow.wait)
            case "table_closed":
                flow.step(t, now_ms, flow.confirm_closed, message.table_closed)
            case "down_since_ms":
                flow.step(t, now_ms, clock.skip_outage, message.down_since_ms)
                step = self._step(t)
                if not message.orders_stand:
                    step.effects = orders.standing_orders(t)
                return step
            case "seat_target":
                flow.step(t, now_ms, satellites.fix_target, message.seat_target)
            case "seat_offer":
                return self._take_offer(t, message.seat_offer, now_ms)
            case "seat_answers":
                flow.step(t, now_ms, seats.take_answers, message.seat_answers)
            case "moved":
                is_archived = self._may_move and message.edition == self.edition
                return self._forget(t) if is_archived else Step(changed=False)
            case "changed_members":
                if not members.concerns(t, changes := changes_in(message.changed_members)):
                    return Step(changed=False)
                flow.step(t, now_ms, members.follow, changes)
            case "erase":
                return erasure.erase(t, self._receipts, message.erase, now_ms, is_dormant=self.dormant)
            case "get_state":
                return Step(snapshot.dump(t), changed=False)
            case "find_engagements":
                t.now_ms = now_ms
                return Step(engagements.find(t, message.find_engagements), changed=False)
            case "attend":
                return self._attend(t, message.attend, message.caller, now_ms)
            case _ if kind in READS:
                t.now_ms = now_ms
                return Step(
                    READS[kind](t, request_of(message), message.caller).SerializeToString(), changed=False
                )
            case _:
                raise UnknownCommand(kind)
        return self._step(t)

    def _act(self, kind: str, command: TournamentCommand, now_ms: int) -> Step[Order]:
        act, request, account_id = ACTS[kind], request_of(command), command.caller.id
        if (reply := self._receipts.find(account_id, request.request_id, request, now_ms)) is not None:
            return Step(reply, changed=False)
        t, creating = self.tournament, kind == "create_tournament"
        if t and creating:
            # A series creates each occurrence under a fixed id, and may do so more than once.
            t.now_ms = now_ms
            return Step(act.respond(t, command, None).SerializeToString(), changed=False)
        if creating:
            t = new_tournament(self._id, command, now_ms)
            t.command_rules = known_version(command.rules_version)
        if t is None:
            raise tournament_not_found(self._id)

        plan = t.plan
        subject = flow.step(t, now_ms, act.apply, command)
        self.tournament = t
        step = self._step(t)
        # Replayed by a later release, the command would fill its settings in with other defaults.
        step.compact = creating or t.plan is not plan
        step.reply = act.respond(t, command, subject).SerializeToString()
        if request.request_id:
            self._receipts.keep(account_id, request.request_id, request, step.reply, now_ms)
        if creating:
            summary = views.tournament(t).SerializeToString()
            step.writes = [
                *step.writes,
                ("HSET", keys.SUMMARIES, t.id, summary),
                ("ZADD", keys.CHALLENGES if t.challenge else keys.CREATED, now_ms, t.id),
            ]
        return step

    def _take_offer(self, t: Tournament, offer: SeatOffer, now_ms: int) -> Step[Order]:
        step: Step[Order] = Step(changed=False)
        if not t.over:
            flow.step(t, now_ms, seats.admit, offer)
            step = self._step(t)
        step.reply = seats.answers_to(t, offer)
        return step

    def _forget(self, t: Tournament) -> Step[Order]:
        self.tournament, self._receipts, self._has_moved = None, Receipts(), True
        counts = TournamentCounts(hands=t.counts.hands)
        mark = Summary(state=views.tournament(t).state, counts=counts, challenge=t.challenge)
        return Step(
            writes=[
                ("HSET", MOVED_TOURNAMENTS_KEY, t.id, mark.SerializeToString()),
                ("HDEL", keys.SUMMARIES, t.id),
                ("PEXPIRE", feed_key(t.id), _FEED_LINGERS_MS),
            ]
        )

    def _attend(self, t: Tournament, request: AttendRequest, caller: Account, now_ms: int) -> Step[Order]:
        played = [] if request.spectator else _entries_played(t, request, caller)
        step: Step[Order] = Step(changed=False)
        t.now_ms = now_ms
        if played and not t.over:
            flow.step(t, now_ms, _join, played, declared_in(request.abilities))
            step = self._step(t)
            takeover = Takeover(request.stream_id, [entry.number for entry in played])
            step.batches = [EventBatch(takeover=takeover), *step.batches]
        step.reply = AttendResponse(
            welcome=Welcome(
                tournament=views.tournament(t), entries=[views.own_entry(t, each) for each in played]
            ),
            tables={entry.number: entry.table for entry in played if entry.table},
            matches=[Attendance(entry=each.number, table=table) for each in played for table in each.tables],
            over=t.over,
        ).SerializeToString()
        return step

    def _step(self, t: Tournament) -> Step[Order]:
        if not (t.out.notices or t.out.record or t.out.ledger):
            return Step(effects=orders.new_orders(t))
        self._receipts.forget_old(t.now_ms)
        batches, writes = report(t)
        return Step(batches=batches, writes=writes, effects=orders.new_orders(t))


def _hand_result(played: HandPlayed) -> HandResult:
    result = played.result
    return HandResult(
        played.table,
        result.number,
        result.stacks[:],
        result.time_banks_ms[:],
        result.timeouts[:],
        result.returns[:],
        result.actions,
        result.begin_ms,
        result.end_ms,
        result.streets_run_out,
        [(knockout.player, knockout.winners[:]) for knockout in result.knockouts],
        result.acted[:],
        result.turns_timed_out[:],
        result.turns_refused[:],
        result.thinking_ms[:],
        result.luck,
    )


def _entries_played(t: Tournament, request: AttendRequest, caller: Account) -> list[Entry]:
    if not request.entries:
        return [entry_of(t, caller.id)]
    played = [entry_numbered(t, number) for number in dict.fromkeys(request.entries)]
    for entry in played:
        if (entry.account_id or HOUSE) != caller.id:
            message = f"Entry {entry.number} is not yours. Name no entries to play your own."
            raise Refusal(Code.PERMISSION_DENIED, "NOT_YOUR_ENTRY", message)
    return played


def _join(t: Tournament, played: list[Entry], declared: Abilities) -> None:
    abilities.require(t, declared)
    for entry in played:
        # A house bot has whichever runner takes up its crew, and shuts no game out.
        if entry.account_id:
            entry.abilities, entry.has_connected, entry.connected_ms = declared, True, t.now_ms
        # A phone opens its stream again by itself, whether or not anyone is holding it.
        if not entry.sitting_out:
            hands.come_back(t, entry)
    if t.phase is Phase.REGISTERING and len(t.by_account) > _SMALL_FIELD:
        # With nothing due it would be dormant, and be stored whole for each player who joins.
        t.note_progress()
