"""Levels, breaks, pauses and outages (rules 3.1 to 3.5)."""

from poque.plan.fields import spell_ms
from poque.tournament.machine import purchases
from poque.tournament.machine.outbox import News, Why
from poque.tournament.machine.state import Phase, Tournament

# A replica that hands over to another stops the clock for a moment, which no one need be told of.
_NOTABLE_OUTAGE_MS = 1000


def start(t: Tournament) -> None:
    t.clock.running_since_ms = t.now_ms
    if t.plan.reseat_ms:
        t.clock.next_redraw = t.time + t.plan.reseat_ms
    begin_level(t, 1, t.time)


def run(t: Tournament) -> None:
    """Bring the clock up to now. Levels follow on from when they were due, so a late step loses no time."""
    clock, time = t.clock, t.time
    while True:
        if clock.break_ends is not None and clock.break_ends <= time:
            clock.break_ends = None
            t.announce(News.RESUMED)
        elif clock.level_ends is not None and clock.level_ends <= time:
            _end_level(t, clock.level_ends)
        else:
            break
    if clock.next_redraw is not None and clock.next_redraw <= time and (every_ms := t.plan.reseat_ms):
        clock.next_redraw = time + every_ms - (time - clock.next_redraw) % every_ms
        clock.redraws += 1


def end_level_if_played(t: Tournament) -> bool:
    """End a level in hands once every table has played its share or cannot deal."""
    share = t.clock.level_hands
    if share is None or t.floor.hands_in_play or t.paused:
        return False
    behind = [table for table in t.tables.values() if table.level_hands < share]
    if len(behind) == len(t.tables):
        return False
    if any(sum(entry.chips > 0 for entry in t.players_at(table)) > 1 for table in behind):
        return False
    _end_level(t, t.time)
    return True


def begin_level(t: Tournament, number: int, begins: int) -> None:
    clock = t.clock
    t.level = t.plan.level(number)
    clock.level = number
    clock.furthest_level = max(clock.furthest_level, number)
    clock.levels_begun += 1
    clock.level_ends = None if t.level.ms is None else begins + t.level.ms
    clock.level_hands = t.level.hands
    for table in t.tables.values():
        table.level_hands = 0
    release_tables(t)


def release_tables(t: Tournament) -> None:
    """Have every waiting table look again at whether it may deal."""
    t.held = True


def lengthen_break(t: Tournament, ends: int, by_ms: int) -> None:
    """Whatever runs on the time of play moves with the end of a break."""
    clock = t.clock
    clock.break_ends = ends + by_ms
    if clock.level_ends is not None:
        clock.level_ends += by_ms
    if clock.next_redraw is not None:
        clock.next_redraw += by_ms


def level_time_left_ms(t: Tournament) -> int | None:
    clock = t.clock
    if clock.level_ends is None:
        return None
    return max(0, clock.level_ends - max(t.time, clock.break_ends or 0))


def to_wall_ms(t: Tournament, time: int) -> int:
    """When the tournament's own time will come to this, if it runs from now."""
    return t.now_ms + time - t.time


def skip_outage(t: Tournament, last_alive_ms: int) -> None:
    """Give back the time in which no one could play. A time in the future is from before a step back."""
    if last_alive_ms > t.now_ms:
        _follow_step_back(t, last_alive_ms - t.now_ms)
        return
    lost_ms = t.now_ms - max(last_alive_ms, t.clock.running_since_ms)
    if t.phase is not Phase.PLAYING or t.paused or lost_ms <= 0:
        return
    t.clock.lost_ms += lost_ms
    t.clock.running_since_ms = t.now_ms
    if lost_ms >= _NOTABLE_OUTAGE_MS:
        # A rebuy's turn, like any other, starts again in full.
        purchases.restart_rebuy_offers(t)
        t.record("outage", f"The clock is given back {spell_ms(lost_ms)}.", Why("Play was interrupted."))
        t.announce(News.LEVEL)


def _follow_step_back(t: Tournament, by_ms: int) -> None:
    """The wall clock has been set back. The tournament's own time stays where it was."""
    if t.phase is not Phase.PLAYING:
        return
    t.clock.lost_ms -= by_ms
    t.clock.running_since_ms = t.now_ms
    if t.clock.paused_at_ms is not None:
        t.clock.paused_at_ms -= by_ms
    for table in t.tables.values():
        table.rest_until_ms = min(table.rest_until_ms, t.now_ms)
        if table.hand:
            table.hand.not_before_ms = min(table.hand.not_before_ms, t.now_ms)
    if t.progress_due_ms is not None:
        t.progress_due_ms = t.now_ms
    t.announce(News.LEVEL)


def _end_level(t: Tournament, ended: int) -> None:
    clock, break_ms = t.clock, t.level.break_ms
    t.all_absent = all(
        entry.absent and entry.absent_since < clock.levels_begun
        for table in t.tables.values()
        for entry in t.players_at(table)
    )
    begin_level(t, clock.level + 1, ended)
    if break_ms:
        lengthen_break(t, ended, break_ms)
        t.announce(News.BREAK)
    else:
        t.announce(News.LEVEL)
