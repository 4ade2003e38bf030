"""What one player knows of a hand, whether it comes from the engine or from a turn's message."""

from collections.abc import Sequence
from typing import NamedTuple

from poque.client import Turn
from poque.rules import events as ev
from poque.rules.actions import Kind, Options
from poque.rules.cards import BY_NAME, UNKNOWN, Card
from poque.rules.games import Game
from poque.rules.hand import Hand
from poque.rules.views import cards_seen, discards_seen
from poque.v1 import table_pb2
from poque.wire.hand import KINDS

_KINDS_OF_MOVES = {number: kind for kind, number in KINDS.items()}
_KINDS_OF_DEEDS: dict[ev.Deed, Kind] = {
    "fold": "fold",
    "check": "check",
    "pass": "check",
    "call": "call",
    "bring-in": "call",
    "open": "raise",
    "bet": "raise",
    "complete": "raise",
    "raise": "raise",
}


class SeatView(NamedTuple):
    stack: int
    bet: int
    put_in: int
    is_in: bool
    showing: Sequence[Card]


class Move(NamedTuple):
    player: int
    round: int
    kind: Kind
    amount: int  # the whole bet after a call or a raise, or the count of a discard


class View(NamedTuple):
    """Players count from 0, on the dealer's left. Amounts are in chips."""

    game: Game
    least_bet: int
    player: int
    cards: Sequence[Card]
    discards: Sequence[Card]
    board: Sequence[Card]
    seats: Sequence[SeatView]
    moves: Sequence[Move]
    round: int
    is_draw: bool
    needs_openers: bool
    opener: int | None
    price: int
    pot: int
    options: Options


def view_of_hand(hand: Hand, player: int) -> View:
    own = hand.seats[player]
    seats = []
    for seat in hand.seats:
        showing = [card for card in cards_seen(seat, None) if card != UNKNOWN] if seat.faced else ()
        seats.append(SeatView(seat.stack, seat.bet, seat.put_in, seat.is_in, showing))
    return View(
        game=hand.game,
        least_bet=hand.stakes.min_bet,
        player=player,
        cards=cards_seen(own, player),
        discards=discards_seen(own, player),
        board=hand.board,
        seats=seats,
        moves=_moves(hand.events),
        round=hand.round,
        is_draw=hand.stage == "draw",
        needs_openers=hand.needs_openers and hand.opener is None,
        opener=hand.opener,
        price=hand.price,
        pot=hand.pot,
        # Another's options would tell whether they hold openers.
        options=hand.options() if hand.turn == player else Options(),
    )


def _moves(events: Sequence[ev.Event]) -> list[Move]:
    """The bets and discards since the cards were last dealt afresh."""
    moves: list[Move] = []
    round = 0
    for event in events:
        if type(event) is ev.Acted:
            moves.append(Move(event.player, round, _KINDS_OF_DEEDS[event.deed], event.bet))
        elif type(event) is ev.RoundBegan:
            round = event.number
        elif type(event) is ev.Discarded:
            moves.append(Move(event.player, round, "discard", len(event.cards)))
        elif type(event) is ev.DealPassed:
            moves.clear()
    return moves


def view_of_turn(turn: Turn) -> View:
    hand, options = turn.hand, turn.options
    players = {player.entry: at for at, player in enumerate(hand.players)}
    return View(
        game=turn.game,
        least_bet=hand.stakes.min_bet,
        player=players[hand.to_act],
        cards=_cards(turn.cards),
        discards=_cards(turn.discarded),
        board=_cards(hand.board),
        seats=[
            SeatView(each.stack, each.bet, each.put_in, not each.folded, _cards(each.showing))
            for each in hand.players
        ],
        moves=[
            Move(players[move.entry], move.round, _KINDS_OF_MOVES[move.kind], move.amount)
            for move in hand.moves
        ],
        round=hand.round,
        is_draw=hand.phase == table_pb2.PHASE_DRAW,
        needs_openers=hand.needs_openers,
        opener=players.get(hand.opener),
        price=hand.price,
        pot=hand.pot,
        options=Options(
            fold=options.fold,
            check=options.check,
            call=options.call,
            least_to=options.least_raise_to,
            most_to=options.most_raise_to,
            discard=turn.is_draw,
            look=turn.is_miscount,
        ),
    )


def _cards(names: Sequence[str]) -> list[Card]:
    return [BY_NAME[name] for name in names]
