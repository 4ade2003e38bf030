"""The cards of a game, reduced to buckets of hands and the chances of going from one to another."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from poque.rules import lead
from poque.rules.games import Game, variant_of
from poque.rules.seat import Seat
from poque.rules.strength.judge_batch import Cards, strengths
from poque.rules.strength.judges import judges_of
from poque.strategies.equity.samples import joined, unseen
from poque.strategies.sharp import prospects
from poque.strategies.sharp.blueprint import DITHER, PARTS
from poque.strategies.sharp.draws import COUNTS, draws_after, draws_of, is_all_hidden
from poque.strategies.sharp.worths import KIND, WITH_OPENERS, Sight, worths

HIDDEN_BUCKETS, BOARD_BUCKETS, STUD_BUCKETS = 24, 32, 16
UP_CARD_LEVELS = 3
HANDS = 100_000  # sampled where all cards are hidden
BOARDS, HANDS_A_BOARD, STARTS = 2_500, 64, 4_000
STUD_DEALS, HANDS_A_STUD_DEAL = 3_500, 14


class Scale(NamedTuple):
    """As `blueprint.Scale` takes them."""

    cuts: np.ndarray
    buckets: np.ndarray
    edges: np.ndarray


@dataclass
class Abstraction:
    """A texture is what the up cards say: who leads, and by how much. A game without them has only one.

    A state is a texture, the first seat's bucket and the second's.
    """

    scales: list[Scale]  # by round
    start: np.ndarray  # the chance of each state
    showdown: np.ndarray  # by state, the first seat's gain for each chip that they have in the pot
    # After each round but the last: the chance of each state given the one before, both flattened; or for a
    # draw that of each bucket, given the count of cards taken and the bucket before.
    steps: list[np.ndarray]
    up_card_cuts: list[np.ndarray] = field(default_factory=list)
    opens: tuple[bool, ...] = ()  # by first-round bucket


def abstraction_of(game: Game, luck: np.random.Generator) -> Abstraction:
    if is_all_hidden(game):
        return _of_hidden_cards(game, luck)
    return _of_stud(game, luck) if variant_of(game).form.up_cards else _of_boards(game, luck)


def _scaled(sample: np.ndarray, count: int, luck: np.random.Generator) -> tuple[Scale, np.ndarray]:
    """Buckets for these worths, and the bucket of each. They are finer at the top, where pots are big."""
    values = np.sort(sample + DITHER * luck.random(sample.shape), axis=None)
    kinds, plain = np.divmod(values, KIND)
    standings = plain.argsort().argsort() / len(values)
    weights = (1.002 - standings) ** -0.65
    present, firsts = np.unique(kinds, return_index=True)
    due = np.add.reduceat(weights, firsts)
    counts = np.ones(len(present), int)
    while counts.sum() < count:
        counts[(due / counts).argmax()] += 1
    bounds = [0]
    for first, end, buckets in zip(firsts, [*firsts[1:], len(values)], counts, strict=True):
        total = weights[first:end].cumsum()
        bounds += [*first + total.searchsorted(total[-1] * np.arange(1, buckets) / buckets), end]
    parts = np.interp(np.arange(1, count * PARTS) / PARTS, range(count + 1), bounds).astype(int)
    cuts = values[parts]
    cuts[np.isin(parts, firsts) & (np.arange(1, count * PARTS) % PARTS == 0)] = KIND * present[1:] - 0.5
    sizes = np.diff(bounds)
    order = (np.add.reduceat(plain, bounds[:-1]) / sizes).argsort(kind="stable")
    scale = Scale(cuts, order.argsort(), np.concatenate([[0], sizes[order].cumsum()]) / len(values))
    return scale, _buckets(scale, sample, luck)


def _buckets(scale: Scale, sample: np.ndarray, luck: np.random.Generator) -> np.ndarray:
    return scale.buckets[
        scale.cuts.searchsorted(sample + DITHER * luck.random(sample.shape), "right") // PARTS
    ]


def _chances(before: np.ndarray, after: np.ndarray, size: int) -> np.ndarray:
    counts = np.bincount(before * size + after, minlength=size * size).reshape(size, size)
    return (counts / counts.sum(axis=1, keepdims=True).clip(1)).astype(np.float32)


def _by_order(buckets: int) -> np.ndarray:
    return np.sign(np.subtract.outer(range(buckets), range(buckets)))[None]


def _shuffled(pack: Cards, count: int, luck: np.random.Generator) -> Cards:
    return luck.permuted(np.tile(pack, (count, 1)), axis=1)


def _of_hidden_cards(game: Game, luck: np.random.Generator) -> Abstraction:
    """The two hands are taken to be independent."""
    form, count = variant_of(game).form, HIDDEN_BUCKETS
    hands, stocks = np.split(_shuffled(unseen(game, ()), HANDS, luck), [form.cards_each], axis=1)
    sample = worths(game, 1, hands, Sight())
    scale, buckets = _scaled(sample, count, luck)
    opens = tuple(np.isin(range(count), buckets[sample >= WITH_OPENERS]).tolist())
    scales, steps = [scale], []
    for round_ in range(1, len(form.streets)):
        keeps = draws_of(game).keeps(hands, draws_after(game, round_))
        served, stocks = np.split(stocks, [form.cards_each], axis=1)
        drawn = np.where(keeps.kept, hands[:, None], served[:, None])
        after = np.column_stack(
            [worths(game, round_ + 1, drawn[:, taken], Sight()) for taken in range(COUNTS)]
        )
        usual = range(HANDS), keeps.worths.argmax(axis=1)
        scales.append(_scaled(after[usual], count, luck)[0])
        becomes = _buckets(scales[-1], after, luck)
        steps.append(np.array([_chances(buckets, each, count) for each in becomes.T]))
        hands, buckets = drawn[usual], becomes[usual]
    shares = np.diff(scale.edges)
    return Abstraction(scales, np.outer(shares, shares)[None], _by_order(count), steps, opens=opens)


class _Deals(NamedTuple):
    """Many hands for each seat with each set of cards face up, so that a deal gives many pairs of hands."""

    hands: np.ndarray  # by seat, deal and hand: the hidden cards
    worths: np.ndarray  # by round, seat, deal and hand
    strengths: np.ndarray  # by contest, seat, deal and hand
    textures: np.ndarray  # by round and deal


def _of_boards(game: Game, luck: np.random.Generator) -> Abstraction:
    form, pack = variant_of(game).form, unseen(game, ())
    starts = _shuffled(pack, STARTS, luck)[:, : form.cards_each]
    first = np.concatenate([worths(game, 1, some, Sight()) for some in np.split(starts, STARTS // 100)])
    shown = np.cumsum([street.board for street in form.streets])[1:]
    hands, values, ranks = [], [], []
    for board in _shuffled(pack, BOARDS, luck)[:, : form.board_cards]:
        chosen = luck.choice(np.flatnonzero(~np.isin(starts, board).any(axis=1)), HANDS_A_BOARD)
        hands.append(held := starts[chosen])
        sights = [Sight(tuple(sorted(board[:count].tolist()))) for count in shown]
        values.append([first[chosen], *(worths(game, at, held, sight) for at, sight in enumerate(sights, 2))])
        ranks.append([strengths(judge, held, board[None]) for judge in judges_of(game)])

    def for_both(by_deal: list[list[np.ndarray]]) -> np.ndarray:
        return np.stack([np.swapaxes(by_deal, 0, 1)] * 2, axis=1)

    textures = np.zeros((len(form.streets), BOARDS), int)
    return _of_deals(
        _Deals(np.array([hands] * 2), for_both(values), for_both(ranks), textures), BOARD_BUCKETS, luck
    )


def _of_stud(game: Game, luck: np.random.Generator) -> Abstraction:
    deals = [_stud_deal(game, pack, luck) for pack in _shuffled(unseen(game, ()), STUD_DEALS, luck)]
    hands, values, ranks, leaders, leads = (np.array(each) for each in zip(*deals, strict=True))
    cuts = list(np.quantile(leads, np.arange(1, UP_CARD_LEVELS) / UP_CARD_LEVELS, axis=0).T)
    levels = np.array(
        [each.searchsorted(column, "right") for each, column in zip(cuts, leads.T, strict=True)]
    )

    def and_swapped(by_deal: np.ndarray) -> np.ndarray:
        """Each deal counts again with the seats changed."""
        by_seat = np.moveaxis(by_deal, 0, 2)
        return np.concatenate([by_seat, by_seat[:, ::-1]], axis=2)

    textures = np.hstack([levels + UP_CARD_LEVELS * leaders.T, levels + UP_CARD_LEVELS * (1 - leaders.T)])
    both = _Deals(and_swapped(hands[:, None])[0], and_swapped(values), and_swapped(ranks), textures)
    abstraction = _of_deals(both, STUD_BUCKETS, luck)
    abstraction.up_card_cuts = cuts
    return abstraction


def _stud_deal(game: Game, pack: Cards, luck: np.random.Generator) -> tuple[object, ...]:
    form, judges = variant_of(game).form, judges_of(game)
    all_up, rest = pack[: 2 * form.up_cards].reshape(2, -1).tolist(), pack[2 * form.up_cards :]
    hidden = _shuffled(rest, 2 * HANDS_A_STUD_DEAL, luck)[:, : form.cards_each - form.up_cards]
    hidden = hidden.reshape(2, HANDS_A_STUD_DEAL, -1)
    seats, values, leaders, leads, down, up = [Seat(0, 0), Seat(1, 0)], [], [], [], 0, 0
    for round_, street in enumerate(form.streets, 1):
        down, up = down + street.down, up + street.up
        for seat in seats:
            seat.up = tuple(all_up[seat.player][:up])
        brings_in = round_ == 1 and game.opening == "bring-in"
        leaders.append(leader := (lead.worst_up_card if brings_in else lead.best_showing)(judges[0], seats))
        ups = [tuple(sorted(seat.up)) for seat in seats]
        seen = frozenset(ups[0] + ups[1])
        sights = Sight((), *ups, seen), Sight((), *ups[::-1], seen)
        values.append([worths(game, round_, hidden[at, :, :down], sights[at]) for at in range(2)])
        leads.append(prospects.lead_of_up_cards(game, ups[leader], ups[1 - leader], seen))
    ranks = [[strengths(judge, joined(all_up[at], hidden[at])) for at in range(2)] for judge in judges]
    return hidden, values, ranks, leaders, leads


def _of_deals(deals: _Deals, count: int, luck: np.random.Generator) -> Abstraction:
    cards = (np.uint64(1) << deals.hands.astype(np.uint64)).sum(axis=3)
    deal, first, second = np.nonzero(cards[0][:, :, None] & cards[1][:, None] == 0)
    shape = int(deals.textures.max()) + 1, count, count
    size, scales, states = int(np.prod(shape)), [], []
    for sample, textures in zip(deals.worths, deals.textures, strict=True):
        scale, buckets = _scaled(sample, count, luck)
        scales.append(scale)
        states.append((textures[deal] * count + buckets[0][deal, first]) * count + buckets[1][deal, second])
    gains, halves = np.zeros(len(deal)), np.zeros(len(deal))
    for contest, (mine, theirs) in enumerate(deals.strengths):
        gains += np.sign(mine[deal, first] - theirs[deal, second])
        halves += (contest == 0) | (mine[deal, first] > 0) | (theirs[deal, second] > 0)
    # One showdown that goes by the order of the buckets is added, for the states that were never dealt.
    won = np.bincount(states[-1], gains / halves, size).reshape(shape) + _by_order(count)
    showdown = won / (np.bincount(states[-1], minlength=size).reshape(shape) + 1)
    start = np.bincount(states[0], minlength=size).reshape(shape) / len(deal)
    steps = [_chances(before, after, size) for before, after in pairwise(states)]
    return Abstraction(scales, start, showdown, steps)
