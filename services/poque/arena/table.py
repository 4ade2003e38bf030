"""One hand, with each strategy shown the same message that it would be sent over the network."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple, TypeAlias

from poque.arena.faults import FaultyTurn
from poque.arena.players import Player
from poque.client.action import WIRE_KINDS, Action
from poque.client.hooks import HandResult
from poque.history.faults import Fault
from poque.narration.hand_views import HandViews
from poque.rules import events as ev
from poque.rules.cards import ALL_CARDS, names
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


class Played(NamedTuple):
    """A hand that is over. Players are listed from the dealer's left."""

    hand: Hand
    views: HandViews
    players: Sequence[Player]
    faults: list[Fault]

    def result_for(self, seat: int) -> HandResult:
        hand, entries = self.hand, self.views.entries
        shown = [event for event in hand.events if isinstance(event, ev.Tabled | ev.Shown)]
        return HandResult(
            hand=self.views.public(),
            entry=entries[seat],
            player_ids=[player.lasting_id for player in self.players],
            gains=[after - before for before, after in zip(hand.starting_stacks, hand.stacks, strict=True)],
            cards=self.views.cards_of(seat),
            shown={entries[event.player]: names(event.cards) for event in shown},
        )


# It is given each hand as it ends.
Watcher: TypeAlias = Callable[[Played], None]


def play_hand(
    game: Game,
    stakes: Stakes,
    players: Sequence[Player],
    stacks: Sequence[int],
    packs: Packs,
    *,
    entries: Sequence[int],
    number: int,
    faults_time_out: bool = False,
) -> Played:
    """A faulty turn's move is marked `refused`, as live, and with `faults_time_out` also `timed_out`."""
    hand = Hand(game, stakes, stacks)
    stock = Stock(hand)
    ids = [player.lasting_id for player in players]
    views = HandViews(hand, number, entries, entries, _game_message(game), ids)
    played = Played(hand, views, players, [])
    while hand.awaits != "nothing":
        if hand.awaits == "cards":
            stock.take_pack(*packs.pack(len(stock.packs)))
        elif hand.turn is None:
            hand.settle_in_process()
        else:
            turn = views.turn(f"{number}-{len(hand.events)}")
            _act(played, stock, hand.turn, players[hand.turn].answer(turn), faults_time_out=faults_time_out)
            continue
        views.catch_up()
    return played


def _act(
    played: Played, stock: Stock, seat: int, answer: Action | FaultyTurn, *, faults_time_out: bool
) -> None:
    hand = played.hand
    if isinstance(answer, FaultyTurn):
        kind = "error" if answer.kind == "raised" else "illegal"
        played.faults.append(Fault(seat, kind, "", hand.actions, len(hand.events)))
        hand.act(seat, hand.options().on_timeout())
    else:
        message = table_pb2.Action(kind=WIRE_KINDS[answer.kind], raise_to=answer.to, discards=answer.discards)
        hand.act(seat, action_from_proto(message))
    stock.deal()
    is_faulty = isinstance(answer, FaultyTurn)
    played.views.catch_up(timed_out=is_faulty and faults_time_out, refused=is_faulty)
