"""What a hand is worth in each of a game's contests."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from poque.rules.cards import Card, rank_of
from poque.rules.games import Game, variant_of
from poque.rules.streets import Contest
from poque.rules.strength.badugi import Badugi
from poque.rules.strength.best_five import BestFive, Strength
from poque.rules.strength.lows import Lowball
from poque.rules.strength.ranking import CATEGORY_SHIFT, Ranking, ranking_of


class Judge:
    """A strength is an integer, and in every order the higher wins. That of a low is above zero."""

    # Of the best hand that may be made of a player's own cards and the board, or None if none qualifies.
    # It is a plain function, since a call is most of its cost.
    strength: Strength

    def __init__(self, game: Game, contest: Contest) -> None:
        self._game, self.contest = game, contest
        self.order = order = _order(game, contest)
        self.categories: tuple[str, ...] = order.categories
        self.hand_size = 4 if isinstance(order, Badugi) else 5
        if isinstance(order, Badugi):
            self.tables = None
            self.strength = order.strength if contest.own_cards is None else self._badugi_with_the_board
        else:
            self.tables = _tables(order, contest.order)
            count = contest.own_cards
            self.strength = self.tables.of_any if count is None else self.tables.of_exactly(count)

    def __reduce__(self) -> tuple[object, ...]:
        return _judge, (self._game, self.contest)

    def so_far(self, own: Sequence[Card], board: Sequence[Card] = ()) -> int | None:
        """The strength of a hand that may lack cards. None with no cards, or with no low as yet.

        Short of five cards only sets and single cards count, and hands compare only with those of their size.
        """
        return self.strength(own, board)

    def showing(self, up: Sequence[Card]) -> int:
        """The strength of up to four up cards, which need not qualify."""
        if isinstance(self.order, Ranking):
            return self.order.showing(up)
        if isinstance(self.order, Badugi):
            return self.order.strength(up) or 0
        return self.order.unqualified([rank_of(card) for card in up], suited=False)

    def cards_that_play(self, own: Sequence[Card], board: Sequence[Card] = ()) -> list[Card]:
        """In the order given, or none if the hand does not qualify. Of equal cards, the board's play."""
        if (strength := self.strength(own, board)) is None:
            return []
        own, board = list(own), list(board)
        if self.tables and self.contest.own_cards is None and len(own) + len(board) <= 5:
            return own + board
        count = self.contest.own_cards
        # A badugi is the weaker for any card that it loses, but five cards may be as strong as four of them.
        in_all = 5 if self.tables and count is None else 0
        for cards, least in ((own, count or 0), (board, 5 - count if self.tables and count else 0)):
            for at in reversed(range(len(cards))):
                if len(cards) > least and len(own) + len(board) > in_all:
                    card = cards.pop(at)
                    if self.strength(own, board) != strength:
                        cards.insert(at, card)
        return own + board

    def category(self, strength: int | None) -> str:
        if strength is None or not (strength or isinstance(self.order, Ranking)):
            return "nothing"
        return self.categories[strength >> CATEGORY_SHIFT]

    def describe(self, strength: int | None) -> str:
        """Such as "two pair, kings and nines", "seven-five low" or "three-card 6-4-A"; "" for no hand."""
        if strength is None or not (strength or isinstance(self.order, Ranking)):
            return ""
        return self.order.describe(strength)

    def _badugi_with_the_board(self, own: Sequence[Card], board: Sequence[Card] = ()) -> int | None:
        assert isinstance(self.order, Badugi)
        count = self.contest.own_cards or 0
        helds = combinations(own, min(count, len(own)))
        rests = list(combinations(board, min(4 - count, len(board))))
        return max(self.order.strength(held, rest) or 0 for held in helds for rest in rests) or None


def _order(game: Game, contest: Contest) -> Ranking | Lowball | Badugi:
    if contest.order == "high":
        return ranking_of(game)
    if contest.order == "badugi":
        return Badugi(game.cards)
    return _lowball(
        game.pack, ace_to_five=contest.order == "ace-to-five", eight_or_better=contest.eight_or_better
    )


# Games that order their hands alike share their tables.
_lowball = lru_cache(maxsize=16)(Lowball)


@lru_cache(maxsize=64)
def _tables(order: Ranking | Lowball, name: str) -> BestFive:
    if name == "high":
        return BestFive(order.work_out, "help")
    return BestFive(order.work_out, "hurt" if name == "deuce-to-seven" else "do not count")


def _judge(game: Game, contest: Contest) -> Judge:
    return next(judge for judge in judges_of(game) if judge.contest == contest)


@lru_cache(maxsize=64)
def judges_of(game: Game) -> tuple[Judge, ...]:
    """One for each contest: that for the whole pot or its high half, and then that for any low half."""
    return tuple(Judge(game, contest) for contest in variant_of(game).contests)


def describe(game: Game, strengths: Sequence[int | None]) -> list[str]:
    """A hand's name in each contest, or "" where it does not qualify."""
    return [judge.describe(strength) for judge, strength in zip(judges_of(game), strengths, strict=True)]
