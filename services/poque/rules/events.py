"""What happens in a hand, in order, with nothing hidden. `views.seen_by` gives a viewer's version.

Players count from 0, which is p1. No event changes once it is recorded.
"""

from typing import ClassVar, Literal, TypeAlias, TypeGuard

from poque.rules.cards import Card
from poque.rules.record import Record

Stake: TypeAlias = Literal["ante", "blind", "straddle", "small-blind", "big-blind"]
Deed: TypeAlias = Literal["fold", "check", "pass", "call", "bring-in", "open", "bet", "complete", "raise"]
Why: TypeAlias = Literal["uncalled", "only-contender", "best-hand", "split", "others-mucked"]
Half: TypeAlias = Literal["high", "low"]
# A hand's strength in each of the game's contests, or None where it does not qualify.
Strengths: TypeAlias = tuple[int | None, ...]
MishapKind: TypeAlias = Literal[
    "faced-in-pack",  # a misdeal
    "extra-to-several",  # a misdeal
    "extra-to-one",  # taken back unseen
    "faced-in-dealing",  # kept; `cards` is the card
    "exposed-in-draw",  # replaced after everyone else is served; `cards` are the cards
    "too-many",  # `count` were served, and he must look or decline
    "too-few",
]
MISDEALS = ("faced-in-pack", "extra-to-several")


class Posted(Record):
    player: int
    stake: Stake
    chips: int


class DealBegan(Record):
    """Everyone is in, and holds no cards. Deals count from 1, misdeals apart."""

    number: int
    needs_openers: bool


class Dealt(Record):
    player: int
    cards: tuple[Card, ...]
    faced: tuple[Card, ...]  # those of them that everyone saw
    pack: int  # which of the hand's packs they came from, counting from 0


class BoardDealt(Record):
    cards: tuple[Card, ...]
    pack: int
    player: ClassVar[None] = None


class RoundBegan(Record):
    """Rounds count from 1. Earlier bets are in the pot, but the blinds are bets of the first round."""

    number: int
    price: int


class Acted(Record):
    player: int
    deed: Deed
    chips: int  # what he paid just now
    bet: int  # his bet in this round after it
    stack: int  # what he has left


class DealPassed(Record):
    """No one opened."""


class DrawBegan(Record):
    """The last round's bets are in the pot."""


class Discarded(Record):
    player: int
    cards: tuple[Card, ...]


class Reshuffled(Record):
    count: int  # cards in the new stock


class Mishap(Record):
    kind: MishapKind
    player: int | None = None
    cards: tuple[Card, ...] = ()  # everyone saw them
    count: int = 0
    pack: int = 0


class Declined(Record):
    """He declined the wrong count of cards, and the dealer corrects it."""

    player: int


class Looked(Record):
    """He looked at the wrong count of cards, and is out as if he had folded."""

    player: int
    cards: tuple[Card, ...]
    pack: int


class Returned(Record):
    """Chips that no one matched."""

    player: int
    chips: int


class Tabled(Record):
    """Shown with cards still to come, since no one can bet any more."""

    player: int
    cards: tuple[Card, ...]


class Shown(Record):
    player: int
    cards: tuple[Card, ...]
    strengths: Strengths


class Mucked(Record):
    """Given up unseen at the showdown."""

    player: int


class OpenersShown(Record):
    player: int
    cards: tuple[Card, ...]


class Awarded(Record):
    pot: int  # 0 is the main pot
    chips: int
    contenders: tuple[int, ...]
    winners: tuple[int, ...]
    shares: tuple[int, ...]  # of each winner
    why: Why
    strength: int | None  # of the winning hand, if it was shown
    half: Half | None = None  # None for the whole pot


Event: TypeAlias = (
    Posted
    | DealBegan
    | Dealt
    | BoardDealt
    | RoundBegan
    | Acted
    | DealPassed
    | DrawBegan
    | Discarded
    | Reshuffled
    | Mishap
    | Declined
    | Looked
    | Returned
    | Tabled
    | Shown
    | Mucked
    | OpenersShown
    | Awarded
)


def takes_cards(event: Event) -> TypeGuard[Dealt | BoardDealt | Looked | Mishap]:
    """Whether its cards have just come off the stock."""
    is_exposure = isinstance(event, Mishap) and event.kind == "exposed-in-draw"
    return is_exposure or isinstance(event, Dealt | BoardDealt | Looked)
