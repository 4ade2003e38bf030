"""The rulebook's orders, as slowly and obviously as can be. It shares no code with the judges."""

from itertools import combinations

from poque.rules.cards import NAMES, PACKS

MODERN = [
    *("nothing", "pair", "two-pair", "three-of-a-kind", "straight"),
    *("flush", "full-house", "four-of-a-kind", "straight-flush"),
]
SETS = {
    (): "nothing",
    (2,): "pair",
    (2, 2): "two-pair",
    (3,): "three-of-a-kind",
    (3, 2): "full-house",
    (4,): "four-of-a-kind",
    (5,): "five-of-a-kind",
}


def high(cards, ranks, categories, low_ace):
    """The highest listed category that five cards fit, then their ranks in the order in which they decide."""
    held = sorted((ranks.index(rank) for rank, _ in cards), reverse=True)
    by_sets = sorted(held, key=held.count, reverse=True)
    sets = tuple(sorted((held.count(rank) for rank in set(held) if held.count(rank) > 1), reverse=True))
    fits = {SETS[sets]: by_sets}
    is_flush = len({suit for _, suit in cards}) == 1
    if is_flush:
        fits["flush"] = held
    if low_ace and held == [len(ranks) - 1, 3, 2, 1, 0]:
        held = [3, 2, 1, 0, -1]
    if not sets and held[0] - held[4] == 4:
        fits["straight"] = held
        if is_flush:
            fits["straight-flush"] = held
    if sorted(rank for rank, _ in cards) == list("AAAAK"):
        fits["royal"] = held
    return max((categories.index(name), fits[name], name) for name in fits if name in categories)


def upside_down(place, ranks, name):
    return -place, [-rank for rank in ranks], name


def value(game, contest, cards):
    """Something that sorts as these very cards do, and ends in their category. None if they do not count."""
    ranks = PACKS[game.pack]
    ace_low = "A" + ranks[:-1]
    if "Xx" in cards:
        others = [card for card in cards if card != "Xx"]
        values = [value(game, contest, [*others, rank + suit]) for rank in ranks for suit in "cdhs"]
        return max(filter(None, values), default=None)
    if contest.order == "high":
        return high(cards, ranks, [*game.ranking, "five-of-a-kind"], game.low_ace)
    if contest.order == "deuce-to-seven":
        return upside_down(*high(cards, ranks, [*MODERN, "five-of-a-kind"], low_ace=False))
    different_ranks = len({rank for rank, _ in cards})
    if contest.order == "ace-to-five":
        if contest.eight_or_better and (different_ranks < 5 or any(c[0] not in "A2345678" for c in cards)):
            return None
        return upside_down(*high(cards, ace_low, list(SETS.values()), low_ace=False))
    if not different_ranks == len({suit for _, suit in cards}) == len(cards):
        return None
    name = ["one-card", "two-card", "three-card", "badugi"][len(cards) - 1]
    return len(cards), sorted(-ace_low.index(rank) for rank, _ in cards), name


def best(game, contest, own, board=()):
    own, board = [NAMES[card] for card in own], [NAMES[card] for card in board]
    if contest.order == "badugi":
        hands = [hand for size in (1, 2, 3, 4) for hand in combinations(own + board, size)]
    elif contest.own_cards is None:
        hands = combinations(own + board, 5)
    else:
        count = contest.own_cards
        hands = [held + rest for held in combinations(own, count) for rest in combinations(board, 5 - count)]
    return max(filter(None, (value(game, contest, hand) for hand in hands)), default=None)
