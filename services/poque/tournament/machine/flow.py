"""What follows from any act, in order. Its cost does not grow with the field, except as a level ends."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from poque.tournament.machine import (
    balancing,
    challenges,
    clock,
    deals,
    entries,
    hands,
    league,
    ledger,
    no_shows,
    places,
    prizes,
    purchases,
    satellites,
    shootout,
    starting,
)
from poque.tournament.machine.outbox import News, Outbox
from poque.tournament.machine.state import Phase, Tournament

P = ParamSpec("P")
R = TypeVar("R")


def step(
    t: Tournament,
    now_ms: int,
    act: Callable[Concatenate[Tournament, P], R],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> R:
    """Apply an act and all that follows from it. `t.out` then holds what the world must do."""
    t.now_ms, t.out = now_ms, Outbox()
    result = act(t, *args, **kwargs)
    if t.phase is Phase.REGISTERING:
        starting.start_if_full(t)
    if t.phase is Phase.PLAYING:
        (_settle_league if t.matches else _settle)(t)
        satellites.award(t)
    _direct_tables(t)
    if t.progress_due_ms is not None and t.progress_due_ms <= now_ms:
        t.progress_due_ms = None
        t.announce(News.PROGRESS)
    return result


def wait(t: Tournament) -> None:
    """The act for when `deadline_ms` has come.

    No other act runs the clocks, so one that comes before an outage's time is given back ends nothing.
    """
    if t.phase is Phase.REGISTERING:
        starting.start_if_due(t)
    elif t.phase is Phase.PLAYING:
        clock.run(t)
        purchases.lapse_offers(t)
        deals.lapse_if_late(t)
    else:
        ledger.settle_house(t)


def confirm_closed(t: Tournament, table: int) -> None:
    t.closing.pop(table, None)


def deadline_ms(t: Tournament) -> int | None:
    """When the next step is due if nothing else happens, by the wall clock."""
    deadlines = [t.progress_due_ms]
    if t.phase is Phase.REGISTERING:
        deadlines.append(t.due_ms)
    elif t.phase is Phase.PLAYING and not t.paused:
        times = [t.clock.break_ends, t.clock.level_ends, t.clock.next_redraw]
        if t.rebuy_offers:
            times.append(next(iter(t.rebuy_offers.values())).lapses)
        if t.add_on_offers and t.clock.break_ends is None:
            times.append(t.add_on_lapses)
        if deal := deals.on_offer(t):
            times.append(deal.lapses)
        deadlines += [time + t.clock.lost_ms for time in times if time is not None]
    return min([deadline for deadline in deadlines if deadline is not None], default=None)


def _settle(t: Tournament) -> None:
    if t.round_losers and not t.floor.hands_in_play:
        places.end_round(t)
    _run_field(t)
    if t.counts.seated > 1 and clock.end_level_if_played(t):
        _run_field(t)
    if deal := deals.on_offer(t):
        deals.run(t, deal)
    if not t.floor.hands_in_play and not t.over:
        _finish_if_decided(t)
    places.watch_bubble(t)


def _settle_league(t: Tournament) -> None:
    league.close_ended_matches(t)
    _run_entries(t)
    if not t.tables:
        _finish_now(t, "Every match is over, and places go by the adjusted score.")
    elif t.challenge:
        challenges.cancel_if_abandoned(t)


def _run_field(t: Tournament) -> None:
    _run_entries(t)
    if t.rounds:
        shootout.run(t)
        _run_entries(t)  # the end of the first round settles the no-shows
    elif not prizes.seats_are_won(t):
        balancing.arrange(t)


def _run_entries(t: Tournament) -> None:
    if t.entries_open:
        no_shows.take_out_if_due(t)
        purchases.offer_add_on_if_due(t)
        entries.close_if_due(t)


def _finish_if_decided(t: Tournament) -> None:
    if prizes.seats_are_won(t):
        places.finish(t, "No more players are left than there are seats.")
    elif t.counts.seated <= 1 and not t.entries_open:
        places.finish(t, "One player is left.")
    elif t.all_absent and not t.rebuy_offers:
        _finish_now(t, "Every player left was absent for a whole level, so places go by chips.")
    elif t.stalemate and not t.rebuy_offers:
        _finish_now(t, f"No chip was won in {t.idle_hands:,} hands running, so places go by chips.")


def _finish_now(t: Tournament, reason: str) -> None:
    deals.lapse(t, reason)
    if t.entries_open:
        entries.close(t, reason)
    places.finish(t, reason)


def _tables_held(t: Tournament) -> bool:
    """Rule 2.5: the only reasons for which every table waits."""
    if t.matches:
        return t.paused
    return (
        t.paused
        or t.clock.break_ends is not None
        or (t.hand_for_hand and t.floor.hands_in_play > 0)
        or t.all_absent
        or t.stalemate
        or prizes.seats_are_won(t)
        or balancing.final_table_due(t)
        or deals.on_offer(t) is not None
    )


def _direct_tables(t: Tournament) -> None:
    """Deal wherever a table can, and tell the other tables that have changed who sits there now."""
    held, released = _tables_held(t), t.held
    t.held = held
    if not held:
        for number in list(t.tables if released else t.touched):
            if (table := t.tables.get(number)) and hands.deal_if_ready(t, table):
                table.version += 1
                t.touched.pop(number, None)
                t.out.hands.append(number)
        # A round of hand for hand holds every table that it did not deal to.
        t.held = t.hand_for_hand
    for number in t.touched:
        if table := t.tables.get(number):
            table.version += 1
            t.out.seatings.append(number)
    t.touched.clear()
