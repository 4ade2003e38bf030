"""Players who never connect (rule 7.7). They leave the field as if they had not entered."""

from poque.plan.fields import HOUR_MS
from poque.tournament.machine import ledger, places
from poque.tournament.machine.outbox import Change, Why
from poque.tournament.machine.refusals import not_now, require_not_over
from poque.tournament.machine.state import Entry, Tournament

# A stream that opened longer than this before the start may have been only a look at the seat.
EARLY_MS = HOUR_MS


def last_level(t: Tournament) -> int:
    """The level at whose end they are taken out. Zero if they stay, or if that has been done."""
    entries = t.plan.entries
    is_due = entries.no_shows == "remove" and not t.no_shows_taken and not t.over
    return max(1, entries.late_levels) if is_due else 0


def unsettled(t: Tournament) -> bool:
    """Whether one may yet leave the field, and so change the places and the pool."""
    if not t.no_shows_taken:
        return bool(last_level(t))
    return any(t.entries[number].no_show for table in t.tables.values() for number in table.leavers)


def forget_early_visits(t: Tournament) -> None:
    """At the start. One whose stream is still open shows it by acting."""
    if last_level(t):
        for entry in t.entries.values():
            if entry.connected_ms is not None and entry.connected_ms < t.now_ms - EARLY_MS:
                entry.has_connected = False


def take_out_if_due(t: Tournament) -> None:
    if 0 < (level := last_level(t)) < t.clock.furthest_level:
        take_out_all(t, f"The player had not connected by the end of level {level}.")


def take_out_all(t: Tournament, reason: str) -> None:
    if last_level(t):
        t.no_shows_taken = True
        for entry in t.entries.values():
            if _is_missing(entry):
                _take_out(t, entry, Why(reason))


def remove(t: Tournament, entry: Entry, why: Why) -> None:
    """By the director's hand."""
    require_in_time(t)
    if not entry.in_field or entry.no_show:
        raise not_now("NOT_PLAYING", f"{entry.name} is out of the tournament already.")
    if not _is_missing(entry):
        cause = "has connected" if entry.account_id else "is a house bot"
        raise not_now("NOT_A_NO_SHOW", f"{entry.name} {cause}. Withdraw the player instead.")
    _take_out(t, entry, why)


def require_in_time(t: Tournament) -> None:
    require_not_over(t)
    if t.plan.entries.no_shows != "remove":
        raise not_now("NO_SHOWS_KEPT", 'This tournament keeps its no-shows: `no_shows` is not "remove".')
    if t.no_shows_taken:
        raise not_now("NO_SHOWS_SETTLED", "The time for no-shows has passed, and they have been taken out.")


def leave(t: Tournament, entry: Entry) -> None:
    """Chips that they still have leave play. Those that they lost stay with whoever won them."""
    counts = t.counts
    counts.chips_removed += entry.chips + entry.chips_bought
    entry.chips = entry.chips_bought = 0
    if t.is_seated(entry):
        places.unseat(t, entry)
    places.take_back_place(t, entry)
    entry.in_field = False
    counts.entrants -= 1
    ledger.refund(t, entry, "The player was taken out as a no-show.")
    # One can buy without ever connecting, and the refund undoes that too.
    counts.re_entries -= entry.re_entries
    counts.rebuys -= entry.rebuys
    counts.add_ons -= entry.add_on
    entry.re_entries, entry.rebuys, entry.add_on = 0, 0, False
    t.tell(entry, Change.WITHDRAWN, "The player did not connect.")


def _is_missing(entry: Entry) -> bool:
    return bool(entry.account_id) and entry.in_field and not (entry.has_connected or entry.no_show)


def _take_out(t: Tournament, entry: Entry, why: Why) -> None:
    entry.no_show = entry.withdrawn = True
    t.record("no-show", f"{entry.name} is taken out as a no-show, and the buy-in goes back.", why, entry)
    if entry.tables:
        t.touch_tables_of(entry)
    elif not t.in_hand(entry):
        leave(t, entry)
    elif entry.number not in (leavers := t.tables[entry.table].leavers):
        leavers.append(entry.number)
