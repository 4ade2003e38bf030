"""Cards and packs. A card is an integer, `4 * rank + suit`, with ranks from the deuce (0) to the ace (14)."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from poque.errors import BadInput

Card: TypeAlias = int

RANKS = "23456789TEWJQKA"
SUITS = "cdhs"
JACK, KING, ACE = RANKS.index("J"), RANKS.index("K"), RANKS.index("A")

JOKER: Card = 60
UNKNOWN: Card = 61  # a card that someone did not see
ALL_CARDS: tuple[Card, ...] = tuple(range(61))

NAMES: tuple[str, ...] = (*(rank + suit for rank in RANKS for suit in SUITS), "Xx", "??")
BY_NAME: dict[str, Card] = {name: card for card, name in enumerate(NAMES)}

PACKS = {
    "twenty": "TJQKA",
    "short": "6789TJQKA",
    "stripped": "56789TJQKA",
    "full": "23456789TJQKA",
    "sixty": RANKS,
}

RANK_WORDS = (
    *("deuce", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "jack", "queen", "king", "ace"),
)

_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", "cdhscdhs", "\ufe0e\ufe0f\ufeff\u200b")
_NUMBERED_RANKS = {"10": "T", "11": "E", "12": "W"}
_TYPED = re.compile(r"joker|xx|\?\?|(1[012]|[2-9tewjqka])([cdhs])")
_BETWEEN_CARDS = re.compile(r"[\s,;'\"\[\]()]+")


def rank_of(card: Card) -> int:
    return card >> 2


def suit_of(card: Card) -> int:
    return card & 3


@cache
def pack_cards(pack: str, *, joker: bool) -> frozenset[Card]:
    cards = {card for card in range(JOKER) if RANKS[rank_of(card)] in PACKS[pack]}
    return frozenset(cards | {JOKER} if joker else cards)


def names(cards: Iterable[Card]) -> list[str]:
    return [NAMES[card] for card in cards]


def spell(cards: Iterable[Card], between: str = "") -> str:
    return between.join([NAMES[card] for card in cards])


def parse_cards(text: str) -> list[Card]:
    """Read cards as programs write them (`AsKd??`) or as people type them (`10h, A♠ joker`)."""
    try:
        return [BY_NAME[text[at : at + 2]] for at in range(0, len(text), 2)]
    except KeyError:
        plain = unicodedata.normalize("NFKC", text).translate(_SUIT_SIGNS)
        return [card for word in _BETWEEN_CARDS.split(plain) for card in _read_word(word)]


def parse_card(text: str) -> Card:
    cards = parse_cards(text)
    if len(cards) != 1:
        raise BadInput(f"{text[:24]!r} is not one card.")
    return cards[0]


def _read_word(word: str) -> list[Card]:
    cards: list[Card] = []
    folded, at = word.lower(), 0
    while at < len(folded):
        match = _TYPED.match(folded, at)
        if match is None:
            raise _not_a_card(word if len(word) < 6 or not cards else word[at : at + 2])
        rank, suit = match.groups()
        if rank:
            cards.append(BY_NAME[_NUMBERED_RANKS.get(rank, rank.upper()) + suit])
        else:
            cards.append(UNKNOWN if match[0] == "??" else JOKER)
        at = match.end()
    return cards


def _not_a_card(word: str) -> BadInput:
    folded = word.lower()
    if folded[:2] in ("jo", "jk") or folded[:1] in ("x", "*"):
        guess = "Xx"
    elif len(folded) == 2 and folded[0] == "1" and folded[1] in SUITS:
        guess = "A" + folded[1]
    elif start := re.fullmatch("([2-9tjqka])([2-9tjqka])([so]?)", folded):  # AKs, AKo, QQ
        high, low = start[1].upper(), start[2].upper()
        guess = f"{high}s{low}{'s' if start[3] == 's' and high != low else 'h'}"
    else:
        mended = (folded[1:] + folded[:1], folded[:2], folded[:3], folded + "s", folded[:-1] + "s")
        guess = next((spell(_read_word(text)) for text in mended if _TYPED.fullmatch(text)), "")
    return BadInput(
        f"{word[:24]!r} is not a card: write a rank (2-9, T, E, W, J, Q, K, A) and then a suit (c, d, h, s)."
        + (f" Did you mean {guess!r}?" if guess else "")
    )
