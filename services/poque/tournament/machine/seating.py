"""Who sits where, and who deals first (rule 2.1)."""

from collections.abc import Sequence

from poque.rules import lots
from poque.rules.cards import Card
from poque.tournament.machine import button
from poque.tournament.machine.outbox import Change, Why
from poque.tournament.machine.state import Entry, Table, Tournament


def seat_field(t: Tournament, field: Sequence[Entry]) -> None:
    """At random over the fewest tables that hold them, within one player of each other."""
    tables = -(-len(field) // t.plan.seats)
    drawn = t.random.shuffled(field)
    for first in range(tables):
        draw_seats(t, open_table(t), drawn[first::tables])
    t.counts.tables_at_start = tables


def draw_seats(t: Tournament, table: Table, players: Sequence[Entry]) -> None:
    """Seat players who are standing at an empty table."""
    table.newcomers.clear()
    table.posts = None
    if t.plan.seating == "random" or not players:
        table.deal_from = None
        seats = t.random.shuffled(range(len(table.seats)))
    else:
        # The first seat takes the deal.
        table.deal_from = 0
        seats = list(range(len(table.seats)))
        draw = lots.first_jack if t.plan.seating == "first-jack" else lots.high_card
        players = [players[index] for index in draw(t.level.game, len(players), _pack(t)).players]
    for entry, index in zip(players, seats, strict=False):
        sit(t, entry, table, index)


def redraw(t: Tournament, table: Table, players: Sequence[Entry], reason: str) -> None:
    """Draw the seats of one table afresh for these players, wherever they sat."""
    seats_before = [(entry.table, entry.seat) for entry in players]
    for entry in players:
        stand(t, entry)
    draw_seats(t, table, t.random.shuffled(players))
    table.redraws_seen = t.clock.redraws
    for entry, before in zip(players, seats_before, strict=True):
        report_move(t, entry, before, reason)


def seat_late_entrant(t: Tournament, entry: Entry) -> None:
    """Rule 4.1. With no seat free a table opens, and balancing fills it."""
    if t.counts.seated == len(t.tables) * t.plan.seats:
        open_table(t).level_hands = highest_count(t)
    table = sit_at_random(t, entry)
    if t.plan.seating != "random":
        table.newcomers.append(entry.number)
    t.tell(entry, Change.SEATED)


def sit_at_random(t: Tournament, entry: Entry) -> Table:
    """At one of the smallest tables, so that no one has to move because of him."""
    table = t.tables[t.random.choice(t.floor.smallest())]
    sit(t, entry, table, t.random.choice(free_seats(table)))
    return table


def prepare_to_deal(t: Tournament, table: Table) -> bool:
    """Make the draws within a table, which wait until it is about to deal. True if there was any."""
    draws_before = t.random.draws
    if table.redraws_seen < t.clock.redraws:
        redraw(t, table, t.players_at(table), "The seats are redrawn at intervals.")
    while table.newcomers:
        _seat_left_of_first_jack(t, table, t.entries[table.newcomers.pop(0)])
    if table.deal_from is None:
        players = [entry for entry in t.players_at(table) if entry.chips]
        table.deal_from = players[lots.first_dealer(t.level.game, len(players), _pack(t)).winner].seat - 1
    return t.random.draws > draws_before


def open_table(t: Tournament, pair: Sequence[int] = ()) -> Table:
    """It is empty, unless it is for a pair of a league's entries."""
    t.counts.table += 1
    table = Table(t.counts.table, [*pair] or [0] * t.plan.seats, len(pair), redraws_seen=t.clock.redraws)
    t.tables[table.number] = table
    t.floor.put(table)
    return table


def close_table(t: Tournament, table: Table) -> None:
    """It stays in `closing` until the table service confirms, so that a crash leaves no table behind."""
    t.floor.take(table)
    del t.tables[table.number]
    t.closing[table.number] = table.version + 1
    t.out.closed.append(table.number)


def highest_count(t: Tournament) -> int:
    """The count of hands in this level that a new or redrawn table takes (rule 3.1)."""
    return max((table.level_hands for table in t.tables.values()), default=0)


def free_seats(table: Table) -> list[int]:
    return [index for index, number in enumerate(table.seats) if not number]


def sit(t: Tournament, entry: Entry, table: Table, index: int) -> None:
    table.seats[index] = entry.number
    entry.table, entry.seat = table.number, index + 1
    _resize(t, table, +1)


def stand(t: Tournament, entry: Entry) -> None:
    table = t.tables[entry.table]
    table.seats[entry.seat - 1] = 0
    entry.table = entry.seat = 0
    if entry.number in table.newcomers:
        table.newcomers.remove(entry.number)
    _resize(t, table, -1)


def report_move(t: Tournament, entry: Entry, before: tuple[int, int], reason: str) -> None:
    if before != (entry.table, entry.seat):
        seats = f"from table {before[0]}, seat {before[1]} to table {entry.table}, seat {entry.seat}"
        t.record("move", f"{entry.name} moves {seats}.", Why(reason), entry)
        t.tell(entry, Change.MOVED, reason)


def _resize(t: Tournament, table: Table, by: int) -> None:
    t.floor.take(table)
    table.size += by
    t.floor.put(table)
    t.counts.seated += by
    t.touched[table.number] = None


def _seat_left_of_first_jack(t: Tournament, table: Table, newcomer: Entry) -> None:
    """If that seat is taken, the players from there to the next free one shift along."""
    others = [
        entry for entry in t.players_at(table) if entry.number not in (newcomer.number, *table.newcomers)
    ]
    if not others:
        return
    holder = others[lots.first_jack(t.level.game, len(others), _pack(t)).winner]
    due_to_deal = button.due_to_deal(t, table, newcomer)
    reason = f"A newcomer sits to the left of the first jack, which fell to {holder.name}."
    index = holder.seat % len(table.seats)
    mover, before = newcomer, (newcomer.table, newcomer.seat)
    stand(t, newcomer)
    shifted = []
    while True:
        displaced = t.entries.get(table.seats[index])
        if displaced:
            stand(t, displaced)
        sit(t, mover, table, index)
        report_move(t, mover, before, reason)
        if not displaced:
            break
        shifted.append(index + 1)
        mover, before = displaced, (table.number, index + 1)
        index = (index + 1) % len(table.seats)
    button.shift_along(table, shifted)
    if due_to_deal and table.deal_from is not None:
        table.deal_from = due_to_deal.seat - 1


def _pack(t: Tournament) -> list[Card]:
    return t.random.shuffled(sorted(t.level.game.cards))
