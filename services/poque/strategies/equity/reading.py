"""A turn's worth: what the player sees, and what the betting says of the others."""

from math import prod, sqrt

from poque.client import Turn
from poque.rules.cards import BY_NAME, Card
from poque.rules.games import Game, variant_of
from poque.strategies.equity import low_draws, runouts, starts
from poque.strategies.equity.shares import Chances, shares
from poque.v1.table_pb2 import ACTION_KIND_CALL, ACTION_KIND_DRAW, ACTION_KIND_RAISE, Player

# The share of a player's possible hands that is left after each thing they do.
_AFTER = {ACTION_KIND_CALL: 0.8, ACTION_KIND_RAISE: 0.4}
# Powers of that share. A bet says less of the final hand the more cards are dealt after it.
_OF_EARLIER_ROUNDS, _WITH_CARDS_TO_COME = 0.3, 0.7
_DOUBT = 0.15  # the chance that betting in the first round means nothing
_NARROWEST = 0.02  # no run of raises is proof of the very best hand


def chance_of_best_start(turn: Turn, game: Game, cards: list[Card]) -> float:
    opponents = turn.opponents
    if variant_of(game).form.draws:
        standings = [low_draws.standing(game, cards)] * len(opponents)
    else:
        standings = starts.standings(game, cards, [_up_cards(player) for player in opponents])
    return prod(
        _DOUBT * beaten + (1 - _DOUBT) * max(0.0, 1 - (1 - beaten) / best)
        for beaten, best in zip(standings, _ranges(turn, 1), strict=True)
    )


def share_of_pot(turn: Turn, game: Game, cards: list[Card]) -> float:
    """What the hand would take on average, if all who are in stayed to the showdown."""
    hand, form = turn.hand, variant_of(game).form
    if form.draws:
        return float(_keeps(turn, game, cards)[1].max())
    sight = runouts.Sight(
        tuple(cards),
        tuple([BY_NAME[card] for card in hand.board]),
        tuple([_up_cards(player) for player in turn.opponents]),
        tuple([BY_NAME[card] for player in hand.players if player.folded for card in player.showing]),
    )
    ranges = _ranges(turn, _WITH_CARDS_TO_COME if hand.round < len(form.streets) else 1)
    return float(shares(runouts.showdowns(game, hand.round, sight), ranges).mean())


def best_keep(turn: Turn, game: Game, cards: list[Card]) -> low_draws.Keep:
    keeps, worths = _keeps(turn, game, cards)
    return keeps[int(worths.argmax())]


def _keeps(turn: Turn, game: Game, cards: list[Card]) -> tuple[list[low_draws.Keep], Chances]:
    def draws_after(round_: int) -> int:
        return sum(street.draw for street in variant_of(game).form.streets[round_:])

    draws = draws_after(turn.hand.round)
    keeps = low_draws.keeps(game, cards) if draws else [tuple(cards)]
    last = {move.entry: move for move in turn.moves if move.kind == ACTION_KIND_DRAW}
    drew = [
        (move.amount, draws_after(move.round)) if (move := last.get(player.entry)) else None
        for player in turn.opponents
    ]
    ranges = _ranges(turn, _WITH_CARDS_TO_COME if draws else 1)
    return keeps, shares([low_draws.showdowns(game, keeps, draws, drew)], ranges).mean(axis=1)


def _up_cards(player: Player) -> tuple[Card, ...]:
    return tuple([BY_NAME[card] for card in player.showing])


def _ranges(turn: Turn, power: float) -> list[float]:
    """For each opponent, the best share of hands among which their betting puts their own."""
    hand, ranges = turn.hand, {player.entry: 1.0 for player in turn.opponents}
    round_, bettor = hand.round, 0
    for move in hand.moves:
        if move.kind in _AFTER and move.entry in ranges and not move.bring_in:
            ranges[move.entry] *= _AFTER[move.kind] ** (1 if move.round == round_ else _OF_EARLIER_ROUNDS)
            bettor = move.entry if move.kind == ACTION_KIND_RAISE else bettor
    if bettor and (cost := turn.to_call):
        # A bet of more than the pot says more.
        stake = turn.me.put_in + cost
        before = sum([min(player.put_in, stake) for player in hand.players]) - cost
        ranges[bettor] /= sqrt(max(1, cost / max(1, before)))
    return [max(best**power, _NARROWEST) for best in ranges.values()]
