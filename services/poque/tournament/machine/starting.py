"""From creation to the first deal (rules 1.1 and 1.3)."""

from operator import attrgetter

from poque.plan import Plan
from poque.plan.fields import spell_ms
from poque.tournament.machine import clock, entries, house_bots, league, no_shows, places, seating, shootout
from poque.tournament.machine.floor import Floor
from poque.tournament.machine.outbox import Change, News, Why
from poque.tournament.machine.seeded_random import SeededRandom
from poque.tournament.machine.state import Entry, Phase, Tournament
from poque.words import counted


def create(
    id: str, plan: Plan, seed: str, now_ms: int, *, series_id: str = "", due_ms: int | None = None
) -> Tournament:
    """A tournament with no entries. Its first step is `open_registration`."""
    due_ms = plan.schedule.start_ms if due_ms is None else due_ms
    return Tournament(id, plan, SeededRandom(seed), now_ms, series_id, due_ms)


def open_registration(t: Tournament, why: Why) -> None:
    t.record("create", "Registration opens.", why)
    enter_roster(t)


def enter_roster(t: Tournament) -> None:
    """A player who has withdrawn is not entered again."""
    for member in t.plan.entries.roster:
        if member.account_id not in t.by_account:
            entries.enter(t, member, Why("The player is on the roster."))


def start_if_due(t: Tournament) -> None:
    if t.due_ms is None or t.due_ms > t.now_ms:
        return
    grace_ms = t.plan.schedule.grace_ms
    if t.now_ms > t.due_ms + grace_ms:
        places.cancel(
            t, Why(f"The platform was down at the start, and for more than {spell_ms(grace_ms)} after.")
        )
    elif reason := too_few(t):
        places.cancel(t, Why(reason))
    else:
        start(t, Why("Its time has come."))


def start_if_full(t: Tournament) -> None:
    if t.plan.schedule.when_full and entries.room(t) <= 0:
        _leave_out_revoked(t)
        if entries.room(t) <= 0:
            start(t, Why("It is full."))


def too_few(t: Tournament) -> str:
    """Why the field is too small to start, or nothing."""
    entrants = t.counts.entrants - len(_revoked(t))
    field = entrants + len(t.plan.house_bots.strategies(entrants))
    least = t.plan.entries.least
    return f"The tournament needs {least:,} entrants, and has {field:,}." if field < least else ""


def start(t: Tournament, why: Why) -> None:
    _leave_out_revoked(t)
    t.rules_version = t.command_rules
    house_bots.enter(t, t.plan.house_bots.strategies(t.counts.entrants))
    t.phase, t.started_ms = Phase.PLAYING, t.now_ms
    t.floor = Floor(t.plan.seats, ())  # an edit may have changed the seats
    clock.start(t)
    no_shows.forget_early_visits(t)
    field = [entry for entry in t.entries.values() if entry.in_field]
    bots = [entry for entry in field if entry.strategy]
    if t.plan.league:
        house_bots.form_crews(t, bots, seats_each=len(field) - 1)
        league.seat_field(t, field)
    else:
        for entry in field:
            entries.issue_stack(t, entry)
        (shootout if t.plan.format == "shootout" else seating).seat_field(t, field)
        # Each table that a crew sits at is told when the crew joins, and asked for its turn.
        house_bots.form_crews(t, sorted(bots, key=attrgetter("table")))
    tables = counted(t.counts.tables_at_start, "table")
    t.record("start", f"Play starts with {len(field):,} entrants at {tables}.", why)
    t.announce(News.STARTED)
    for entry in field:
        if entry.account_id:
            t.tell(entry, Change.SEATED)


def _revoked(t: Tournament) -> list[Entry]:
    """Of the roster. They stay in until the start, since a new token often follows."""
    listed = (t.by_account.get(member.account_id) for member in t.plan.entries.roster)
    return [entry for entry in listed if entry and entry.in_field and entry.revoked]


def _leave_out_revoked(t: Tournament) -> None:
    for entry in _revoked(t):
        entry.withdrawn, why = True, Why("Their token is revoked.")
        t.record("left-out", f"{entry.name} is on the roster, and is left out.", why, entry)
        t.tell(entry, Change.WITHDRAWN, why.reason)
        entries.leave_field(t, entry, why.reason)
