"""A live hand, which deals for itself from the packs that it is given.

hand = Hand(game, stakes, stacks)
while hand.awaits != "nothing":
    if hand.awaits == "pack":
        hand.take_pack(order, luck)
    elif hand.awaits == "action":
        hand.act(hand.turn, choose(hand.options()))
    else:
        hand.settle_in_process()
"""

from collections.abc import Sequence
from typing import NamedTuple

from poque.rules import events as ev
from poque.rules.actions import Action, IllegalAction
from poque.rules.cards import ALL_CARDS, Card
from poque.rules.games import Game
from poque.rules.mishaps import fumble_deal, fumble_draw
from poque.rules.play import Play
from poque.rules.seat import Seat
from poque.rules.stakes import Stakes
from poque.rules.stock import Stock

_EVERY_CARD = frozenset(ALL_CARDS)


class Pack(NamedTuple):
    order: bytes  # all 61 cards; a card's position is `order.index(card)`
    luck: bytes
    pile: frozenset[Card]  # the cards of the order that count: the game's pack, or those reshuffled
    is_reshuffle: bool


class Hand(Play):
    """`straddle` and `age_blind` are the standing choices of p2 and p1, honoured as far as is legal."""

    def __init__(
        self, game: Game, stakes: Stakes, stacks: Sequence[int], *, straddle: bool = False, age_blind: int = 0
    ) -> None:
        self.packs: list[Pack] = []  # events name them by their place here
        self._misdeals = 0
        self._luck = b""
        self._to_expose = 0
        self._last_fumbled = -1  # the player whose draw last had its chance of a mishap
        super().__init__(game, stakes, stacks, straddle=straddle, age_blind=age_blind)

    def take_pack(self, order: Sequence[Card], luck: bytes = b"") -> None:
        """Deal or reshuffle from this order of all 61 cards, top first. `luck` decides the mishaps."""
        if self.awaits != "pack":
            raise IllegalAction("NO_PACK_NEEDED", "The hand does not await a pack.")
        if len(order) != len(ALL_CARDS) or set(order) != _EVERY_CARD:
            raise ValueError("A pack is an order of all 61 cards.")
        is_reshuffle = self.stage == "draw"
        pile = frozenset(self.stock.cards + self.muck) if is_reshuffle else self.game.cards
        self.packs.append(Pack(bytes(order), luck, pile, is_reshuffle))
        self.stock: Stock = Stock(order, pile)
        if is_reshuffle:
            self.muck.clear()
            self.events.append(ev.Reshuffled(len(pile)))
            self._carry_on_drawing()
        else:
            self._luck = luck
            self._deal_first_cards()

    def _deal_first_cards(self) -> None:
        players, pack, is_stud = len(self.seats), len(self.packs) - 1, self.game.form == "stud"
        fumble = fumble_deal(self.game.mishaps, self._luck, players, 1 if is_stud else 5, self._misdeals)
        if fumble and fumble.kind in ev.MISDEALS:
            self._misdeals += 1
            self.events.append(ev.Mishap(fumble.kind, pack=pack))
            return
        dealt = self.stock.deal(players * (2 if is_stud else 5))
        mishap = None
        for seat in self.seats:
            cards = dealt[seat.player :: players]  # one at a time, from p1
            faced: tuple[Card, ...] = ()
            if fumble and fumble.player == seat.player:
                faced = (cards[fumble.card],) if fumble.kind == "faced-in-dealing" else ()
                mishap = ev.Mishap(fumble.kind, seat.player, faced, pack=pack)
            seat.cards, seat.faced = list(cards), faced + cards[1:] if is_stud else faced
            self.events.append(ev.Dealt(seat.player, cards, seat.faced, pack))
        if mishap:
            self.events.append(mishap)
        self._begin_round()

    def _deal(self, seats: list[Seat]) -> None:
        if self.round == 0:
            return  # a new deal waits for its pack
        for seat in seats:
            cards = self.stock.deal(1)
            seat.cards += cards
            seat.faced += cards
            self.events.append(ev.Dealt(seat.player, cards, cards, len(self.packs) - 1))
        self._begin_round()

    def _serve(self, seat: Seat) -> bool:
        if self.game.mishaps and seat.player > self._last_fumbled:
            self._last_fumbled = seat.player
            if self._fumbles_draw(seat):
                return False
        pack = len(self.packs) - 1
        if cards := self.stock.draw(self.draw.owed(seat), seat.discards):
            seat.cards += cards
            self.events.append(ev.Dealt(seat.player, cards, (), pack))
        if self._to_expose and (cards := self.stock.expose(self._to_expose)):
            self._to_expose -= len(cards)
            self.events.append(ev.Mishap("exposed-in-draw", seat.player, cards, len(cards), pack))
        if self._to_expose or self.draw.owed(seat):
            self.awaits, self.turn = "pack", None
            return False
        return True

    def _fumbles_draw(self, seat: Seat) -> bool:
        """True if he must answer before he is served."""
        fumble = fumble_draw(self.game.mishaps, self._luck, seat.player, len(seat.discards))
        if fumble is None:
            return False
        if fumble.kind == "exposed-in-draw":
            self.draw.late[seat] = self._to_expose = fumble.cards
            return False
        self.events.append(ev.Mishap(fumble.kind, seat.player, count=fumble.cards, pack=len(self.packs) - 1))
        if not seat.stack:
            self.events.append(ev.Declined(seat.player))
            return False
        self.draw.miscount, self.turn = fumble.cards, seat.player
        return True

    def _answer_miscount(self, seat: Seat, action: Action) -> None:
        if action.kind not in ("look", "decline"):
            raise IllegalAction("WRONG_KIND_OF_ACTION", "The dealer served the wrong count: look or decline.")
        count, self.draw.miscount = self.draw.miscount or 0, None
        if action.kind == "look":
            self._looks(seat, self.stock.draw(count, seat.discards), len(self.packs) - 1)
        else:
            self.events.append(ev.Declined(seat.player))
            self._carry_on_drawing()
