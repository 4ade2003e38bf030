"""The exact odds of each draw, found by ranking every set of cards that could be served."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from poque.errors import BadInput
from poque.rules.cards import Card
from poque.rules.chances.given_cards import in_words, whole_hand
from poque.rules.games import Game, variant_of
from poque.rules.strength.judge_batch import CHUNK, Rows, Strengths, every_set, strengths_of_rows
from poque.rules.strength.judges import Judge, judges_of
from poque.rules.strength.ranking import CATEGORY_SHIFT, Ranking, check_in_pack

_TOP_CARD_SHIFT = CATEGORY_SHIFT - 4


class Odds(NamedTuple):
    discard: tuple[Card, ...]
    outcomes: int
    categories: dict[str, int]  # outcomes by category, weakest first
    improves: float  # the chance of a higher category than now, or where low wins of any better hand
    lows: dict[str, int]  # where low wins, the best category's outcomes by their top card, weakest first


def check_has_draw_odds(game: Game) -> None:
    form, (judge, *others) = variant_of(game).form, judges_of(game)
    if others or form.board_cards or form.cards_each != judge.hand_size:
        raise BadInput(
            f"There are no odds of drawing in {game.name}, where a hand is not simply the cards that you "
            "hold. Ask for its equity instead (`poque odds`, GetEquity)."
        )


def draw_odds(game: Game, cards: Sequence[Card], dead: Sequence[Card] = ()) -> list[Odds]:
    """Each discard for one draw, from none to all. Every card neither held nor dead is equally likely."""
    check_has_draw_odds(game)
    whole_hand(game, cards)
    for card in dead:
        check_in_pack(game, card)
    unseen = np.array([sorted(game.cards.difference(cards, dead))], np.uint8)
    if unseen.size < len(cards):
        raise BadInput(f"With those cards dead, fewer than {in_words(len(cards))} are left to draw.")
    [judge] = judges_of(game)
    now = judge.strength(cards) or 0
    odds = []
    for count in range(len(cards) + 1):
        sets = every_set(unseen, count)
        served = [Rows(sets[start : start + CHUNK]) for start in range(0, len(sets), CHUNK)]
        for discard in combinations(cards, count):
            kept = Rows(np.array([[card for card in cards if card not in discard]], np.uint8))
            ends = np.concatenate([strengths_of_rows(judge, kept, rows) for rows in served])
            odds.append(_tally(judge, discard, now, ends))
    return odds


def _tally(judge: Judge, discard: tuple[Card, ...], now: int, ends: Strengths) -> Odds:
    categories: Counter[str] = Counter()
    lows, best = {}, len(judge.categories) - 1
    for leading, ways in enumerate(np.bincount(ends >> _TOP_CARD_SHIFT).tolist()):
        if ways:
            strength = leading << _TOP_CARD_SHIFT
            categories[judge.categories[strength >> CATEGORY_SHIFT]] += ways
            if not isinstance(judge.order, Ranking) and strength >> CATEGORY_SHIFT == best:
                lows[judge.order.top_card(strength)] = ways
    to_beat = now | (1 << CATEGORY_SHIFT) - 1 if isinstance(judge.order, Ranking) else now
    return Odds(discard, len(ends), dict(categories), int(np.count_nonzero(ends > to_beat)) / len(ends), lows)
