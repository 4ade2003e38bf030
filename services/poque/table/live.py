"""One hand at a live table: the rules, with entries, clocks and a record."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256

from poque.internal.v1.luck_pb2 import LuckQuestion
from poque.internal.v1.showdown_pb2 import Showdown, Verdict
from poque.internal.v1.table_pb2 import HandOrder, HandRecord, HandResult, Knockout, Occupant, Pack
from poque.narration.event_buffer import EventBuffer
from poque.narration.hand_views import HandViews
from poque.narration.narrator import Narrator
from poque.plan.absence import ABSENT_AFTER_TIMEOUTS
from poque.rules import actions
from poque.rules.pots import knockouts
from poque.rules.stock import Stock
from poque.runtime.cluster.crew_name import crew_name
from poque.table.clocks import Arrival, Clocks
from poque.table.turns import Turns
from poque.v1.table_pb2 import FAULT_KIND_ILLEGAL, Action, FaultKind
from poque.wire.hand import action_from_proto, action_to_proto, fault_in, hand_from_order
from poque.wire.luck import luck_question
from poque.wire.players import house_id
from poque.wire.showdown import descriptions_of, strengths_of


@lru_cache(maxsize=256)
def _recorded(action: actions.Action) -> bytes:
    """A record of this action alone. Records concatenate, and most actions are the same few."""
    return HandRecord(actions=[action_to_proto(action)]).SerializeToString()


def _lasting_id(occupant: Occupant) -> str:
    return house_id(occupant.strategy) if occupant.crew else occupant.account_id


class LiveHand:
    def __init__(self, tournament_id: str, order: HandOrder, buffer: EventBuffer, turns: Turns) -> None:
        self.number = order.number
        self.hand = hand_from_order(order)
        self._stock = Stock(self.hand)
        self.entries = [player.entry for player in order.players]
        seated = {occupant.entry: occupant for occupant in order.seating.occupants}
        occupants = [seated[entry] for entry in self.entries]
        self.accounts = [occupant.account_id for occupant in occupants]
        crews = [occupant.crew for occupant in occupants]
        self._crews = [crew_name(tournament_id, crew) if crew else "" for crew in crews]
        # Its name, if the open turn is a house bot's.
        self.crew_in_turn = ""
        self.returns = [occupant.returns for occupant in occupants]
        seats = [occupant.seat for occupant in occupants]
        ids = [_lasting_id(occupant) for occupant in occupants]
        self.views = HandViews(
            self.hand, order.number, self.entries, seats, order.game, ids, order.dead_button
        )
        if order.HasField("endgame"):
            self.views.set_endgame(order.endgame)
        self.clocks = Clocks(order)
        self.not_before_ms = order.not_before_ms
        self.ordered_ms = 0
        self.has_begun = False
        # Set while the hand is over and waits for its luck to be measured.
        self.luck_question: LuckQuestion | None = None
        self._turns = turns
        # The open turn's id, and whether it counts as refused.
        self.turn_id, self._is_refused = "", False
        self._turns_timed_out, self._turns_refused = [0] * len(occupants), [0] * len(occupants)
        self._buffer, self._narrator = buffer, Narrator(self.views, buffer)
        self._actions: list[actions.Action] = []
        self.record = HandRecord(tournament_id=tournament_id, table=buffer.table)
        self.record.order.CopyFrom(order)
        if len(seated) > len(occupants):
            del self.record.order.seating.occupants[:]
            self.record.order.seating.occupants.extend(occupants)

    def begin(self, now_ms: int) -> None:
        self.has_begun, self.record.begin_ms = True, now_ms
        self._narrator.tell_beginning(self.record.order.level)

    def take_pack(self, pack: Pack, now_ms: int) -> None:
        self._stock.take_pack(pack.order, pack.luck)
        self.record.packs.append(pack)
        self._narrator.tell_step()
        self._next_turn(now_ms)

    def act(self, player: int, action: Action, arrival: Arrival) -> None:
        meant, fault = action_from_proto(action), action.stands_in_for and fault_in(action)
        self.hand.act(player, meant)
        if self.hand.turn is None:
            self._stock.deal()
        self.clocks.acted(player, arrival)
        if fault:
            self.count_refused(player, fault)
        self._actions.append(meant)
        self._narrator.tell_step(turn_id=self.turn_id, refused=self._is_refused)
        self._next_turn(arrival.now_ms)

    def count_refused(
        self, player: int, kind: FaultKind.ValueType = FAULT_KIND_ILLEGAL, reason: str = ""
    ) -> bool:
        """False if the open turn counts already."""
        if self._is_refused:
            return False
        self._is_refused = True
        self._turns_refused[player] += 1
        self.record.refused.add(position=len(self._actions), kind=kind, reason=reason)
        return True

    def time_out(self, now_ms: int) -> None:
        assert self.hand.turn is not None
        self.clocks.timed_out(self.hand.turn)
        self._act_for(self.hand.turn)
        self._next_turn(now_ms)

    def start_clock(self, player: int, now_ms: int) -> None:
        clocks, self.crew_in_turn = self.clocks, self._crews[player]
        clocks.start(player, now_ms)
        self._narrator.tell_turn(
            self.turn_id,
            bank_time_ms=clocks.bank_time_ms,
            deadline_ms=clocks.deadline_ms,
            thinking_left_ms=clocks.thinking_left_ms,
        )

    def hear_returns(self, occupants: Iterable[Occupant]) -> None:
        seated = {occupant.entry: occupant for occupant in occupants}
        recorded = {occupant.entry: occupant for occupant in self.record.order.seating.occupants}
        for player, entry in enumerate(self.entries):
            if (occupant := seated.get(entry)) is None:
                continue
            if occupant.returns > self.returns[player]:
                self.returns[player], self.clocks.timeouts[player] = occupant.returns, 0
            # A hand is ordered before the rest between hands, in which a player may choose to sit out.
            if not self.has_begun:
                recorded[entry].sitting_out = occupant.sitting_out
                if occupant.sitting_out:
                    self.clocks.timeouts[player] = ABSENT_AFTER_TIMEOUTS

    def showdown(self) -> Showdown:
        return Showdown(
            game=self.record.order.game,
            hands=map(bytes, self.hand.showdown_hands()),
            board=bytes(self.hand.board),
        )

    def settle(self, verdict: Verdict) -> None:
        players = [seat.player for seat in self.hand.still_in]
        self.hand.settle(strengths_of(verdict))
        descriptions = dict(zip(players, descriptions_of(verdict), strict=True))
        self._narrator.tell_step(descriptions=descriptions)

    def end(self) -> None:
        """Completes the record, and puts the question of luck if there is any to measure."""
        self.record.MergeFromString(b"".join(map(_recorded, self._actions)))
        self.record.finishing_stacks.extend(self.hand.stacks)
        if (order := self.record.order).measure_luck:
            packs = self.record.packs
            # A pack's `luck` may be opened to prove a mishap, but no player ever learns its whole order.
            seed = sha256(b"poque/1 samples\n" + packs[0].luck + packs[0].order).digest()
            if (question := luck_question(self.hand, order.game, seed)).positions:
                self.luck_question = question

    def result(self, now_ms: int, luck: float) -> HandResult:
        return HandResult(
            number=self.number,
            stacks=self.hand.stacks,
            time_banks_ms=self.clocks.banks_ms,
            timeouts=self.clocks.timeouts,
            thinking_ms=self.clocks.thinking_ms,
            turns_timed_out=self._timeouts_that_count(),
            turns_refused=self._turns_refused if self.record.refused else (),
            luck=luck,
            returns=self.returns,
            acted=sorted(self.clocks.have_acted),
            actions=len(self.record.actions) - len(self.record.timed_out),
            begin_ms=self.record.begin_ms,
            end_ms=now_ms,
            streets_run_out=self.hand.streets_run_out,
            knockouts=[
                Knockout(player=player, winners=winners)
                for player, winners in knockouts(self.hand.seats, self.hand.events).items()
            ],
        )

    def _timeouts_that_count(self) -> list[int]:
        """To sit out is no fault."""
        if not self.record.timed_out:
            return []
        sitting_out = {each.entry for each in self.record.order.seating.occupants if each.sitting_out}
        counts = zip(self.entries, self._turns_timed_out, strict=True)
        counted = [0 if entry in sitting_out else count for entry, count in counts]
        return counted if any(counted) else []

    def _next_turn(self, now_ms: int) -> None:
        while (player := self.hand.turn) is not None:
            self.turn_id, self._is_refused = self._turns.open(), False
            if not self.clocks.gives_no_time(player):
                self.start_clock(player, now_ms)
                return
            self._act_for(player)
        self.turn_id = ""
        self.views.stop_clock()

    def _act_for(self, player: int) -> None:
        action = self.hand.options().on_timeout()
        self.hand.act(player, action)
        self._stock.deal()
        self._turns.time_out()
        self._turns_timed_out[player] += 1
        self.record.timed_out.append(len(self._actions))
        self._actions.append(action)
        self._narrator.tell_step(turn_id=self.turn_id, timed_out=True, refused=self._is_refused)
