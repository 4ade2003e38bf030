"""The course of a hand, from the antes to the pots. Where the cards come from is left to a subclass:
`hand.Hand` deals them from shuffled packs, and a replay reads them from a history."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, TypeAlias

from poque.rules import events as ev
from poque.rules.actions import Action, IllegalAction, Options
from poque.rules.betting import Betting
from poque.rules.cards import UNKNOWN, Card
from poque.rules.draw import Draw
from poque.rules.games import ROUNDS, Game
from poque.rules.opening import post_antes, post_blinds
from poque.rules.pots import award, pots, return_unmatched
from poque.rules.ranking import ranking_of
from poque.rules.seat import SILENT, Seat
from poque.rules.stakes import Stakes

Awaits: TypeAlias = Literal["pack", "action", "showdown", "nothing"]
Stage: TypeAlias = Literal["deal", "betting", "draw", "showdown", "over"]

MOST_PASSED_DEALS = 5


class Play(ABC):
    """Players count from 0, which is p1. The caller has checked the game's seats and stakes."""

    def __init__(
        self, game: Game, stakes: Stakes, stacks: Sequence[int], *, straddle: bool = False, age_blind: int = 0
    ) -> None:
        self.game = game
        self.stakes = stakes
        self.ranking = ranking_of(game)
        self.starting_stacks = tuple(stacks)
        self.seats = [Seat(player, stack) for player, stack in enumerate(stacks)]
        self.events: list[ev.Event] = [*post_antes(stakes, self.seats)]
        self.blinds, self.price_of_coming_in, self._first, posts = post_blinds(
            game, stakes, self.seats, straddle=straddle, age_blind=age_blind
        )
        self.events += posts
        self.awaits: Awaits = "pack"
        self.stage: Stage = "deal"
        self.turn: int | None = None  # the player whose action is awaited
        self.actions = 0  # by players, so far
        self.deals = 0
        self.opener: int | None = None
        self.opening_cards: tuple[Card, ...] = ()  # what he held when he opened
        self._begin_deal()

    @abstractmethod
    def _deal(self, seats: list[Seat]) -> None:
        """Give these players the cards that come before the next round, then call `_begin_round`."""

    @abstractmethod
    def _serve(self, seat: Seat) -> bool:
        """Give him the cards that he is owed. False if he must wait; then call `_carry_on_drawing` later."""

    @abstractmethod
    def _answer_miscount(self, seat: Seat, action: Action) -> None:
        """He looks at the wrong count of cards, or declines them."""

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

    def options(self) -> Options:
        """What the player in turn may do; nothing if it is no one's turn."""
        if self.turn is None:
            return Options()
        if self.stage == "betting":
            return self.betting.options(self.seats[self.turn])
        if self.draw.miscount is not None:
            return Options(look=True, served=self.draw.miscount)
        return Options(discard=True)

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
        elif self.draw.miscount is not None:
            self._answer_miscount(seat, action)
        else:
            self.events.append(self.draw.discard(seat, action))
            self._carry_on_drawing()
        self.actions += 1

    def showdown_hands(self) -> list[list[Card]]:
        """The hands still in, from p1."""
        return [seat.cards for seat in self.still_in]

    def settle(self, strengths: Sequence[int]) -> None:
        """End the showdown, given the strength of each of `showdown_hands`."""
        if self.awaits != "showdown":
            raise IllegalAction("NO_SHOWDOWN", "The hand does not await a showdown.")
        by_player = {seat.player: strength for seat, strength in zip(self.still_in, strengths, strict=True)}
        for seat in self.still_in:
            seat.faced = tuple(seat.cards)
            self.events.append(ev.Shown(seat.player, seat.faced, by_player[seat.player]))
        self._end(by_player)

    def settle_in_process(self) -> None:
        self.settle([self.ranking.strength(cards) for cards in self.showdown_hands()])

    def _begin_deal(self) -> None:
        self.deals += 1
        self.round = 0
        self.still_in = self.seats.copy()
        self.muck: list[Card] = []  # what a reshuffle may take: folded hands, and discards of those served
        self.needs_openers = (
            self.game.needs_openers
            and self.deals <= MOST_PASSED_DEALS
            and all(seat.stack for seat in self.seats)
        )
        self.events.append(ev.DealBegan(self.deals, self.needs_openers))
        self._call_for_cards()

    def _call_for_cards(self) -> None:
        self.stage, self.awaits, self.turn = "deal", "pack", None
        self._deal(self.still_in)

    def _begin_round(self) -> None:
        self.round += 1
        is_first = self.round == 1
        price = self.price_of_coming_in if is_first else 0
        unopened = is_first and self.needs_openers
        if unopened:
            for seat in self.seats:
                seat.has_openers = None if UNKNOWN in seat.cards else self.ranking.opens(seat.cards)
        self.betting = Betting(self.game, self.stakes, self.seats, self.round, price, unopened=unopened)
        self.stage, self.awaits = "betting", "action"
        self.events.append(ev.RoundBegan(self.round, price))
        self._carry_on_betting(self._leader())

    def _leader(self) -> int:
        game = self.game
        if self.round == 1 and (self.blinds or self.needs_openers):
            return self._first
        if game.form == "stud":
            return self._best_showing()
        if self.opener is not None:
            return self.opener
        return 1 if game.opening == "age" and not game.age_leads else 0

    def _best_showing(self) -> int:
        """Of equal hands `max` keeps the first, which is the nearest to the dealer's left."""
        return max(self.still_in, key=lambda seat: self.ranking.showing(seat.cards[1:])).player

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
        """He wins, unless it is a forced jack pot that he cannot open."""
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
            seat.is_in, seat.cards, seat.faced = True, [], ()
            seat.price_when_spoke, seat.has_openers = SILENT, None
        self.events += post_antes(self.stakes, self.seats)
        self._begin_deal()

    def _gather_bets(self) -> None:
        if returned := return_unmatched(self.seats):
            self.events.append(returned)
        for seat in self.seats:
            seat.bet, seat.price_when_spoke = 0, SILENT

    def _end_round(self) -> None:
        self._gather_bets()
        if self.round == ROUNDS[self.game.form]:
            self.stage, self.awaits, self.turn = "showdown", "showdown", None
        elif self.game.form == "stud":
            self._call_for_cards()
        else:
            self.stage = "draw"
            self.draw = Draw(self.still_in, self.muck, self.opener)
            self.events.append(ev.DrawBegan())
            self._carry_on_drawing()

    def _carry_on_drawing(self) -> None:
        draw = self.draw
        while seat := draw.next_to_serve():
            if not self._serve(seat):
                return
            draw.served(seat)
        if draw.to_discard:
            self.awaits, self.turn = "action", draw.to_discard[0].player
        else:
            self._begin_round()

    def _looks(self, seat: Seat, cards: Sequence[Card], pack: int) -> None:
        self.events.append(ev.Looked(seat.player, tuple(cards), pack))
        self._put_out(seat)
        self.muck += cards
        self.draw.served(seat)
        if len(self.still_in) == 1:
            self._end({})
        else:
            self._carry_on_drawing()

    def _end(self, strengths: dict[int, int]) -> None:
        if self.opener is not None and UNKNOWN not in self.opening_cards:
            self.events.append(ev.OpenersShown(self.opener, tuple(self.ranking.openers(self.opening_cards))))
        for number, pot in enumerate(pots(self.seats)):
            awarded = award(number, pot, strengths)
            self.events.append(awarded)
            for winner, share in zip(awarded.winners, awarded.shares, strict=True):
                self.seats[winner].stack += share
        self.stage, self.awaits, self.turn = "over", "nothing", None
