"""What a hand is worth in each of a game's contests."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

from poque.rules.cards import ACE, RANKS, Card, rank_of, suit_of
from poque.rules.games import Game, variant_of
from poque.rules.ranking import CATEGORY_SHIFT, Ranking, ranking_of
from poque.rules.streets import Contest

_WORST = (1 << CATEGORY_SHIFT) - 1
_SETS = ((4, 1), (3, 2), (3, 1), (2, 2), (2, 1), (1, 1))


class Judge:
    """A strength is an integer, and in every order the higher wins. That of a low is above zero."""

    def __init__(self, game: Game, contest: Contest) -> None:
        self._game, self.contest = game, contest
        if contest.order == "high":
            self._ranking = ranking_of(game)
            self.categories = self._ranking.categories
        elif contest.order == "deuce-to-seven":
            self._ranking = Ranking(game.pack, game.ranking[::-1], low_ace=False)
            self.categories = game.ranking
        else:
            self.categories = ("nothing",) * 6 if contest.eight_or_better else game.ranking

    def __reduce__(self) -> tuple[object, ...]:
        return Judge, (self._game, self.contest)

    def strength(self, own: Sequence[Card], board: Sequence[Card] = ()) -> int | None:
        """Of the best hand that may be made of these cards, or None if none qualifies."""
        if len(own) == 5 and not board:
            return self._value(own)
        values = [value for cards in self._hands(own, board) if (value := self._value(cards)) is not None]
        return max(values, default=None)

    def showing(self, up: Sequence[Card]) -> int:
        """The strength of up to four up cards."""
        return self._ranking.showing(up) if self.contest.order == "high" else _ace_to_five(up)

    def category(self, strength: int) -> str:
        return self.categories[strength >> CATEGORY_SHIFT]

    def describe(self, strength: int) -> str:
        return self._ranking.describe(strength) if self.contest.order == "high" else self.category(strength)

    def _hands(self, own: Sequence[Card], board: Sequence[Card]) -> Iterable[Sequence[Card]]:
        if self.contest.order == "badugi":
            return [cards for size in range(1, 5) for cards in combinations(own, size)]
        if (count := self.contest.own_cards) is None:
            return combinations([*own, *board], 5)
        return [a + b for a in combinations(own, count) for b in combinations(board, 5 - count)]

    def _value(self, cards: Sequence[Card]) -> int | None:
        if (order := self.contest.order) == "high":
            return self._ranking.strength(cards)
        ranks = sorted(map(_low_rank, cards), reverse=True)
        if order == "deuce-to-seven":
            return (len(self.categories) << CATEGORY_SHIFT) - 1 - self._ranking.strength(cards)
        if order == "badugi":
            is_rainbow = len(set(ranks)) == len({suit_of(card) for card in cards}) == len(cards)
            return _low(len(cards) - 1, ranks) if is_rainbow else None
        if self.contest.eight_or_better and (len(set(ranks)) < 5 or ranks[0] > RANKS.index("8") + 1):
            return None
        return _ace_to_five(cards)


def _low_rank(card: Card) -> int:
    return 0 if rank_of(card) == ACE else rank_of(card) + 1


def _ace_to_five(cards: Sequence[Card]) -> int:
    counts = Counter(map(_low_rank, cards))
    largest, second, *_ = [*sorted(counts.values(), reverse=True), 1]
    ranks = sorted(counts.elements(), key=lambda rank: (counts[rank], rank), reverse=True)
    return _low(_SETS.index((largest, second)), ranks)


def _low(place: int, ranks: Sequence[int]) -> int:
    return place << CATEGORY_SHIFT | _WORST - sum(rank << 16 - 4 * at for at, rank in enumerate(ranks))


@lru_cache(maxsize=64)
def judges_of(game: Game) -> tuple[Judge, ...]:
    """One for each contest: that for the whole pot or its high half, and then that for any low half."""
    return tuple(Judge(game, contest) for contest in variant_of(game).contests)


def describe(game: Game, strengths: Sequence[int | None]) -> list[str]:
    """A hand's name in each contest, or "" where it does not qualify."""
    judged = zip(judges_of(game), strengths, strict=True)
    return ["" if strength is None else judge.describe(strength) for judge, strength in judged]
