"""The kinds of turn: which one a turn is, and which of them a game has."""

from enum import Enum

from poque.client import Turn
from poque.rules.games import Game, variant_of
from poque.words import plain_word


class Kind(Enum):
    """Each with its name in a sentence."""

    CHECK_OR_BET = "a turn to check or bet"
    BET_OR_FOLD = "a turn to bet or fold, with no check"
    FACING_BET = "a turn that faces a bet"
    NO_RAISE = "a turn that faces a bet and allows no raise"
    BRING_IN = "the bring-in"
    MAY_OPEN = "a jack pot that may be opened"
    MUST_PASS = "a jack pot that must be passed"
    MUST_OPEN = "a jack pot that must be opened"
    MUST_FOLD = "a jack pot that must be folded"
    DRAW = "a draw"
    MISCOUNT = "a miscount"
    ALL_IN_RAISE = "a turn whose only raise is all-in"
    ALL_IN_CALL = "a call for all of the stack"
    ALL_IN_DRAW = "a draw when all-in"
    # A turn is this as well as one of the others.
    LAST_ROUND = "a turn in the last round"

    @property
    def id(self) -> str:
        return plain_word(self.name)


ALL_IN = frozenset({Kind.ALL_IN_RAISE, Kind.ALL_IN_CALL, Kind.ALL_IN_DRAW})


def kind_of(turn: Turn) -> Kind:
    options, me = turn.options, turn.me
    if turn.is_miscount:
        return Kind.MISCOUNT
    if turn.is_draw:
        return Kind.DRAW if me.stack else Kind.ALL_IN_DRAW
    if turn.is_bring_in:
        return Kind.BRING_IN
    if turn.hand.needs_openers:
        if turn.can_check:
            return Kind.MAY_OPEN if turn.can_raise else Kind.MUST_PASS
        return Kind.MUST_OPEN if turn.can_raise else Kind.MUST_FOLD
    if options.call == me.stack:
        return Kind.ALL_IN_CALL
    if options.least_raise_to == me.bet + me.stack:
        return Kind.ALL_IN_RAISE
    if options.call:
        return Kind.FACING_BET if turn.can_raise else Kind.NO_RAISE
    return Kind.CHECK_OR_BET if turn.can_check else Kind.BET_OR_FOLD


def is_in_last_round(turn: Turn) -> bool:
    return turn.hand.round == len(variant_of(turn.game).form.streets)


def kinds_in(game: Game) -> frozenset[Kind]:
    """With whatever mishaps its organiser may allow."""
    variant = variant_of(game)
    draws, is_forced = variant.form.draws > 0, game.opening == "forced-jacks"
    has = {
        Kind.CHECK_OR_BET: game.check or game.opening == "blinds",
        # In the first round there is always a blind to meet, or a jack pot to open.
        Kind.BET_OR_FOLD: not game.check and len(variant.form.streets) > 1,
        Kind.NO_RAISE: game.raise_cap is not None,
        Kind.BRING_IN: game.opening == "bring-in",
        Kind.MAY_OPEN: game.needs_openers and not is_forced,
        Kind.MUST_PASS: game.needs_openers and not is_forced,
        Kind.MUST_OPEN: is_forced,
        Kind.MUST_FOLD: is_forced,
        Kind.DRAW: draws,
        Kind.MISCOUNT: draws and "mishaps" in variant.rulebook.settings,
        Kind.ALL_IN_DRAW: draws,
    }
    return frozenset(kind for kind in Kind if has.get(kind, True))
