"""How a sensible stranger plays: the chance of each action, given each holding's equity.

These serve to read what an opponent has done, to foresee his answer, and to keep sharp's own bluffs in
proportion. No chance is ever nought, so that a wild player or a trap cannot make a range impossible.
"""

import numpy as np

from poque.strategies.sharp.equity_tables import Floats

USUAL_BET = 0.7  # of the pot
VALUE_MARGIN = 0.03  # of equity, for the risk of being raised
EARLY_VALUE = (
    0.5  # with cards to come equities lie closer together, and a bet also wins when it is not called
)
EARLY_CALL_MARGIN = 0.05  # a call buys only the next card, not the showdown
STRANGER_BLUFFS = 0.6  # of the number that would make a call break even
WILD_PLAYERS = 0.08  # the share of strangers who raise or call without regard to their cards
MOST_WILD = 0.35  # however he bets, he is not taken for wild with more certainty than this
TRAPS = 0.2  # the share of strong hands that only check or call
LOOSE_CALLS = 0.06  # the share of hands that call without the odds
LOOSE_LEADS = 0.25  # the same for the least bet, where there is no check
WEAK = 0.35  # the equity under which a bet is a bluff


def above(equity: Floats, threshold: float, blur: float) -> Floats:
    """A soft step from 0 to 1."""
    return 0.5 + 0.5 * np.tanh((equity - threshold) * (0.5 / blur))


def for_value(equity: Floats, size: float, *, early: bool) -> Floats:
    """`size` is a share of the pot. A value bet beats half of the hands that must call to stop bluffs."""
    over_even = 0.5 * size / (1 + size)
    return above(equity, 0.5 + VALUE_MARGIN + over_even * (EARLY_VALUE if early else 1), 0.04)


def bluff_rate(equity: Floats, range_: Floats, value: Floats, size: float) -> float:
    """How often the weak hands must bet for a call to break even."""
    weak = float(range_ @ (equity < WEAK))
    return min(1.0, float(range_ @ value) * size / (1 + size) / (weak + 1e-9))


def raises(equity: Floats, range_: Floats, size: float, *, early: bool) -> Floats:
    value = for_value(equity, size, early=early)
    bluffs = STRANGER_BLUFFS * bluff_rate(equity, range_, value, size) * (equity < WEAK)
    return (1 - TRAPS) * np.minimum(value + bluffs + 0.001, 1)


def stays(equity: Floats, odds: float, *, early: bool) -> Floats:
    """Calls or raises, when the call would be this share of the pot."""
    return LOOSE_CALLS + (1 - LOOSE_CALLS) * above(equity, odds + EARLY_CALL_MARGIN * early, 0.05)


def holds_back(equity: Floats, size: float, *, early: bool) -> Floats:
    """Does not raise, where he could by this share of the pot."""
    return 1 - (1 - TRAPS) * for_value(equity, size, early=early)


def leads(equity: Floats, odds: float) -> Floats:
    """Bets the least, in a game where the only other way is to fold."""
    return LOOSE_LEADS + (1 - LOOSE_LEADS) * above(equity, odds, 0.08)


def wild_repeats(alike: int, moves: int) -> float:
    """The chance that a wild player raises, or does not, having done so in `alike` of his moves so far."""
    return (alike + 0.25) / (moves + 0.5)


def opens_jack_pot(equity: Floats, has_openers: Floats, size: float, *, forced: bool) -> Floats:
    return (has_openers + 1e-9) * (1 if forced else 0.5 + 0.5 * for_value(equity, size, early=True))


def passes_jack_pot(has_openers: Floats) -> Floats:
    return 1 - (1 - TRAPS) * has_openers


def draws(by_the_book: Floats, count: int) -> Floats:
    """One card fewer than the book's is a kicker, kept for disguise."""
    chance = np.where(by_the_book == count, 1.0, 0.004)
    if count:
        chance[by_the_book == count + 1] = 0.12
    if count >= 3:
        chance[by_the_book == 4] = 1.0 if count > 3 else 0.2
    return chance


def later_gain(equity: Floats) -> Floats:
    """What a round of betting adds to a hand's showdown value, in bets.

    The best hands are paid, middling ones pay, and the worst give up. Over all hands it comes to nothing.
    """
    return 0.5 * equity * (3 * equity**4 - 1)
