"""Drawing for the deal and for seats, from cards dealt face up.

Players count from 0 in the order in which they are dealt to. `order` is a shuffle of any cards: those not in
the game's pack are skipped, and so is the joker, which has no rank.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from poque.rules.cards import JACK, JOKER, Card, rank_of
from poque.rules.games import Game


class Lots(NamedTuple):
    players: list[int]  # the winner, who deals, and then the others from his left
    dealt: list[tuple[int, Card]]  # every card shown, and to whom

    @property
    def winner(self) -> int:
        return self.players[0]


def first_dealer(game: Game, players: int, order: Sequence[Card]) -> Lots:
    """By the game's `first_dealer`. Everyone keeps his seat."""
    if game.first_dealer == "first-jack":
        return first_jack(game, players, order)
    dealt: list[tuple[int, Card]] = []
    pack, tied = _pack(game, order), list(range(players))
    while len(tied) > 1 and (groups := _by_rank(tied, pack, dealt)):
        tied = groups[0 if game.first_dealer == "high-card" else -1]
    return Lots(_round_from(tied[0], players), dealt)


def first_jack(game: Game, players: int, order: Sequence[Card]) -> Lots:
    """Cards go round until a jack falls, and the others follow its holder in the order dealt."""
    dealt = []
    for player, card in zip(cycle(range(players)), _pack(game, order)):
        dealt.append((player, card))
        if rank_of(card) == JACK:
            return Lots(_round_from(player, players), dealt)
    raise ValueError("The pack holds no jack.")


def high_card(game: Game, players: int, order: Sequence[Card]) -> Lots:
    """Everyone by rank, the highest first. Tied players draw again for their places."""
    dealt: list[tuple[int, Card]] = []
    pack = _pack(game, order)

    def ranked(tied: list[int]) -> list[int]:
        groups = _by_rank(tied, pack, dealt) if len(tied) > 1 else []
        return [player for group in groups for player in ranked(group)] or tied

    return Lots(ranked(list(range(players))), dealt)


def _pack(game: Game, order: Sequence[Card]) -> Iterator[Card]:
    return (card for card in order if card in game.cards and card != JOKER)


def _round_from(winner: int, players: int) -> list[int]:
    return [*range(winner, players), *range(winner)]


def _by_rank(players: list[int], pack: Iterator[Card], dealt: list[tuple[int, Card]]) -> list[list[int]]:
    """Deal a card each and group the players by it, the highest first. No groups if the pack runs out."""
    cards = list(zip(players, pack, strict=False))
    if len(cards) < len(players):
        return []
    dealt += cards
    ranks = sorted({rank_of(card) for _, card in cards}, reverse=True)
    return [[player for player, card in cards if rank_of(card) == rank] for rank in ranks]
