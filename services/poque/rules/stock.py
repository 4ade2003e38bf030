"""A live hand's cards: the stock gives the hand what it asks for, from the packs that it is given."""

from collections.abc import Container, Sequence
from functools import lru_cache

from poque.rules import events as ev
from poque.rules.actions import IllegalAction
from poque.rules.cards import ALL_CARDS, Card
from poque.rules.deal import Due
from poque.rules.hand import Hand
from poque.rules.mishaps import fumble_deal, fumble_draw
from poque.rules.record import FrozenRecord

_EVERY_CARD = bytes(ALL_CARDS)


class Pack(FrozenRecord, frozen=True):
    order: bytes  # all 61 cards; a card's position is `order.index(card)`
    luck: bytes
    pile: frozenset[Card]  # the cards of the order that count: the game's pack, or those reshuffled
    is_reshuffle: bool


@lru_cache(maxsize=32)
def _all_but(pile: frozenset[Card]) -> bytes:
    return _EVERY_CARD.translate(None, bytes(pile))


class Stock:
    def __init__(self, hand: Hand) -> None:
        self.hand = hand
        self.packs: list[Pack] = []  # events name them by their place here
        self.cards: list[Card] = []  # not yet dealt, top first
        self._exposed = 0  # at the bottom
        self._deal = 0  # the hand's deal that these cards are for
        self._luck = b""
        self._misdeals = 0
        self._last_fumbled = 0, 0  # the draw and the player that last had their chance of a mishap

    def take_pack(self, order: Sequence[Card], luck: bytes = b"") -> None:
        """Deal or reshuffle from this order of all 61 cards, top first. `luck` decides the mishaps."""
        hand = self.hand
        if hand.awaits != "cards":
            raise IllegalAction("NO_PACK_NEEDED", "The hand does not await a pack.")
        order = bytes(order)
        missing = _EVERY_CARD.translate(None, order)
        if missing or len(order) != len(ALL_CARDS):
            raise ValueError("A pack is an order of all 61 cards.")
        is_reshuffle = hand.stage == "draw"
        pile = frozenset(self.cards + hand.muck) if is_reshuffle else hand.game.cards
        self.packs.append(Pack(order, luck, pile, is_reshuffle))
        self.cards, self._exposed = list(order.translate(None, _all_but(pile))), 0
        if is_reshuffle:
            hand.reshuffle(len(pile))
        else:
            self._luck = luck
            if hand.game.mishaps and self._is_misdealt():
                return
            self._deal = hand.deals
        self.deal()

    def deal(self) -> None:
        """Give the hand all that it asks for. If it still awaits cards after that, they take a new pack."""
        hand = self.hand
        while hand.awaits == "cards" and hand.deals == self._deal:
            due, pack = hand.due, len(self.packs) - 1
            if due.kind == "street":
                players = len(hand.dealing.to_deal)
                dealt = self._take(players * due.cards)
                # One at a time, from p1.
                hand.deal_street([dealt[first::players] for first in range(players)], pack)
            elif due.kind == "board":
                hand.deal(self._take(due.cards), pack)
            elif not self._fumbles_draw(due):
                assert due.seat is not None
                cards = (
                    self._expose(due.cards)
                    if due.kind == "exposed"
                    else self._draw(due.cards, due.seat.discards)
                )
                # A look takes only what the stock has left, and brings no reshuffle.
                if not cards and due.kind != "look":
                    return
                hand.deal(cards, pack)

    def _is_misdealt(self) -> bool:
        hand, players, pack = self.hand, len(self.hand.seats), len(self.packs) - 1
        fumble = fumble_deal(hand.game.mishaps, self._luck, players, hand.street.down, self._misdeals)
        if fumble is None:
            return False
        if fumble.kind in ev.MISDEALS:
            self._misdeals += 1
            hand.fumble_deal(ev.Mishap(fumble.kind, pack=pack))
            return True
        faced = (
            (self.cards[fumble.card * players + fumble.player],) if fumble.kind == "faced-in-dealing" else ()
        )
        hand.fumble_deal(ev.Mishap(fumble.kind, fumble.player, faced, pack=pack))
        return False

    def _fumbles_draw(self, due: Due) -> bool:
        """Each player's draw has one chance of a mishap, before its first card."""
        hand, seat = self.hand, due.seat
        if not hand.game.mishaps or seat is None or (hand.draw.number, seat.player) <= self._last_fumbled:
            return False
        self._last_fumbled = hand.draw.number, seat.player
        fumble = fumble_draw(hand.game.mishaps, self._luck, seat.player, due.cards, hand.draw.number)
        if fumble:
            hand.fumble_draw(fumble.kind, fumble.cards, len(self.packs) - 1)
        return fumble is not None

    def _take(self, count: int) -> tuple[Card, ...]:
        cards = tuple(self.cards[:count])
        del self.cards[:count]
        return cards

    def _draw(self, count: int, own_discards: Container[Card]) -> tuple[Card, ...]:
        """As many of `count` as it has. The last card is never drawn, nor one exposed, nor a player's own."""
        reach = self.cards[: -max(1, self._exposed)]
        cards = tuple([card for card in reach if card not in own_discards][:count])
        for card in cards:
            self.cards.remove(card)
        return cards

    def _expose(self, count: int) -> tuple[Card, ...]:
        """Move as many of `count` as it has, one by one, from the top to the bottom."""
        exposed: tuple[Card, ...] = ()
        while len(exposed) < count and (card := self._draw(1, ())):
            self.cards += card
            self._exposed += 1
            exposed += card
        return exposed
