"""One hand, with each strategy shown the same message that it would be sent over the network."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from poque.arena.players import Player
from poque.client.action import WIRE_KINDS
from poque.narration.hand_views import HandViews
from poque.rules.cards import ALL_CARDS
from poque.rules.games import Game
from poque.rules.hand import Hand
from poque.rules.stakes import Stakes
from poque.rules.stock import Stock
from poque.v1 import table_pb2
from poque.wire.game import game_to_proto
from poque.wire.hand import action_from_proto

_game_message = lru_cache(maxsize=16)(game_to_proto)


class Packs:
    """The packs of one hand, redeals and reshuffles included. They are kept to be dealt again."""

    def __init__(self, luck: Random) -> None:
        self._luck = Random(luck.getrandbits(64))
        self._shuffled: list[tuple[list[int], bytes]] = []

    def pack(self, number: int) -> tuple[list[int], bytes]:
        while len(self._shuffled) <= number:
            order = list(ALL_CARDS)
            self._luck.shuffle(order)
            self._shuffled.append((order, self._luck.randbytes(32)))
        return self._shuffled[number]


def play_hand(
    game: Game,
    stakes: Stakes,
    players: Sequence[Player],
    stacks: Sequence[int],
    packs: Packs,
    *,
    entries: Sequence[int],
    number: int,
) -> list[int]:
    """Returns the stacks at its end. Players are listed from the dealer's left."""
    hand = Hand(game, stakes, stacks)
    stock = Stock(hand)
    views = HandViews(hand, number, entries, entries, _game_message(game))
    while hand.awaits != "nothing":
        if hand.awaits == "cards":
            stock.take_pack(*packs.pack(len(stock.packs)))
        elif hand.turn is None:
            hand.settle_in_process()
        else:
            _take_turn(stock, hand.turn, views, players[hand.turn])
            continue
        views.catch_up()
    return list(hand.stacks)


def _take_turn(stock: Stock, seat: int, views: HandViews, player: Player) -> None:
    hand = stock.hand
    action = player.answer(views.turn(f"{views.public.number}-{len(hand.events)}"))
    if action is None:
        hand.act(seat, hand.options().on_timeout())
    else:
        message = table_pb2.Action(kind=WIRE_KINDS[action.kind], raise_to=action.to, discards=action.discards)
        hand.act(seat, action_from_proto(message))
    stock.deal()
    for _, move in views.catch_up():
        if move and action is None:
            move.timed_out = True
            break
