"""Moving players and breaking tables (rules 2.3 to 2.5). Only a table between hands gives up a player."""

from poque.tournament.machine import button, seating
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.state import Table, Tournament


def arrange(t: Tournament) -> None:
    """Make every move that is due and can be made now. The others are made as their tables' hands end."""
    while len(t.tables) > 1:
        if final_table_due(t):
            if not t.floor.hands_in_play:
                _draw_final_table(t)
            return
        if t.counts.seated <= (len(t.tables) - 1) * t.plan.seats:
            if not (idle := t.floor.smallest_idle()):
                return
            _break_table(t, t.tables[idle[-1]])
        else:
            sizes = t.floor.sizes()
            if sizes[-1] - sizes[0] < 2 or not (idle := t.floor.idle(sizes[-1])):
                return
            _move_one(t, t.tables[idle[-1]], t.tables[t.floor.smallest()[0]])


def final_table_due(t: Tournament) -> bool:
    return len(t.tables) > 1 and t.counts.seated <= t.plan.seats and not t.rounds


def _move_one(t: Tournament, fullest: Table, smallest: Table) -> None:
    # Players who are deciding on a rebuy post nothing, and move only if the table has no one else.
    lineup = button.next_lineup(t, fullest)
    entry = button.poster(t, lineup if lineup.players else button.Lineup(t.players_at(fullest)))
    reason = (
        f"Table {fullest.number} had {fullest.size} players and table {smallest.number} had {smallest.size}."
    )
    before = entry.table, entry.seat
    index = min(
        seating.free_seats(smallest), key=lambda index: button.hands_until_posting(t, smallest, index + 1)
    )
    seating.stand(t, entry)
    seating.sit(t, entry, smallest, index)
    smallest.rest_until_ms = max(smallest.rest_until_ms, fullest.rest_until_ms)
    seating.report_move(t, entry, before, reason)


def _break_table(t: Tournament, table: Table) -> None:
    players = t.random.shuffled(t.players_at(table))
    seats_before = [(entry.table, entry.seat) for entry in players]
    for entry in players:
        seating.stand(t, entry)
    seating.close_table(t, table)
    t.record("table", f"Table {table.number} is broken.", Why("The other tables can seat its players."))
    for entry, before in zip(players, seats_before, strict=True):
        new_table = seating.sit_at_random(t, entry)
        new_table.rest_until_ms = max(new_table.rest_until_ms, table.rest_until_ms)
        seating.report_move(t, entry, before, f"Table {table.number} was broken.")


def _draw_final_table(t: Tournament) -> None:
    final, *others = t.tables.values()
    final.level_hands = seating.highest_count(t)
    final.rest_until_ms = max(table.rest_until_ms for table in t.tables.values())
    t.record("table", f"Table {final.number} is the final table.", Why("One table can seat everyone."))
    seating.redraw(t, final, t.seated(), "The final table is redrawn.")
    for table in others:
        seating.close_table(t, table)
