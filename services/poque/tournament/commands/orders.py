"""What the tournament tells its tables. An order is built from the state, so it can always be given again."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from poque.internal.v1.table_pb2 import HandOrder, Seating, TableCommand
from poque.plan import Level
from poque.plan.absence import ABSENT_AFTER_TIMEOUTS
from poque.runtime.process.credentials import HOUSE
from poque.tournament.commands import seats
from poque.tournament.machine import prizes
from poque.tournament.machine.state import Table, Tournament
from poque.wire.game import game_to_proto, stakes_to_proto


class Kind(Enum):
    PLAY = auto()
    SEAT = auto()
    CLOSE = auto()
    # For no table: its command is a satellite's SeatOffer.
    OFFER = auto()


class Order(NamedTuple):
    kind: Kind
    table: int
    command: bytes


def new_orders(t: Tournament) -> list[Order]:
    """Those of the latest step."""
    out = t.out
    orders = [_order(t, t.tables[number]) for number in out.hands]
    orders += [_seat(t, t.tables[number]) for number in out.seatings]
    orders += [_close(t, number) for number in out.closed]
    return orders + _offer(t) if out.offers_seats else orders


def standing_orders(t: Tournament) -> list[Order]:
    """All that a table may not have heard, or whose answer may have been lost."""
    orders = [_order(t, table) for table in t.tables.values() if table.hand]
    orders += [_seat(t, table) for table in t.tables.values()]
    return orders + [_close(t, number) for number in t.closing] + _offer(t)


def standing_orders_of(t: Tournament, number: int) -> list[Order]:
    """Likewise for one table."""
    if table := t.tables.get(number):
        return [_order(t, table), _seat(t, table)] if table.hand else [_seat(t, table)]
    return [_close(t, number)] if number in t.closing else []


def _order(t: Tournament, table: Table) -> Order:
    hand = table.hand
    assert hand is not None
    command = TableCommand()
    order = command.play
    order.CopyFrom(_order_for(t.level if hand.level == t.clock.level else t.plan.level(hand.level)))
    order.number, order.not_before_ms, order.turn_ms = (
        table.hands_dealt,
        hand.not_before_ms,
        t.plan.clock.turn_ms,
    )
    order.rules_version, order.longest_rest_ms = t.rules_version, t.plan.clock.between_hands_ms
    order.no_small_blind, order.dead_button = hand.no_small_blind, hand.dead_button
    _fill_seating(t, table, order.seating)
    add_player, match = order.players.add, t.matches.get(table.number)
    order.measure_luck = match is not None
    if still_to_win := prizes.endgame(t):
        order.endgame.prizes.extend(still_to_win)
        others = [entry.chips for entry in t.seated() if entry.number not in hand.players]
        order.endgame.other_stacks.extend(sorted(others, reverse=True))
    for number in hand.players:
        entry = t.entries[number]
        side = match.side_of(number) if match else None
        clocks = side or entry
        add_player(
            entry=number,
            stack=t.plan.stack if side else entry.chips,
            straddle=entry.straddle,
            blind=entry.age_blind,
            always_show=entry.always_show,
            time_bank_ms=clocks.time_bank_ms,
            timeouts=max(clocks.timeouts, ABSENT_AFTER_TIMEOUTS) if entry.sitting_out else clocks.timeouts,
            thinking_ms=side.thinking_ms if side else None,
        )
    return Order(Kind.PLAY, table.number, command.SerializeToString())


def _seat(t: Tournament, table: Table) -> Order:
    command = TableCommand()
    _fill_seating(t, table, command.seat)
    return Order(Kind.SEAT, table.number, command.SerializeToString())


def _close(t: Tournament, number: int) -> Order:
    seating = Seating(version=t.closing[number], seat_count=t.plan.seats, closed=True)
    return Order(Kind.CLOSE, number, TableCommand(seat=seating).SerializeToString())


def _offer(t: Tournament) -> list[Order]:
    offer = seats.next_offer(t)
    return [Order(Kind.OFFER, 0, offer.SerializeToString())] if offer else []


def _fill_seating(t: Tournament, table: Table, seating: Seating) -> None:
    seating.version, seating.seat_count = table.version, len(table.seats)
    add_occupant = seating.occupants.add
    for seat, number in enumerate(table.seats, 1):
        if not number:
            continue
        entry = t.entries[number]
        add_occupant(
            entry=number,
            seat=seat,
            name=entry.name,
            bot=entry.bot,
            account_id=entry.account_id or HOUSE,
            crew=entry.crew,
            strategy=entry.strategy,
            returns=entry.returns,
            stack=t.plan.stack if t.matches else entry.chips,
            bounty=entry.bounty,
            sitting_out=entry.sitting_out,
        )


@lru_cache(maxsize=256)
def _order_for(level: Level) -> HandOrder:
    return HandOrder(game=game_to_proto(level.game), stakes=stakes_to_proto(level.stakes), level=level.number)
