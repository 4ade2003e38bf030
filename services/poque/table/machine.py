"""A table: who sits there, its next pack, and the hand in play. Pure: time comes in with each command."""

from operator import attrgetter

from poque.errors import Code, Refusal
from poque.internal.v1 import table_pb2 as pb
from poque.internal.v1.dealer_pb2 import Shuffled
from poque.internal.v1.erasure_pb2 import Forget, Forgotten
from poque.narration.event_buffer import EVENT, EventBuffer
from poque.runtime.journal.machine import Step, UnknownCommand
from poque.runtime.redis.keys import HANDS_KEY
from poque.runtime.redis.writes import Write
from poque.table.clocks import Arrival
from poque.table.effects import Effect, HandCounted, LuckWanted, ShowdownWanted
from poque.table.live import LiveHand
from poque.table.packs import NextPack
from poque.table.turns import Turns
from poque.v1.event_pb2 import Event, SeatingChanged
from poque.v1.table_pb2 import Sitter, TableView

# Enough for everyone at the table, and for those who have just left it.
_RECEIPTS = 12
_FORGOTTEN = Forgotten(done=True).SerializeToString()
_REPEAT = b"repeat"
_place = attrgetter("entry", "seat", "stack", "bounty", "name", "sitting_out")


def _archiving(live: LiveHand) -> Write:
    return "RPUSH", HANDS_KEY, live.record.SerializeToString()


class Table:
    def __init__(self, key: str, snapshot: bytes) -> None:
        self.tournament_id, _, number = key.partition("/")
        stored = pb.TableSnapshot.FromString(snapshot)
        self.live: LiveHand | None = None
        self._buffer = EventBuffer(int(number), stored.event_number)
        self._seating = stored.seating
        self._audience = [occupant.entry for occupant in stored.seating.occupants]
        self._result = stored.result
        # Of the seating in the latest snapshot. The journal holds no older one.
        self._stored_version = stored.seating.version
        self._turns = Turns(int(number), stored)
        self._next = NextPack(stored.pack, self._buffer)
        # By entry, oldest first: the serialized PlayerAction.
        self._receipts = dict(zip(stored.receipt_entries, stored.receipts, strict=True))

    @property
    def dormant(self) -> bool:
        return not self._audience and self.live is None

    @property
    def deadline_ms(self) -> int | None:
        if (live := self.live) is None:
            return None
        if live.turn_id:
            return live.clocks.deadline_ms
        return None if live.has_begun else live.not_before_ms

    def snapshot(self) -> bytes | None:
        if self.live:
            return None
        snapshot = pb.TableSnapshot(
            seating=self._seating,
            result=self._result,
            event_number=self._buffer.number,
            pack=self._next.pack,
            receipt_entries=list(self._receipts),
            receipts=list(self._receipts.values()),
        )
        self._turns.store(snapshot)
        return snapshot.SerializeToString()

    def apply(self, command: bytes, now_ms: int) -> Step[Effect]:
        message = pb.TableCommand.FromString(command)
        match kind := message.WhichOneof("kind"):
            case "act":
                thought_ms = message.thought_ms if message.HasField("thought_ms") else None
                step = self._act(message.act, Arrival(now_ms, message.held_up, thought_ms))
            case "play":
                step = self._play(message.play, now_ms)
            case "shuffled":
                step = self._shuffled(message.shuffled, now_ms)
            case "judged":
                step = self._judged(message.judged, now_ms)
            case "measured":
                step = self._measured(message.measured, now_ms)
            case "seat":
                step = self._seat(message.seat)
            case "forget":
                step = self._forget(message.forget)
            case "cut":
                step = self._cut(message.cut)
            case "describe":
                step = self._describe(message.describe)
            case "time_up":
                step = self._time_up(now_ms)
            case "resume":
                step = self._resume(now_ms)
            case _:
                raise UnknownCommand(kind)
        if self._buffer.events and step.changed:
            step.batches = (self._buffer.take(self._audience),)
        return step

    def _seat(self, seating: pb.Seating) -> Step[Effect]:
        if not self._reseat(seating):
            return Step(changed=False)
        if seating.closed:
            return self._close()
        return Step(effects=() if self.live else self._effects())

    def _close(self) -> Step[Effect]:
        live, self.live = self.live, None
        if live and live.luck_question:
            # Its players have seen it end, so it keeps its history. Without its luck it has no result.
            return Step(writes=(_archiving(live),), late_reply=b"")
        if live and live.turn_id:
            self._turns.abandon()
        return Step(late_reply=b"")

    def _forget(self, wanted: Forget) -> Step[Effect]:
        """Drops the journal, with its old names, once no hand that has them can come or is in play."""
        has_played = self._result.number >= wanted.hand
        if self._seating.closed or (has_played and self._stored_version >= wanted.seating_version):
            return Step(_FORGOTTEN, changed=False)
        if self.live or not has_played or self._seating.version < wanted.seating_version:
            return Step(changed=False)
        self._stored_version = self._seating.version
        return Step(_FORGOTTEN, compact=True)

    def _reseat(self, seating: pb.Seating) -> bool:
        """Takes a seating no older than the present one. False if it tells nothing new."""
        if seating.version <= self._seating.version:
            return False
        before, self._seating = self._seating.occupants, seating
        if seating.closed:
            del seating.occupants[:]
        occupants = seating.occupants
        if before == occupants:
            return True
        if list(map(_place, before)) != list(map(_place, occupants)):
            changed = SeatingChanged(sitters=self._sitters(), closed=seating.closed)
            self._buffer.add_public(EVENT.seating_changed.holding(changed))
        if self.live:
            self.live.hear_returns(occupants)
        audience = [occupant.entry for occupant in occupants]
        for entry in audience:
            if entry not in self._audience:
                self._buffer.add_private(entry, EVENT.table_state.holding(self._view(entry)))
        self._audience = audience
        return True

    def _play(self, order: pb.HandOrder, now_ms: int) -> Step[Effect]:
        if order.number == self._result.number:
            return Step(self._result.SerializeToString(), changed=False)
        if self.live and order.number == self.live.number:
            return Step(None, changed=False)
        if self.live or order.number < self._result.number:
            raise Refusal(Code.ABORTED, "STALE_ORDER", "The table has gone on to another hand.")
        if self._seating.closed and order.seating.version <= self._seating.version:
            raise Refusal(Code.FAILED_PRECONDITION, "TABLE_CLOSED", "The table has been broken.")

        live = LiveHand(self.tournament_id, order, self._buffer, self._turns)
        if not self._reseat(order.seating):
            live.hear_returns(self._seating.occupants)
        self.live, live.ordered_ms = live, now_ms
        if order.longest_rest_ms:
            live.not_before_ms = min(order.not_before_ms, now_ms + order.longest_rest_ms)
        if now_ms >= order.not_before_ms:
            live.begin(now_ms)
        return Step(None, effects=self._effects())

    def _act(self, sent: pb.PlayerAction, arrival: Arrival) -> Step[Effect]:
        live, action, now_ms = self.live, sent.action, arrival.now_ms
        if live is None or (player := live.hand.turn) is None or action.turn_id != live.turn_id:
            if sent.SerializeToString() in self._receipts.values():
                return Step(_REPEAT, changed=False)
            raise self._turns.not_open(action.turn_id, is_seated=not self.dormant)
        if sent.account_id != live.accounts[player]:
            raise Refusal(Code.PERMISSION_DENIED, "NOT_YOUR_TURN", "That turn is another player's.")
        if live.clocks.is_too_late(arrival):
            step = self._time_up(now_ms)
            step.refusal = self._turns.not_open(action.turn_id, is_seated=True)
            return step
        try:
            live.act(player, action, arrival)
        except Refusal as refusal:
            # Only a turn's first is stored, so a flood of them writes nothing.
            if live.count_refused(player, reason=refusal.reason):
                return Step(refusal=refusal)
            raise
        receipts, entry = self._receipts, live.entries[player]
        if receipts.pop(entry, None) is None and len(receipts) >= _RECEIPTS:
            del receipts[next(iter(receipts))]
        receipts[entry] = sent.SerializeToString()
        return self._carry_on(live, now_ms)

    def _cut(self, cut: pb.PlayerCut) -> Step[Effect]:
        entry = next((each.entry for each in self._seating.occupants if each.account_id == cut.account_id), 0)
        if not entry:
            raise Refusal(Code.PERMISSION_DENIED, "NOT_AT_TABLE", "Only a player at that table may cut.")
        is_new = self._next.cut(entry, cut, closed=self._awaits_pack())
        return Step() if is_new else Step(_REPEAT, changed=False)

    def _shuffled(self, shuffled: Shuffled, now_ms: int) -> Step[Effect]:
        live, pack = self.live, self._next.pack
        if shuffled.number != pack.number or self.dormant:
            return Step(changed=False)
        if not shuffled.order:
            if shuffled.epoch <= pack.epoch:
                return Step(changed=False)
            self._next.commit(pack.number, shuffled)
            return Step(effects=self._effects() if self._awaits_pack() else ())
        if live is None or not self._awaits_pack() or shuffled.epoch != pack.epoch:
            return Step(changed=False)
        live.take_pack(self._next.open(shuffled, reshuffle=live.hand.stage == "draw"), now_ms)
        return self._carry_on(live, now_ms)

    def _judged(self, judged: pb.Judged, now_ms: int) -> Step[Effect]:
        live = self.live
        if live is None or live.number != judged.hand or live.hand.awaits != "showdown":
            return Step(changed=False)
        live.settle(judged.verdict)
        return self._carry_on(live, now_ms)

    def _measured(self, measured: pb.Measured, now_ms: int) -> Step[Effect]:
        live = self.live
        if live is None or live.number != measured.hand or not live.luck_question:
            return Step(changed=False)
        return self._finish(live, now_ms, measured.luck.chips)

    def _time_up(self, now_ms: int) -> Step[Effect]:
        live, deadline_ms = self.live, self.deadline_ms
        if live is None or deadline_ms is None or now_ms < deadline_ms:
            return Step(changed=False)
        if live.has_begun:
            live.time_out(now_ms)
        else:
            live.begin(now_ms)
        return self._carry_on(live, now_ms)

    def _resume(self, now_ms: int) -> Step[Effect]:
        if self.live and not self.live.has_begun and now_ms < self.live.ordered_ms:
            # The clock has been set back, and the rest between hands must not grow with it.
            self.live.begin(now_ms)
            return self._carry_on(self.live, now_ms)
        if self.live and self.live.hand.turn is not None:
            self.live.start_clock(self.live.hand.turn, now_ms)
            return Step()
        return Step(changed=False, effects=self._effects())

    def _carry_on(self, live: LiveHand, now_ms: int) -> Step[Effect]:
        if live.turn_id:
            return Step()
        if live.hand.awaits != "nothing":
            return Step(effects=self._effects())
        live.end()
        stacks = dict(zip(live.entries, live.hand.stacks, strict=True))
        for occupant in self._seating.occupants:
            occupant.stack = stacks.get(occupant.entry, occupant.stack)
        return Step(effects=self._effects()) if live.luck_question else self._finish(live, now_ms)

    def _finish(self, live: LiveHand, now_ms: int, luck: float = 0.0) -> Step[Effect]:
        self.live, self._result = None, live.result(now_ms, luck)
        self._stored_version = self._seating.version
        return Step(
            writes=(_archiving(live),),
            effects=(
                HandCounted(self._result.actions, len(live.record.timed_out), len(live.record.refused)),
            ),
            late_reply=self._result.SerializeToString(),
            compact=True,
        )

    def _awaits_pack(self) -> bool:
        return self.live is not None and self.live.has_begun and self.live.hand.awaits == "cards"

    def _effects(self) -> tuple[Effect, ...]:
        if self._awaits_pack() or not self._next.pack.epoch:
            return (self._next.wanted(self.tournament_id),)
        if self.live and self.live.hand.awaits == "showdown":
            return (ShowdownWanted(self.live.number, self.live.showdown()),)
        if self.live and self.live.luck_question:
            return (LuckWanted(self.live.number, self.live.luck_question),)
        return ()

    def _describe(self, describe: pb.Describe) -> Step[Effect]:
        description, live = pb.Description(), self.live
        for entry in describe.entries:
            if entry and entry not in self._audience:
                continue
            event = Event(table=self._buffer.table, number=self._buffer.number, to_entry=entry)
            if not describe.turns_only:
                event.table_state.CopyFrom(self._view(entry))
                description.events.append(event)
            if live and live.turn_id and live.views.to_act == entry:
                event.turn.CopyFrom(live.views.turn(live.turn_id))
                description.events.append(event)
        return Step(description.SerializeToString(), changed=False)

    def _view(self, entry: int) -> TableView:
        pack = self._next.pack
        view = TableView(
            seat_count=self._seating.seat_count,
            sitters=self._sitters(),
            commitment=pack.commitment.hex(),
            cuts=pack.cuts,
        )
        if (live := self.live) and live.has_begun and not live.luck_question:
            view.hand.CopyFrom(live.views.public())
            if live.turn_id:
                view.bank_time.FromMilliseconds(live.clocks.bank_time_ms)
            if entry in live.entries:
                view.cards.extend(live.views.cards_of(live.entries.index(entry)))
        return view

    def _sitters(self) -> list[Sitter]:
        return [
            Sitter(
                entry=each.entry,
                seat=each.seat,
                name=each.name,
                bot=each.bot,
                stack=each.stack,
                bounty=each.bounty,
                sitting_out=each.sitting_out,
            )
            for each in self._seating.occupants
        ]
