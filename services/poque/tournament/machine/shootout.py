"""Shootouts and brackets (rule 7.5).

A winner keeps their seat until the round ends, and a bye sits alone at a table. So whoever is still in has a
table, and is withdrawn, played by a crew and shown by a client as in any other format.
"""

from collections.abc import Sequence
from itertools import islice

from poque.plan.rounds import BRACKET_SEATS, table_sizes
from poque.tournament.machine import clock, no_shows, places, seating
from poque.tournament.machine.outbox import Change, News, Why
from poque.tournament.machine.refusals import not_now
from poque.tournament.machine.state import Entry, Match, Round, Table, Tournament
from poque.words import counted


def seat_field(t: Tournament, field: Sequence[Entry]) -> None:
    groups = _draw(t, field)
    _seat_round(t, groups)
    t.counts.tables_at_start = sum(len(group) > 1 for group in groups)


def run(t: Tournament) -> None:
    """Name the winners of the tables that this step has decided, and begin the next round once all are."""
    if t.open_round and t.stalemate and not t.floor.hands_in_play:
        _decide_by_chips(t)
    _name_winners(t)
    while t.open_round and t.floor.sizes()[-1] <= 1:
        no_shows.take_out_all(t, "The player had not connected by the end of round 1.")
        places.close_round(t)
        if t.counts.seated > 1:
            _next_round(t)
            _name_winners(t)


def table_for_put_back(t: Tournament, entry: Entry) -> Table:
    """Rule 7.7: the table that they left, or any if they had none. It must still be in play, with room."""
    matches = t.rounds[0].matches
    own = [number for number, match in matches.items() if entry.number in match.players]
    free = [t.tables[number] for number in own or matches if 1 < t.tables[number].size < t.plan.seats]
    if not free:
        raise not_now("TOURNAMENT_FULL", f"No table that is still in play has a seat for {entry.name}.")
    return min(free, key=lambda table: table.size)


def seat_put_back(t: Tournament, entry: Entry) -> None:
    table = table_for_put_back(t, entry)
    seating.sit(t, entry, table, t.random.choice(seating.free_seats(table)))
    if entry.number not in (players := t.rounds[0].matches[table.number].players):
        players.append(entry.number)
    t.tell(entry, Change.SEATED)


def _draw(t: Tournament, players: Sequence[Entry]) -> list[list[Entry]]:
    drawn = iter(t.random.shuffled(players))
    return [list(islice(drawn, size)) for size in table_sizes(len(players), t.plan.seats)]


def _seat_round(t: Tournament, groups: Sequence[Sequence[Entry]]) -> None:
    matches = {}
    for group in groups:
        table = seating.open_table(t)
        if len(group) > 1:
            seating.draw_seats(t, table, group)
        elif group:
            seating.sit(t, group[0], table, 0)
        matches[table.number] = Match([number for number in table.seats if number])
    t.rounds.append(Round(t.next_serial(), matches))


def _name_winners(t: Tournament) -> None:
    number, matches = len(t.rounds), t.rounds[-1].matches
    for table in [t.tables[touched] for touched in t.touched if touched in matches]:
        match = matches[table.number]
        if table.size != 1 or match.winner:
            continue
        (winner,) = t.players_at(table)
        match.winner = winner.number
        if len(matches) == 1:
            return
        if len(match.players) > 1:
            text, reason = f"wins table {table.number} in round {number}", "No one else is left there."
        elif number == 1:
            text, reason = "has a bye in round 1", "It fell to them in the draw."
        else:
            text, reason = (
                f"has a walkover in round {number}",
                "No opponent is left in that part of the draw.",
            )
        t.record("advance", f"{winner.name} {text}.", Why(reason), winner)
        t.tell(winner, Change.ADVANCED, reason)


def _next_round(t: Tournament) -> None:
    tables, winners = list(t.tables.values()), t.seated()
    if t.plan.seats == BRACKET_SEATS:
        pairs = zip(tables[::2], tables[1::2], strict=True)
        groups = [t.random.shuffled(t.players_at(upper) + t.players_at(lower)) for upper, lower in pairs]
    else:
        groups = _draw(t, winners)
    for entry in winners:
        seating.stand(t, entry)
        t.counts.chips_removed += entry.chips
        t.counts.chips_issued += t.plan.stack
        entry.chips = t.plan.stack
    for table in tables:
        seating.close_table(t, table)
    _seat_round(t, groups)

    # The last hand of the round before is still being shown, and a break runs its course.
    rest_until_ms = max(table.rest_until_ms for table in tables)
    for table in t.tables.values():
        table.rest_until_ms = rest_until_ms
    t.plan = t.plan.from_the_top()
    clock.begin_level(t, 1, max(t.time, t.clock.break_ends or 0))
    t.idle_hands = 0

    number, playing = len(t.rounds), sum(len(group) > 1 for group in groups)
    text = f"Round {number} begins with {len(winners):,} players at {counted(playing, 'table')}."
    t.record("round", text, Why(f"Every table of round {number - 1} is decided."))
    t.announce(News.ROUND)
    t.announce(News.LEVEL)
    for entry in winners:
        if entry.account_id:
            t.tell(entry, Change.MOVED, f"Round {number} begins, with fresh stacks.")


def _decide_by_chips(t: Tournament) -> None:
    """A stalemate ends only the round. Among equal stacks, the winner is drawn."""
    reason = f"No chip was won in {t.idle_hands:,} hands running, so the table goes to the most chips."
    for table in t.tables.values():
        if table.size > 1:
            *losers, winner = sorted(t.random.shuffled(t.players_at(table)), key=lambda entry: entry.chips)
            for loser in losers:
                winner.chips, loser.chips = winner.chips + loser.chips, 0
                loser.put_out_by = (winner.number,)
            places.lose_in_round(t, losers, reason)
