"""A history as a hand's source of cards: it gives those that the lines name, if they are possible."""

from collections.abc import Sequence

from poque.errors import BadInput
from poque.history.fields import WrittenMishap
from poque.history.possible_cards import PossibleCards
from poque.rules import events as ev
from poque.rules.actions import DECLINE, LOOK, Action
from poque.rules.cards import UNKNOWN, Card
from poque.rules.hand import Hand
from poque.rules.mishaps import DRAW_KINDS, MOST_MISDEALS
from poque.rules.seat import Seat
from poque.words import counted


def awaited(hand: Hand) -> str:
    """What comes next, in words."""
    if hand.turn is not None:
        return f"it is p{hand.turn + 1}'s turn to {'draw' if hand.stage == 'draw' else 'speak'}"
    if hand.awaits == "cards":
        return f"{_name(hand.due.seat)} is to be dealt {counted(hand.due.cards, 'card')}"
    return "the hand is over"


class WrittenCards:
    """The hand is abandoned at the first error."""

    def __init__(self, hand: Hand) -> None:
        self._hand = hand
        self._possible = PossibleCards(hand)
        self._deal = hand.deals
        self._misdeals = 0
        self._fumbles: dict[Seat, WrittenMishap] = {}  # of the draw, until their players are served
        self._fumble: WrittenMishap | None = None  # that of the player being served
        self._count_is_in_doubt = hand.from_elsewhere  # where cards may have been burnt

    def deal(self, seat: Seat | None, cards: Sequence[Card]) -> None:
        """To a player, or with None to the board."""
        hand = self._hand
        if hand.awaits != "cards" or hand.due.seat is not seat:
            raise BadInput(f"No cards are due to {_name(seat)}: {awaited(hand)}.")
        if len(cards) != hand.due.cards:
            raise BadInput(
                f"{_name(seat).capitalize()} is due {counted(hand.due.cards, 'card')}, not {len(cards)}."
            )
        if seat is None and UNKNOWN in cards:
            raise BadInput("The board is dealt face up, so its cards must be named.")
        if self._deal != hand.deals:
            self._deal, self._possible = hand.deals, PossibleCards(hand)
        self._give(cards)
        self._follow_fumbles()

    def discard(self, seat: Seat, cards: Sequence[Card], fumble: WrittenMishap | None) -> None:
        hand = self._hand
        if hand.stage != "draw" or not hand.draw.to_discard:
            raise BadInput(f"{seat.name} cannot discard: {awaited(hand)}.")
        if hand.turn is None:
            hand.discard_before_serving()
        if len(cards) > len(seat.cards):
            raise BadInput(
                f"A player may discard up to {counted(len(seat.cards), 'card')}, not {len(cards)}."
            )
        if seat.player == hand.turn:
            self._possible.before_discard(seat, cards)
        if fumble:
            exposed = len(fumble.cards) if fumble.kind == "exposed-in-draw" else 1
            if fumble.player != seat.player or not 0 < exposed <= len(cards):
                raise BadInput(f"The mishap {fumble.kind} does not fit this discard.")
            self._fumbles[seat] = fumble
        hand.act(seat.player, Action("discard", cards=tuple(cards)))
        self._follow_fumbles()

    def look(self, seat: Seat) -> None:
        """At the wrong count of cards, which the mishap names."""
        self._hand.act(seat.player, LOOK)
        assert self._fumble is not None
        self._give(self._fumble.looked or ())
        self._follow_fumbles()

    def show(self, seat: Seat, cards: Sequence[Card]) -> None:
        """Name cards that the history hid."""
        hand = self._hand
        is_opener = seat.player == hand.opener
        if is_opener and set(cards) <= {*hand.opening_cards, UNKNOWN} and not set(cards) <= set(seat.cards):
            return  # openers that were split
        self._possible.show(seat, cards)
        if is_opener and UNKNOWN in hand.opening_cards and not seat.all_discards:
            hand.opening_cards = tuple(seat.cards[: len(hand.opening_cards)])
            if hand.holds_openers(hand.opening_cards) is False:
                raise BadInput(f"{seat.name} opened without a pair of jacks or better.")

    def fumble_deal(self, mishap: WrittenMishap) -> None:
        hand = self._hand
        if mishap.kind in ev.MISDEALS:
            self._misdeals += 1
            fits = hand.round == 0 and not hand.seats[0].cards and self._misdeals <= MOST_MISDEALS
        else:
            held = () if mishap.player is None else hand.seats[mishap.player].cards
            fits = mishap.kind not in DRAW_KINDS and bool(held) and set(mishap.cards) <= set(held)
        if not fits:
            raise BadInput(f"The mishap {mishap.kind} cannot come after {mishap.after} actions.")
        hand.fumble_deal(ev.Mishap(mishap.kind, mishap.player, mishap.cards))

    def _follow_fumbles(self) -> None:
        """A mishap of the draw has no lines of its own."""
        hand = self._hand
        while hand.awaits == "cards" and (seat := hand.due.seat):
            if fumble := self._fumbles.pop(seat, None):
                self._fumble = fumble
                counts = {"too-many": hand.due.cards + 1, "too-few": hand.due.cards - 1}
                hand.fumble_draw(fumble.kind, counts.get(fumble.kind, len(fumble.cards)))
                if hand.turn is not None and fumble.looked is None:
                    hand.act(seat.player, DECLINE)
            elif self._fumble and hand.due.kind == "exposed":
                self._give(self._fumble.cards)
            else:
                return

    def _give(self, cards: Sequence[Card]) -> None:
        hand, possible = self._hand, self._possible
        kind, seat = hand.due.kind, hand.due.seat
        is_draw = hand.stage == "draw"
        if is_draw and hand.draw.is_replacing() and any(isinstance(e, ev.Reshuffled) for e in hand.events):
            # A late replacement passes over the player's own discards, so counting cannot tell whether
            # the stock was spent again.
            self._count_is_in_doubt = True
        if is_draw and self._count_is_in_doubt:
            possible.allow_reshuffle()
        for card in cards:
            if is_draw and possible.is_spent:
                hand.reshuffle(possible.reshuffle())
            possible.take(seat, card)
            if kind == "exposed":
                possible.put_at_bottom(card)
        hand.deal(tuple(cards))


def _name(seat: Seat | None) -> str:
    return seat.name if seat else "the board"
