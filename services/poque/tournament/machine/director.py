"""The director's acts, each of which is recorded with its reason (rule 6)."""

from collections.abc import Callable

from poque.plan import Member, Plan
from poque.plan.changes import SettingChange, changed_levels, changed_settings, spell_start
from poque.plan.fields import DAY_MS, spell_ms
from poque.rules import versions
from poque.tournament.machine import (
    abilities,
    clock,
    deals,
    entries,
    house_bots,
    ledger,
    no_shows,
    places,
    shootout,
    starting,
)
from poque.tournament.machine.outbox import Change, News, Why
from poque.tournament.machine.refusals import (
    invalid,
    not_now,
    require_not_league,
    require_not_over,
    require_not_started,
    require_playing,
)
from poque.tournament.machine.state import Entry, Phase, Tournament
from poque.words import counted

HIGHEST_LEVEL = 10_000
MOST_ADDED_MS = 7 * DAY_MS
MOST_ADDED_HANDS = 1_000_000
MOST_ANNOUNCEMENT_CHARS = 1000
_NO_LEVELS = (
    "A league has no levels. Its stakes and its hands are among its settings, and are fixed at the start."
)


def start(t: Tournament, why: Why) -> None:
    require_not_started(t)
    if reason := starting.too_few(t):
        raise not_now("TOO_FEW_ENTRANTS", reason)
    starting.start(t, why)


def pause(t: Tournament, why: Why) -> None:
    require_playing(t)
    if t.paused:
        raise not_now("ALREADY_PAUSED", "The tournament is paused already.")
    t.clock.paused_at_ms, t.reason = t.now_ms, why.reason
    t.record("pause", "Play is paused.", why)
    t.announce(News.PAUSED)


def resume(t: Tournament, why: Why) -> None:
    require_playing(t)
    if t.clock.paused_at_ms is None:
        raise not_now("NOT_PAUSED", "The tournament is not paused. To end a break early, take time off it.")
    t.clock.lost_ms += t.now_ms - t.clock.paused_at_ms
    t.clock.paused_at_ms, t.clock.running_since_ms, t.reason = None, t.now_ms, ""
    t.record("resume", "Play resumes.", why)
    t.announce(News.RESUMED)


def cancel(t: Tournament, why: Why) -> None:
    require_not_over(t)
    places.cancel(t, why)


def add_time(t: Tournament, ms: int, why: Why) -> None:
    """To the break if there is one, or else the level. Taking off more than is left ends it now."""
    require_playing(t)
    require_not_league(t, _NO_LEVELS)
    if not 0 < abs(ms) <= MOST_ADDED_MS:
        raise invalid("BAD_AMOUNT", f"Add or take off some time, and at most {spell_ms(MOST_ADDED_MS)}.")
    if (ends := t.clock.break_ends) is not None:
        what, change = "The break", _time_left(t, ends, ms)
        clock.lengthen_break(t, ends, max(ms, t.time - ends))
    elif (ends := t.clock.level_ends) is not None:
        what, change = f"Level {t.clock.level}", _time_left(t, ends, ms)
        t.clock.level_ends = max(ends + ms, t.time)
    else:
        raise not_now("LEVEL_IN_HANDS", "This level is counted in hands. Add hands instead of time.")
    text = f"{what} is {spell_ms(abs(ms))} {'longer' if ms > 0 else 'shorter'}."
    t.record("add-time", text, why, changes=[change])
    t.announce(News.LEVEL)


def add_hands(t: Tournament, hands: int, why: Why) -> None:
    require_playing(t)
    require_not_league(t, _NO_LEVELS)
    if not 0 < abs(hands) <= MOST_ADDED_HANDS:
        raise invalid("BAD_AMOUNT", f"Add or take off some hands, and at most {MOST_ADDED_HANDS:,}.")
    if t.clock.level_hands is None:
        raise not_now("LEVEL_IN_TIME", "This level is counted in time. Add time instead of hands.")
    before, t.clock.level_hands = t.clock.level_hands, max(1, t.clock.level_hands + hands)
    clock.release_tables(t)
    change = SettingChange("hands", str(before), str(t.clock.level_hands))
    text = f"Level {t.clock.level} is {'longer' if hands > 0 else 'shorter'}."
    t.record("add-time", text, why, changes=[change])
    t.announce(News.LEVEL)


def set_level(t: Tournament, number: int, why: Why) -> None:
    """A break goes on, and play resumes with this level."""
    require_playing(t)
    require_not_league(t, _NO_LEVELS)
    if not 1 <= number <= HIGHEST_LEVEL:
        raise invalid("BAD_LEVEL", f"Levels are numbered from 1 to {HIGHEST_LEVEL:,}, so not {number}.")
    change = SettingChange("level", str(t.clock.level), str(number))
    clock.begin_level(t, number, max(t.time, t.clock.break_ends or 0))
    t.record("set-level", "The level is set.", why, changes=[change])
    t.announce(News.LEVEL)


def edit(t: Tournament, plan: Plan, due_ms: int | None, why: Why) -> None:
    """Entries stay. If the price changes, each gets the old one back and pays the new."""
    require_not_started(t, "Only its later levels, clock and entries can be amended now.")
    plan = with_the_qualified(t, plan)
    field = [entry for entry in t.entries.values() if entry.in_field]
    joining = sum(member.account_id not in t.by_account for member in plan.entries.roster)
    entrants = len(field) + joining + sum(plan.house_bots.counts.values())
    if entrants > plan.entries.most:
        message = f"That makes {entrants:,} entrants, but at most {plan.entries.most:,} may enter."
        raise invalid("BAD_SETTINGS", f"entries.most: {message}")
    abilities.require_of_field(t, plan)
    changes = changed_settings(t.plan, plan) + changed_levels(t.plan, plan, 1)
    if due_ms != t.due_ms and plan.schedule.start_ms == t.plan.schedule.start_ms:
        changes.append(SettingChange("start", spell_start(t.due_ms), spell_start(due_ms)))
    t.plan, t.due_ms, t.level = plan, due_ms, plan.level(1)
    t.record("edit", "The settings are edited.", why, changes=changes)
    for entry in field:
        if ledger.paid_by(entry) != ledger.price_for(t, entry):
            ledger.refund(t, entry, "The price was changed.")
            ledger.charge_entry(t, entry)
    starting.enter_roster(t)
    t.announce(News.EDITED)


def edit_levels(t: Tournament, first: int, with_levels: Callable[[Plan, int], Plan], why: Why) -> None:
    """Zero means the first level that has not begun."""
    require_not_over(t)
    require_not_league(t, _NO_LEVELS)
    earliest = t.clock.level + 1 if t.phase is Phase.PLAYING else 1
    first = first or earliest
    if 1 <= first < earliest:
        raise not_now("LEVEL_BEGUN", f"Level {first} has begun. Edit from level {earliest} on.")
    plan = with_levels(t.plan, first)
    abilities.require_of_field(t, plan)
    changes, t.plan = changed_levels(t.plan, plan, first), plan
    t.level = t.plan.level(t.clock.level)
    t.record("edit", "The levels are edited.", why, changes=changes)
    t.announce(News.EDITED)


def add_player(t: Tournament, member: Member, why: Why) -> Entry:
    """It takes back a disqualification made before the start."""
    if (earlier := t.by_account.get(member.account_id)) and _may_be_reinstated(t, earlier):
        require_not_over(t)
        entries.check_room(t, 1)
        earlier.disqualified = False
        t.record("reinstate", f"The disqualification of {member.name} is taken back.", why, earlier)
    else:
        entries.check_may_enter(t, member)
    return entries.enter(t, member, why)


def _may_be_reinstated(t: Tournament, entry: Entry) -> bool:
    """The first release refused, and its journal must replay as it ran."""
    was_dealt_in = entry.in_field or (entry.no_show and t.phase is Phase.PLAYING)
    return entry.disqualified and not was_dealt_in and t.command_rules > versions.FIRST


def put_back(t: Tournament, entry: Entry, why: Why) -> None:
    """Rule 7.7. One who was to leave after the hand in play has not left, and just stays."""
    no_shows.require_in_time(t)
    if not entry.no_show or entry.disqualified:
        cause = "was disqualified" if entry.disqualified else "has not been taken out as a no-show"
        raise not_now("NOT_A_NO_SHOW", f"{entry.name} {cause}.")
    if t.phase is Phase.PLAYING:
        require_not_league(t, f"The matches of {entry.name} have been stopped, and cannot go on.")
    if not entry.in_field:
        if t.rounds:
            shootout.table_for_put_back(t, entry)
        else:
            entries.check_room(t, 1)
    t.record("put-back", f"{entry.name} is put back.", why, entry)
    if entry.in_field:
        t.tables[entry.table].leavers.remove(entry.number)
        entry.no_show = entry.withdrawn = False
    else:
        entries.enter(t, Member(account_id=entry.account_id, name=entry.name, bot=entry.bot), why)


def invite(t: Tournament, member: Member, why: Why) -> None:
    """Only a director may know who is invited, so the record names no one."""
    require_not_over(t)
    if member.account_id not in t.qualified:
        t.qualified.append(member.account_id)
    if not (settings := t.plan.entries).lists(member.account_id):
        settings = settings.model_copy(update={"invited": (*settings.invited, member)})
        t.plan = t.plan.model_copy(update={"entries": settings})
        t.record("edit", "One more player is invited.", why)


def with_the_qualified(t: Tournament, plan: Plan) -> Plan:
    """A season's invitations are in no file, so new settings keep them."""
    listed = {each.account_id: each for each in (*t.plan.entries.roster, *t.plan.entries.invited)}
    if not (kept := [listed[id] for id in t.qualified if id in listed and not plan.entries.lists(id)]):
        return plan
    settings = plan.entries.model_copy(update={"invited": (*plan.entries.invited, *kept)})
    return plan.model_copy(update={"entries": settings})


def add_house_bots(t: Tournament, strategy: str, count: int, why: Why) -> None:
    require_not_over(t)
    if count < 1:
        raise invalid("BAD_AMOUNT", "Add at least one bot.")
    entries.check_room(t, count)
    bots = house_bots.enter(t, [strategy] * count)
    t.record("enter", f"The house enters {counted(count, f'{strategy} bot')}.", why)
    if t.phase is Phase.PLAYING:
        house_bots.form_crews(t, bots)
        for bot in bots:
            entries.join_play(t, bot)


def withdraw(t: Tournament, entry: Entry, why: Why) -> None:
    require_not_over(t)
    if entry.removed or (t.phase is Phase.PLAYING and not t.is_seated(entry)):
        raise not_now("NOT_PLAYING", f"{entry.name} is out of the tournament already.")
    entry.withdrawn = True
    t.record("withdraw", f"{entry.name} is withdrawn.", why, entry)
    t.tell(entry, Change.WITHDRAWN, why.reason)
    _take_out(t, entry)


def disqualify(t: Tournament, entry: Entry, why: Why) -> None:
    """A player who is out already keeps his place, and loses his prize."""
    require_not_over(t)
    if entry.disqualified:
        raise not_now("NOT_PLAYING", f"{entry.name} is disqualified already.")
    others = (other for other in t.entries.values() if other.in_field and other is not entry)
    no_heir = all(other.disqualified or not t.plays_for_prizes(other) for other in others)
    if t.phase is Phase.PLAYING and t.plays_for_prizes(entry) and no_heir:
        raise not_now("LAST_PLAYER", "No one would be left to win the prizes. Cancel the tournament instead.")
    entry.disqualified = True
    t.record("disqualify", f"{entry.name} is disqualified.", why, entry)
    t.tell(entry, Change.DISQUALIFIED, why.reason)
    _take_out(t, entry)


def announce(t: Tournament, text: str, why: Why) -> None:
    require_not_over(t)
    text = text.strip()
    if not 0 < len(text) <= MOST_ANNOUNCEMENT_CHARS:
        raise invalid("BAD_TEXT", f"An announcement has from 1 to {MOST_ANNOUNCEMENT_CHARS:,} characters.")
    t.announcement = t.now_ms, text
    t.record("announce", text, why)
    t.announce(News.ANNOUNCEMENT)


def _time_left(t: Tournament, ends: int, added_ms: int) -> SettingChange:
    before, after = (spell_ms(max(0, round(ends + ms - t.time, -3))) for ms in (0, added_ms))
    return SettingChange("time left", before, after)


def _take_out(t: Tournament, entry: Entry) -> None:
    deals.lapse(t, f"{entry.name} was taken out.")
    if t.phase is Phase.REGISTERING:
        if entry.in_field:
            act = "disqualified" if entry.disqualified else "withdrew"
            entries.leave_field(t, entry, f"The director {act} the player.")
    elif entry.tables:
        t.touch_tables_of(entry)
    elif t.in_hand(entry):
        if entry.number not in (leavers := t.tables[entry.table].leavers):
            leavers.append(entry.number)
    elif t.is_seated(entry):
        places.remove(t, entry)
