"""One hand at a live table: the rules, with entries, clocks and a record."""

from collections.abc import Iterable
from functools import lru_cache

from poque.internal.v1.showdown_pb2 import Showdown, Verdict
from poque.internal.v1.table_pb2 import HandOrder, HandRecord, HandResult, Knockout, Occupant, Pack
from poque.narration.event_buffer import EventBuffer
from poque.narration.hand_views import HandViews
from poque.narration.narrator import Narrator
from poque.plan.absence import ABSENT_AFTER_TIMEOUTS
from poque.rules import actions
from poque.rules.pots import knockouts
from poque.rules.stock import Stock
from poque.table.clocks import Clocks
from poque.v1.table_pb2 import Action
from poque.wire.hand import action_from_proto, action_to_proto, hand_from_order
from poque.wire.showdown import descriptions_of, strengths_of


@lru_cache(maxsize=256)
def _recorded(action: actions.Action) -> bytes:
    """A record of this action alone. Records concatenate, and most actions are the same few."""
    return HandRecord(actions=[action_to_proto(action)]).SerializeToString()


class LiveHand:
    def __init__(self, tournament_id: str, order: HandOrder, buffer: EventBuffer, turns: int) -> None:
        self.number = order.number
        self.hand = hand_from_order(order)
        self._stock = Stock(self.hand)
        self.entries = [player.entry for player in order.players]
        seated = {occupant.entry: occupant for occupant in order.seating.occupants}
        occupants = [seated[entry] for entry in self.entries]
        self.accounts = [occupant.account_id for occupant in occupants]
        self.crews = [occupant.crew for occupant in occupants]
        self.returns = [occupant.returns for occupant in occupants]
        seats = [occupant.seat for occupant in occupants]
        self.views = HandViews(self.hand, order.number, self.entries, seats, order.game)
        self.views.public.dead_button = order.dead_button
        self.clocks = Clocks(order)
        self.not_before_ms = order.not_before_ms
        self.ordered_ms = 0
        self.has_begun = False
        # The table's count of turns, and the id of the open one.
        self.turns = turns
        self.turn_id = ""
        self._buffer, self._narrator = buffer, Narrator(self.views, buffer)
        self._actions: list[actions.Action] = []
        self.record = HandRecord(tournament_id=tournament_id, table=buffer.table, order=order)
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

    def act(self, player: int, action: Action, now_ms: int) -> None:
        meant = action_from_proto(action)
        self.hand.act(player, meant)
        self._stock.deal()
        self.clocks.acted(player, now_ms)
        self._actions.append(meant)
        self._narrator.tell_step(turn_id=self.turn_id)
        self._next_turn(now_ms)

    def time_out(self, now_ms: int) -> None:
        assert self.hand.turn is not None
        self.clocks.timed_out(self.hand.turn)
        self._act_for(self.hand.turn)
        self._next_turn(now_ms)

    def start_clock(self, player: int, now_ms: int) -> None:
        clocks = self.clocks
        clocks.start(player, now_ms)
        self._narrator.tell_turn(
            self.turn_id, bank_time_ms=now_ms + clocks.turn_ms, deadline_ms=clocks.deadline_ms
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
            if occupant.sitting_out and not self.has_begun:
                self.clocks.timeouts[player] = ABSENT_AFTER_TIMEOUTS
                recorded[entry].sitting_out = True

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

    def finish(self, now_ms: int) -> HandResult:
        self.record.MergeFromString(b"".join(map(_recorded, self._actions)))
        self.record.finishing_stacks.extend(self.hand.stacks)
        return HandResult(
            number=self.number,
            stacks=self.hand.stacks,
            time_banks_ms=self.clocks.banks_ms,
            timeouts=self.clocks.timeouts,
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

    def _next_turn(self, now_ms: int) -> None:
        while (player := self.hand.turn) is not None:
            self.turns += 1
            self.turn_id = f"{self._buffer.table}.{self.turns}"
            if not self.clocks.is_absent(player):
                self.start_clock(player, now_ms)
                return
            self._act_for(player)
        self.turn_id = ""
        self.views.public.ClearField("deadline")

    def _act_for(self, player: int) -> None:
        action = self.hand.options().on_timeout()
        self.hand.act(player, action)
        self._stock.deal()
        self.record.timed_out.append(len(self._actions))
        self._actions.append(action)
        self._narrator.tell_step(turn_id=self.turn_id, timed_out=True)
