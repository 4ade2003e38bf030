"""The play of a league (rule 9): every pair has a table of its own, for a set number of hands.

An entry sits at all of its tables at once, and has no seat or chips of its own. It keeps playing, as far as
anyone is told, until the last match of all has ended, since only then has anyone a place.
"""

from collections.abc import Sequence
from itertools import combinations

from poque.plan.absence import ABSENT_AFTER_TIMEOUTS
from poque.tournament.machine import league_scores, no_shows, places, seating
from poque.tournament.machine.hand_result import HandResult
from poque.tournament.machine.outbox import Change, Why
from poque.tournament.machine.state import Entry, Hand, LeagueMatch, Side, Table, Tournament
from poque.words import counted


def seat_field(t: Tournament, field: Sequence[Entry]) -> None:
    """Seats are drawn, since with an odd number of hands one player deals once more."""
    thinking_ms, bank_ms = t.league.thinking_ms, t.plan.clock.time_bank_ms
    for first, second in combinations(field, 2):
        table = seating.open_table(t, t.random.shuffled((first.number, second.number)))
        sides = Side(first.number, thinking_ms, bank_ms), Side(second.number, thinking_ms, bank_ms)
        t.matches[table.number] = LeagueMatch(table.number, sides)
        t.touched[table.number] = None
        first.tables.append(table.number)
        second.tables.append(table.number)
    t.counts.seated, t.counts.tables_at_start = len(field), len(t.matches)


def deal_if_ready(t: Tournament, table: Table) -> bool:
    if table.hand:
        return False
    table.hands_dealt += 1
    table.level_hands += 1
    t.floor.hand_began(table)
    players = table.seats[:: 1 if table.hands_dealt % 2 else -1]
    table.hand = Hand(t.clock.level, players, table.rest_until_ms)
    return True


def take_result(t: Tournament, match: LeagueMatch, hand: Hand, result: HandResult) -> None:
    sides = [match.side_of(number) for number in hand.players]
    for player, side in enumerate(sides):
        side.time_bank_ms = max(0, result.time_banks_ms[player] + hand.bank_change_ms)
        if result.thinking_ms:
            side.thinking_ms = max(0, result.thinking_ms[player])
        # The table may have finished the hand before it heard that the player is back.
        if result.returns[player] == t.entries[side.entry].returns:
            _set_timeouts(t, side, result.timeouts[player])
    result.count_faults(sides)
    won, first_deals = result.stacks[0] - t.plan.stack, sides[-1] is match.sides[0]
    sign = -1 if first_deals else 1
    league_scores.add_hand(t, match, sign * won, sign * result.luck, dealing=first_deals)


def close_ended_matches(t: Tournament) -> None:
    """Those that have had all their hands, or that have lost a player and are between hands."""
    for table in [t.tables[number] for number in t.touched if number in t.tables]:
        players = t.players_at(table)
        if not table.hand and (table.hands_dealt == t.league.hands or any(each.removed for each in players)):
            _close(t, table)


def _set_timeouts(t: Tournament, side: Side, timeouts: int) -> None:
    """To come back would not help a player whose thinking time is spent, so they are not called absent."""
    side.timeouts, entry = timeouts, t.entries[side.entry]
    if timeouts >= ABSENT_AFTER_TIMEOUTS and side.thinking_ms and not entry.absent:
        entry.timeouts = timeouts
        t.tell(entry, Change.ABSENT)


def _close(t: Tournament, table: Table) -> None:
    match = t.matches[table.number]
    first, second = players = [t.entries[side.entry] for side in match.sides]
    seating.close_table(t, table)
    if first.removed or second.removed:
        outcome, reason = "stops", "A player was taken out, so it counts for no one."
    else:
        outcome, reason = "ends", "It has had all its hands."
    text = f"The match of {first.name} and {second.name} at table {table.number} {outcome}"
    t.record("match", f"{text} after {counted(table.hands_dealt, 'hand')}.", Why(reason))
    for entry in players:
        entry.tables.remove(table.number)
        if entry.account_id:
            t.tell(entry, Change.MATCH_OVER, reason)
        if entry.removed and not entry.tables:
            (no_shows.leave if entry.no_show else places.remove)(t, entry)
