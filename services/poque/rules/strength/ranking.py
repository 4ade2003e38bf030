"""What beats what among high hands of five cards.

A strength is an integer: the category's place in the game's ranking, then five ranks in the order in which
they decide, four bits each. Higher wins and equal ties.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from poque.errors import BadInput
from poque.rules.cards import ACE, JACK, JOKER, KING, NAMES, PACKS, RANK_WORDS, RANKS, UNKNOWN, Card, rank_of
from poque.rules.game_table import RANKINGS
from poque.rules.games import Game

# The sum of five cards' keys tells their ranks (above SUIT_BITS) and whether they are suited (below): each
# weight is the least that keeps the sums of different hands apart.
RANK_WEIGHTS = (0, 1, 5, 22, 94, 312, 992, 2422, 5624, 12522, 19998, 43258, 79415, 148432, 247394, 381133)
SUIT_BITS = 6
_SUIT_WEIGHTS, _JOKER_SUIT = (0, 1, 6, 7), 35
SUITED_SUMS = frozenset(4 * suit + fifth for suit in _SUIT_WEIGHTS for fifth in (suit, _JOKER_SUIT))
WILD = rank_of(JOKER)
KEYS = (
    *(weight << SUIT_BITS | suit for weight in RANK_WEIGHTS[:WILD] for suit in _SUIT_WEIGHTS),
    RANK_WEIGHTS[WILD] << SUIT_BITS | _JOKER_SUIT,
)

CATEGORY_SHIFT = 20
_SETS = {
    (1, 1): "nothing",
    (2, 1): "pair",
    (2, 2): "two-pair",
    (3, 1): "three-of-a-kind",
    (3, 2): "full-house",
    (4, 1): "four-of-a-kind",
    (5, 1): "five-of-a-kind",
}


class Ranking:
    """The order of high hands in one game. Get it from `ranking_of`."""

    def __init__(self, pack: str, categories: tuple[str, ...], low_ace: bool) -> None:
        self._settings = pack, categories, low_ace
        self.categories = categories
        self.ranks = [RANKS.index(rank) for rank in PACKS[pack]]
        self._places = {category: place for place, category in enumerate(categories)}
        runs = [self.ranks[low : low + 5] for low in range(len(self.ranks) - 4)]
        self._straight_tops = {frozenset(run): run[-1] for run in runs}
        if low_ace:
            self._straight_tops.setdefault(frozenset([ACE, *self.ranks[:4]]), self.ranks[3])
        self._least_openers = self._value("pair", [JACK])
        self.strength = self._remembering()

    def __reduce__(self) -> tuple[Any, ...]:
        return _ranking, self._settings

    def _remembering(self) -> Callable[[Sequence[Card]], int]:
        """Each shape of hand is worked out from the rules when first met, so a start costs nothing."""
        suited: dict[int, int] = {}
        unsuited: dict[int, int] = {}
        tables = [suited if total in SUITED_SUMS else unsuited for total in range(1 << SUIT_BITS)]
        keys = KEYS

        def strength(cards: Sequence[Card]) -> int:
            """The strength of five different cards of the pack, which it takes on trust."""
            a, b, c, d, e = cards
            key = keys[a] + keys[b] + keys[c] + keys[d] + keys[e]
            try:
                return tables[key & 63][key >> 6]  # SUIT_BITS, spelled out for speed
            except KeyError:
                table = tables[key & 63]
                table[key >> 6] = self.work_out(list(map(rank_of, cards)), suited=table is suited)
                return table[key >> 6]

        return strength

    def work_out(self, ranks: Sequence[int], *, suited: bool) -> int:
        """The highest listed category that these ranks fit. With fewer than five, only sets count."""
        if WILD in ranks:
            naturals = [rank for rank in ranks if rank != WILD]
            return max(self.work_out([*naturals, rank], suited=suited) for rank in self.ranks)
        downwards = sorted(ranks, reverse=True)
        by_sets = sorted(downwards, key=downwards.count, reverse=True)
        largest = by_sets.count(by_sets[0])
        second = by_sets.count(by_sets[largest]) if largest < len(by_sets) else 1
        fits = [(_SETS[largest, second], by_sets)]
        if by_sets == [ACE, ACE, ACE, ACE, KING]:
            fits.append(("royal", by_sets))
        if suited:
            fits.append(("flush", downwards))
        if largest == 1 and (top := self._straight_tops.get(frozenset(ranks))) is not None:
            fits.append(("straight", [top]))
            if suited:
                fits.append(("straight-flush", [top]))
        return max(self._value(category, deciding) for category, deciding in fits if category in self._places)

    def _value(self, category: str, deciding: Sequence[int]) -> int:
        value = self._places[category]
        for rank in deciding:
            value = value << 4 | rank
        return value << 4 * (5 - len(deciding))

    def showing(self, cards: Sequence[Card]) -> int:
        """The strength of up to four cards, as in stud: sets and high cards only, the joker wild."""
        return self.work_out([rank_of(card) for card in cards], suited=False)

    def opens(self, cards: Sequence[Card]) -> bool:
        """Whether five cards, or stud's first two, hold a pair of jacks or any better hand."""
        return (self.strength(cards) if len(cards) == 5 else self.showing(cards)) >= self._least_openers

    def openers(self, cards: Sequence[Card]) -> list[Card]:
        """The cards that qualify an opening hand, without its odd cards."""
        if len(cards) < 5:
            return list(cards)
        strength = self.strength(cards)
        used = {"pair": 2, "three-of-a-kind": 3, "two-pair": 4, "four-of-a-kind": 4}
        count = used.get(self.category(strength))
        if count is None:
            return list(cards)
        ranks = {WILD, *deciding_ranks(strength)[:count]}
        return [card for card in cards if rank_of(card) in ranks]

    def category(self, strength: int) -> str:
        return self.categories[strength >> CATEGORY_SHIFT]

    def describe(self, strength: int) -> str:
        """A hand's name, such as "two pair, kings and nines"."""
        return name_of(self.category(strength), deciding_ranks(strength))


def name_of(category: str, ranks: Sequence[int]) -> str:
    """From the ranks in the order in which they decide."""
    words, top, tops = category.replace("-", " "), RANK_WORDS[ranks[0]], _plural(ranks[0])
    match category:
        case "nothing":
            return f"{top} high"
        case "pair":
            return f"a pair of {tops}"
        case "two-pair":
            return f"two pair, {tops} and {_plural(ranks[2])}"
        case "full-house":
            return f"full house, {tops} over {_plural(ranks[3])}"
        case "royal":
            return "royal, four aces and a king"
        case "flush" if ranks[0] == ranks[1]:
            return f"double-{top} flush"
        case "straight" | "flush" | "straight-flush":
            return f"{words}, {top} high"
    return f"{words}, {tops}"


def deciding_ranks(strength: int) -> list[int]:
    return [strength >> shift & 15 for shift in (16, 12, 8, 4, 0)]


def _plural(rank: int) -> str:
    return RANK_WORDS[rank] + ("es" if RANK_WORDS[rank] == "six" else "s")


def ranking_of(game: Game) -> Ranking:
    """The order of high hands, which is the modern one in a game that the low wins. See `judges_of`."""
    listed = game.ranking if game.contests[0] == "high" else RANKINGS["modern"]
    return _ranking(game.pack, (*listed, "five-of-a-kind") if game.joker else listed, game.low_ace)


@lru_cache(maxsize=64)
def _ranking(pack: str, categories: tuple[str, ...], low_ace: bool) -> Ranking:
    return Ranking(pack, categories, low_ace)


def check_in_pack(game: Game, card: Card) -> None:
    if card in game.cards:
        return
    if card == JOKER:
        raise BadInput(f"There is no joker (Xx) in {game.name}, unless the setting joker is true.")
    if not 0 <= card <= UNKNOWN:
        raise BadInput(f"{card} is not a card.")
    ranks = " ".join(PACKS[game.pack])
    raise BadInput(f"{NAMES[card]} is not in the {game.pack} pack, whose ranks are {ranks}.")
