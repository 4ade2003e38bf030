"""Ordering a table's hands and taking their results, and what players say between them (rules 2.2, 3.4)."""

from collections.abc import Sequence

from poque.rules import versions
from poque.tournament.machine import button, league, no_shows, places, prizes, purchases, seating
from poque.tournament.machine.hand_result import HandResult
from poque.tournament.machine.outbox import Change
from poque.tournament.machine.refusals import invalid, require_not_over, require_seated
from poque.tournament.machine.state import Entry, Finish, Hand, Table, Tournament

# A table deals the last streets of an all-in at once, and clients need this long to show each.
RUN_OUT_MS = 1000


def deal_if_ready(t: Tournament, table: Table) -> bool:
    if t.matches:
        return league.deal_if_ready(t, table)
    share = t.clock.level_hands
    if table.hand or (share is not None and table.level_hands >= share):
        return False
    lineup = button.next_lineup(t, table)
    if len(lineup.players) < 2:
        return False
    if seating.prepare_to_deal(t, table):
        lineup = button.next_lineup(t, table)
    button.move_on(t, table, lineup)
    table.hands_dealt += 1
    table.level_hands += 1
    t.floor.hand_began(table)
    players = [entry.number for entry in lineup.players]
    table.hand = Hand(t.clock.level, players, table.rest_until_ms, lineup.no_small_blind, lineup.dead_button)
    return True


def awaits(t: Tournament, table_number: int, hand_number: int) -> bool:
    """False for a result that has been applied already, or whose hand was abandoned."""
    table = t.tables.get(table_number)
    return table is not None and table.hand is not None and table.hands_dealt == hand_number


def take_result(t: Tournament, result: HandResult) -> None:
    if not awaits(t, result.table, result.number):
        return
    table = t.tables[result.table]
    hand, match = table.hand, t.matches.get(table.number)
    assert hand is not None
    players = [t.entries[number] for number in hand.players]
    result.check([t.plan.stack if match else entry.chips for entry in players])
    table.hand = None
    t.floor.hand_ended(table)
    t.touched[table.number] = None
    if pause_ms := t.plan.clock.between_hands_ms:
        table.rest_until_ms = t.now_ms + pause_ms + RUN_OUT_MS * result.streets_run_out
    _count(t, result)
    result.count_faults(players)
    if no_shows.last_level(t):
        for player in result.acted:
            players[player].has_connected = True
    if match:
        league.take_result(t, match, hand, result)
    else:
        _take_stacks(t, table, players, result, hand.bank_change_ms)


def _take_stacks(
    t: Tournament, table: Table, players: Sequence[Entry], result: HandResult, bank_change_ms: int
) -> None:
    # A satellite may have come down to its seats during this hand, which then puts no one out.
    has_stopped = prizes.seats_are_won(t)
    t.idle_hands = t.idle_hands + 1 if _is_idle(t, players, result) else 0

    broke: list[tuple[Entry, int]] = []
    for entry, chips, bank_ms, timeouts, returns in zip(
        players, result.stacks, result.time_banks_ms, result.timeouts, result.returns, strict=True
    ):
        began_with, entry.chips, entry.time_bank_ms = entry.chips, chips, max(0, bank_ms + bank_change_ms)
        # The table may have finished the hand before it heard that he is back.
        if timeouts != entry.timeouts and returns == entry.returns:
            _set_timeouts(t, entry, timeouts)
        if entry.chips_bought:
            purchases.deliver(t, entry)
        elif not chips:
            broke.append((entry, began_with))
    for player, winners in result.knockouts:
        players[player].put_out_by = tuple(sorted(players[each].number for each in winners if each != player))
    while table.leavers:
        leaver = t.entries[table.leavers.pop(0)]
        (no_shows.leave if leaver.no_show else places.remove)(t, leaver)
    if broke and not has_stopped:
        serial = t.next_serial()
        losers: list[tuple[Entry, Finish]] = [
            (entry, (serial, began)) for entry, began in broke if entry.table
        ]
        places.lose(t, [loser for loser in losers if not purchases.offer_rebuy(t, *loser)])


def sit_out(t: Tournament, entry: Entry) -> None:
    """Their table is told, since the next hand is ordered before the rest that precedes it."""
    require_seated(t, entry)
    entry.sitting_out = True
    t.touch_tables_of(entry)
    t.tell(entry, Change.SITTING_OUT)


def come_back(t: Tournament, entry: Entry) -> None:
    """The hand in play may have made him absent already, so its table is always told."""
    require_not_over(t)
    if t.is_seated(entry):
        entry.returns += 1
        if entry.sitting_out and not entry.absent:
            t.tell(entry, Change.BACK)
        entry.sitting_out = False
        t.touch_tables_of(entry)
        _set_timeouts(t, entry, 0)
        for number in entry.tables:
            t.matches[number].side_of(entry.number).timeouts = 0


def choose(t: Tournament, entry: Entry, *, straddle: bool, age_blind: int, always_show: bool) -> None:
    require_not_over(t)
    if age_blind < 0:
        raise invalid("BAD_CHOICES", "The age's blind cannot be negative. Zero means the level's blind.")
    entry.straddle, entry.age_blind, entry.always_show = straddle, age_blind, always_show
    # A journal of the first release is replayed with the events that it had.
    if t.command_rules > versions.FIRST:
        t.tell(entry, Change.CHOICES)


def _set_timeouts(t: Tournament, entry: Entry, timeouts: int) -> None:
    was_absent, entry.timeouts = entry.absent, timeouts
    if entry.absent and not was_absent:
        entry.absent_since = t.clock.levels_begun
        t.tell(entry, Change.ABSENT)
    elif was_absent and not entry.absent:
        t.all_absent = False
        t.tell(entry, Change.BACK)


def _is_idle(t: Tournament, players: Sequence[Entry], result: HandResult) -> bool:
    stacks = list(result.stacks)
    return max(stacks) <= t.level.stakes.min_bet and stacks == [entry.chips for entry in players]


def _count(t: Tournament, result: HandResult) -> None:
    counts = t.counts
    counts.hands += 1
    counts.actions += result.actions
    if counts.first_deal_ms is None or result.begin_ms < counts.first_deal_ms:
        counts.first_deal_ms = result.begin_ms
    counts.last_hand_ms = max(counts.last_hand_ms or 0, result.end_ms)
    t.note_progress()
