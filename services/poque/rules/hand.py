"""The course of a hand, street by street, from the forced bets to the pots.

It holds no cards of its own. It asks for them, and is given them by a live `Stock` or by a history:

    hand = Hand(game, stakes, stacks)
    stock = Stock(hand)
    while hand.awaits != "nothing":
        if hand.awaits == "cards":
            stock.take_pack(order, luck)
        elif hand.awaits == "action":
            hand.act(hand.turn, choose(hand.options()))
            stock.deal()
        else:
            hand.settle_in_process()
"""

from collections.abc import Container, Sequence
from typing import Literal, TypeAlias

from poque.rules import events as ev
from poque.rules import lead
from poque.rules.actions import Action, IllegalAction, Options
from poque.rules.betting import Betting
from poque.rules.cards import UNKNOWN, Card
from poque.rules.deal import Deal, Due
from poque.rules.draw import Draw
from poque.rules.games import Game, variant_of
from poque.rules.opening import ForcedBets, forced_bets, post_antes, post_blinds
from poque.rules.pots import award, pots, return_unmatched
from poque.rules.seat import SILENT, Seat
from poque.rules.showdown import Showdown, show_or_muck
from poque.rules.stakes import Stakes
from poque.rules.strength.judges import judges_of
from poque.rules.strength.ranking import ranking_of

Awaits: TypeAlias = Literal["cards", "action", "showdown", "nothing"]
Stage: TypeAlias = Literal["deal", "betting", "draw", "showdown", "over"]

MOST_PASSED_DEALS = 5


class Hand:
    """Players count from 0, which is p1. The caller has checked the game's seats and stakes.

    A hand `from_elsewhere` was played in another room, and gets the leeway that docs/histories.md lists.
    """

    def __init__(
        self,
        game: Game,
        stakes: Stakes,
        stacks: Sequence[int],
        forced: ForcedBets | None = None,
        *,
        always_show: Container[int] = (),
        from_elsewhere: bool = False,
    ) -> None:
        self.game = game
        self.stakes = stakes
        self.starting_stacks = tuple(stacks)
        self.forced = forced or forced_bets(game, stakes, stacks)
        self.from_elsewhere = from_elsewhere
        self.variant = variant_of(game)
        self.judges = judges_of(game)
        self.seats = [Seat(player, stack) for player, stack in enumerate(stacks)]
        self.board: list[Card] = []
        self.events: list[ev.Event] = [
            *post_antes(self.forced, self.seats),
            *post_blinds(self.forced, self.seats),
        ]
        self.awaits: Awaits = "cards"
        self.stage: Stage = "deal"
        self.turn: int | None = None  # the player whose action is awaited
        self.actions = 0  # by players, so far
        self.deals = 0
        self.opener: int | None = None
        self.opening_cards: tuple[Card, ...] = ()  # what the opener held then
        self.lead_is_unknown = False  # a history hides the up cards, so `lead_from` must say
        self.streets_run_out = 0  # dealt after the hands were turned up
        self._always_show = always_show
        self._begin_deal()

    @property
    def stacks(self) -> list[int]:
        return [seat.stack for seat in self.seats]

    @property
    def pot(self) -> int:
        """All the chips in the middle, this round's bets included."""
        return 0 if self.stage == "over" else sum([seat.put_in for seat in self.seats])

    @property
    def price(self) -> int:
        """The bet to be matched in this round."""
        return self.betting.price if self.stage == "betting" else 0

    def holds_openers(self, cards: Sequence[Card]) -> bool | None:
        """None if a history hides some of the cards."""
        return None if UNKNOWN in cards else ranking_of(self.game).opens(cards)

    # The players' part.

    def options(self) -> Options:
        """What the player in turn may do; nothing if it is no one's turn."""
        if self.turn is None:
            return Options()
        if self.stage == "betting":
            return self.betting.options(self.seats[self.turn])
        return self.draw.options()

    def act(self, player: int, action: Action) -> None:
        """Carry out the action and all that follows, or raise IllegalAction having changed nothing."""
        if player != self.turn:
            if self.stage == "over":
                raise IllegalAction("HAND_IS_OVER", "The hand is over.")
            whose = "no one's" if self.turn is None else f"p{self.turn + 1}'s"
            raise IllegalAction("NOT_YOUR_TURN", f"It is {whose} turn, not p{player + 1}'s.")
        seat = self.seats[player]
        if self.stage == "betting":
            acted = self.betting.take(seat, action)
            self.events.append(acted)
            if acted.deed == "fold":
                self._put_out(seat)
            elif acted.deed == "open":
                self._opens(seat)
            self._carry_on_betting(player + 1)
        else:
            self.draw.take(seat, action)
            self._carry_on_drawing()
        self.actions += 1

    # The dealer's part. Cards are taken on trust.

    @property
    def due(self) -> Due:
        """While it awaits cards."""
        return self.draw.due(self._being_served) if self.stage == "draw" else self.dealing.due

    def deal(self, cards: tuple[Card, ...], pack: int = 0) -> None:
        """Give the cards that are due. In a draw they may be fewer, if the stock has no more."""
        if self.stage == "draw":
            if self.draw.give(seat := self._being_served, cards, pack):
                self._put_out(seat)
            self._carry_on_drawing()
        else:
            self.deal_street([cards], pack)

    def deal_street(self, hands: Sequence[tuple[Card, ...]], pack: int) -> None:
        """The same for several players at once, in turn."""
        if self.round and self.variant.rulebook.mucks and not self.streets_run_out:
            self._table_if_all_in()
        if self.dealing.give(hands, pack):
            self._begin_round()

    def fumble_deal(self, mishap: ev.Mishap) -> None:
        """Before the deal's first card, or after any."""
        if mishap.kind in ev.MISDEALS or self.seats[0].cards:
            self.events.append(mishap)
        else:
            self.dealing.fumble = mishap

    def fumble_draw(self, kind: ev.MishapKind, count: int, pack: int = 0) -> None:
        """Of the player who is due cards, before the first. `count` are exposed, or else served."""
        if self.draw.fumble(seat := self._being_served, kind, count, pack):
            self.awaits, self.turn = "action", seat.player

    def reshuffle(self, count: int) -> None:
        """The muck has gone into a new stock of this many cards."""
        self.muck.clear()
        self.events.append(ev.Reshuffled(count))

    # The showdown.

    def showdown_hands(self) -> list[list[Card]]:
        """The own cards of those still in, from p1."""
        return [seat.cards for seat in self.still_in]

    def strengths(self, cards: Sequence[Card]) -> ev.Strengths:
        strengths: ev.Strengths = ()
        for judge in self.judges:
            strengths += (judge.strength(cards, self.board),)
        return strengths

    def settle(self, strengths: Sequence[ev.Strengths]) -> None:
        """End the showdown, given the strengths of each of `showdown_hands`."""
        if self.awaits != "showdown":
            raise IllegalAction("NO_SHOWDOWN", "The hand does not await a showdown.")
        hands = {seat.player: each for seat, each in zip(self.still_in, strengths, strict=True)}
        if not self.variant.rulebook.mucks:
            self.show_down(hands)
        else:
            is_all_in = not all(seat.stack for seat in self.still_in)
            self.show_down(
                show_or_muck(hands, self.betting.leader, hands if is_all_in else self._always_show)
            )

    def settle_in_process(self) -> None:
        self.settle([self.strengths(seat.cards) for seat in self.still_in])

    # What a history knows better than the rules can, or tells in another order.

    def show_down(self, showdown: Showdown) -> None:
        """End the hand with just these hands shown and mucked."""
        for player, strengths in showdown.items():
            if strengths is None:
                self.events.append(ev.Mucked(player))
            else:
                seat = self.seats[player]
                seat.faced = tuple(seat.cards)
                self.events.append(ev.Shown(player, seat.faced, strengths))
        self._end(showdown)

    def lead_from(self, player: int) -> None:
        self.lead_is_unknown, self.betting.leader = False, player
        self._carry_on_betting(player)

    def discard_before_serving(self) -> None:
        """Give the next player a turn to discard, though an earlier one is still owed cards."""
        self.awaits, self.turn = "action", self.draw.to_discard[0].player

    def win_on_unseen_openers(self) -> None:
        """The last player in a forced jack pot who does not fold must have had openers."""
        if self.stage == "betting" and len(self.still_in) == 1 and self.still_in[0].has_openers is None:
            self.still_in[0].has_openers = True
            self._last_player()

    # Dealing and drawing.

    def _begin_deal(self) -> None:
        self.deals += 1
        self.round = self._draws = 0
        self.still_in = self.seats.copy()
        self.muck: list[Card] = []  # what a reshuffle may take: folded hands, and discards of those served
        self.needs_openers = (
            self.game.needs_openers
            and self.deals <= MOST_PASSED_DEALS
            and all(seat.stack for seat in self.seats)
        )
        self.events.append(ev.DealBegan(self.deals, self.needs_openers))
        self._begin_street()

    def _begin_street(self) -> None:
        self.street = street = self.variant.form.streets[self.round]
        if street.draw:
            self._draws += 1
            self.stage = "draw"
            self.draw = Draw(self._draws, self.still_in, self.muck, self.events, self.opener)
            self._carry_on_drawing()
        else:
            is_short = street.common_if_short and self._cards_left < street.each * len(self.still_in)
            self.dealing = Deal(street, self.still_in, self.board, self.events, is_short)
            self.stage, self.awaits, self.turn = "deal", "cards", None

    @property
    def _cards_left(self) -> int:
        return len(self.game.cards) - len(self.board) - sum([len(seat.cards) for seat in self.seats])

    def _carry_on_drawing(self) -> None:
        if len(self.still_in) == 1:
            self._end({})
        elif self.draw.next_to_serve():
            self.awaits, self.turn = "cards", None
        elif self.draw.to_discard:
            self.awaits, self.turn = "action", self.draw.to_discard[0].player
        else:
            self._begin_round()

    @property
    def _being_served(self) -> Seat:
        seat = self.draw.next_to_serve()
        assert seat is not None
        return seat

    def _table_if_all_in(self) -> None:
        """Once no more betting or drawing is possible, hands are shown before the cards still to come."""
        draws_to_come = self._draws < self.variant.form.draws
        if sum([seat.stack > 0 for seat in self.still_in]) < 2 and not draws_to_come:
            self.streets_run_out = len(self.variant.form.streets) - self.round
            for seat in sorted(self.still_in, key=lambda seat: seat.player < self.betting.leader):
                seat.faced = tuple(seat.cards)
                self.events.append(ev.Tabled(seat.player, seat.faced))

    # Betting.

    def _begin_round(self) -> None:
        self.round += 1
        is_first = self.round == 1
        unopened = is_first and self.needs_openers
        if unopened:
            for seat in self.seats:
                seat.has_openers = self.holds_openers(seat.cards)
        has_bring_in = is_first and self.stakes.bring_in > 0 and sum(map(bool, self.stacks)) > 1
        price, leader = self.forced.price if is_first else 0, self._leader(has_bring_in=has_bring_in)
        self.betting = betting = Betting(
            self.game,
            self.stakes,
            self.seats,
            self.street,
            price,
            leader,
            unopened,
            has_bring_in,
            self.from_elsewhere,
        )
        self.stage, self.awaits = "betting", "action"
        self.events.append(ev.RoundBegan(self.round, betting.price))
        self._carry_on_betting(betting.leader)

    def _leader(self, *, has_bring_in: bool) -> int:
        if self.round == 1 and (self.forced.blinds or self.needs_openers):
            return self.forced.first_to_speak
        if self.street.led_by == "position":
            return lead.by_position(self.game, self.opener)
        seen = [seat for seat in self.still_in if UNKNOWN not in seat.up]
        self.lead_is_unknown = not seen if self.from_elsewhere else seen != self.still_in
        if self.lead_is_unknown:
            return 0
        return (lead.worst_up_card if has_bring_in else lead.best_showing)(self.judges[0], seen)

    def _carry_on_betting(self, start: int) -> None:
        if len(self.still_in) < 2:
            self._last_player()
        elif seat := self.betting.next_to_speak(start):
            self.turn = seat.player
        elif self.betting.unopened:
            self._pass_deal()
        else:
            self._end_round()

    def _last_player(self) -> None:
        """They win, unless it is a forced jack pot that they cannot open."""
        if not self.still_in:
            self._pass_deal()
        elif self.betting.unopened and not self.still_in[0].has_openers:
            self.turn = self.still_in[0].player
        else:
            if self.betting.unopened:
                self._opens(self.still_in[0])
            self._gather_bets()
            self._end({})

    def _opens(self, seat: Seat) -> None:
        self.opener, self.opening_cards = seat.player, tuple(seat.cards)

    def _put_out(self, seat: Seat) -> None:
        seat.is_in = False
        self.still_in.remove(seat)
        self.muck += seat.cards

    def _pass_deal(self) -> None:
        self.events.append(ev.DealPassed())
        for seat in self.seats:
            seat.is_in, seat.cards, seat.up, seat.faced = True, [], (), ()
            seat.price_when_spoke, seat.has_openers = SILENT, None
        self.events += post_antes(self.forced, self.seats)
        self._begin_deal()

    def _gather_bets(self) -> None:
        if returned := return_unmatched(self.seats):
            self.events.append(returned)
        for seat in self.seats:
            seat.bet, seat.price_when_spoke = 0, SILENT

    def _end_round(self) -> None:
        self._gather_bets()
        self.lead_is_unknown = False
        if self.round < len(self.variant.form.streets):
            self._begin_street()
        else:
            self.stage, self.awaits, self.turn = "showdown", "showdown", None

    def _end(self, showdown: Showdown) -> None:
        if self.opener is not None and UNKNOWN not in self.opening_cards:
            openers = ranking_of(self.game).openers(self.opening_cards)
            self.events.append(ev.OpenersShown(self.opener, tuple(openers)))
        for pot in pots(self.seats):
            for awarded in award(pot, showdown):
                self.events.append(awarded)
                for place, winner in enumerate(awarded.winners):
                    self.seats[winner].stack += awarded.shares[place]
        self.stage, self.awaits, self.turn = "over", "nothing", None
