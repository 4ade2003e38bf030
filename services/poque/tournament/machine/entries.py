"""Entering and leaving (rules 1.4, 4.1, 4.3 and re-entry)."""

from poque.errors import Code, Refusal
from poque.plan import Member
from poque.rules import versions
from poque.tournament.machine import abilities, ledger, no_shows, places, prizes, purchases, seating, shootout
from poque.tournament.machine.outbox import Change, News, Why
from poque.tournament.machine.refusals import not_now, require_not_over, require_not_started, require_playing
from poque.tournament.machine.state import Abilities, Entry, Phase, Tournament


def register(t: Tournament, member: Member, declared: Abilities) -> Entry:
    """A player enters himself, before the start or late."""
    check_may_enter(t, member)
    settings = t.plan.entries
    barred_bot = member.bot and not settings.outside_bots
    if (settings.invitation_only or barred_bot) and not settings.lists(member.account_id):
        if barred_bot:
            raise Refusal(Code.PERMISSION_DENIED, "BOTS_NOT_ALLOWED", "Bots may not enter this tournament.")
        raise Refusal(
            Code.PERMISSION_DENIED, "NOT_INVITED", "This tournament is by invitation. Ask its director."
        )
    if t.phase is Phase.PLAYING and not late_registration_open(t):
        raise not_now("ENTRIES_CLOSED", "Registration has closed.")
    abilities.require(t, declared)
    entry = enter(t, member, Why(actor=member.name))
    entry.abilities = declared
    return entry


def check_may_enter(t: Tournament, member: Member) -> None:
    """What holds even for a player whom the director adds."""
    require_not_over(t)
    if earlier := t.by_account.get(member.account_id):
        if earlier.disqualified:
            raise Refusal(Code.PERMISSION_DENIED, "DISQUALIFIED", f"{earlier.name} was disqualified.")
        if earlier.in_field:
            advice = " A player who is out re-enters instead." if earlier.finish else ""
            raise Refusal(Code.ALREADY_EXISTS, "ALREADY_REGISTERED", f"{earlier.name} has entered.{advice}")
    check_room(t, 1)


def check_room(t: Tournament, players: int) -> None:
    if not t.entries_open or t.rounds or t.matches:
        raise not_now("ENTRIES_CLOSED", "Registration has closed.")
    if players > room(t):
        raise not_now("TOURNAMENT_FULL", f"There is no room: at most {t.plan.entries.most:,} may enter.")


def room(t: Tournament) -> int:
    """Before the start, room is kept for the house bots that always play."""
    kept = sum(t.plan.house_bots.counts.values()) if t.phase is Phase.REGISTERING else 0
    return t.plan.entries.most - t.counts.entrants - kept


def enter(t: Tournament, member: Member, why: Why) -> Entry:
    """A player who withdrew has his entry again, so that a stream which he kept open still follows him."""
    if entry := t.by_account.get(member.account_id):
        entry.in_field, entry.withdrawn, entry.no_show, entry.revoked = True, False, False, False
        t.counts.entrants += 1
    else:
        entry = new_entry(t, member.name)
    entry.account_id, entry.name, entry.bot = member.account_id, member.name, member.bot
    t.by_account[member.account_id] = entry
    ledger.charge_entry(t, entry)
    t.record("enter", f"{entry.name} enters.", why, entry)
    t.tell(entry, Change.REGISTERED)
    if t.phase is Phase.PLAYING:
        join_play(t, entry)
    return entry


def new_entry(t: Tournament, name: str) -> Entry:
    t.counts.entrants += 1
    entry = Entry(len(t.entries) + 1, name)
    t.entries[entry.number] = entry
    return entry


def join_play(t: Tournament, entry: Entry) -> None:
    issue_stack(t, entry)
    (shootout.seat_put_back if t.rounds else seating.seat_late_entrant)(t, entry)


def issue_stack(t: Tournament, entry: Entry) -> None:
    entry.chips = t.plan.stack
    entry.time_bank_ms = t.plan.clock.time_bank_ms
    entry.timeouts = 0
    if t.rules_version == versions.FIRST:
        entry.posted_in = 0
    t.counts.chips_issued += entry.chips
    t.all_absent, t.idle_hands = False, 0


def withdraw(t: Tournament, entry: Entry) -> None:
    require_not_started(t, "Only its director can withdraw a player now.")
    entry.withdrawn = True
    t.record("withdraw", f"{entry.name} withdraws.", Why(actor=entry.name), entry)
    t.tell(entry, Change.WITHDRAWN)
    leave_field(t, entry, "The player withdrew.")


def leave_field(t: Tournament, entry: Entry, reason: str) -> None:
    entry.in_field = False
    t.counts.entrants -= 1
    t.counts.house_bots -= not entry.account_id
    ledger.refund(t, entry, reason)


def check_re_entry(t: Tournament, entry: Entry) -> None:
    require_playing(t)
    if entry.removed:
        raise not_now("REMOVED", "A player whom the director took out may not enter again.")
    is_offered = entry.number in t.rebuy_offers
    if not (entry.finish or (is_offered and t.rules_version > versions.FIRST)):
        advice = " Decline the rebuy first." if is_offered else ""
        raise not_now("NOT_OUT", f"Only a player who is out may re-enter.{advice}")
    if entry.re_entries >= (most := t.plan.entries.re_entries):
        message = "You have used all your re-entries." if most else "This tournament has no re-entry."
        raise not_now("NO_RE_ENTRY_LEFT", message)
    if not late_registration_open(t):
        raise not_now("ENTRIES_CLOSED", "Re-entry has closed.")
    if entry.abilities:
        abilities.require(t, entry.abilities)


def re_enter(t: Tournament, entry: Entry) -> None:
    check_re_entry(t, entry)
    if entry.number in t.rebuy_offers:
        purchases.decline_rebuy(t, entry)
    places.take_back_place(t, entry)
    entry.re_entries += 1
    t.counts.re_entries += 1
    ledger.charge_entry(t, entry, "re-entry")
    t.record("re-entry", f"{entry.name} enters again.", Why(actor=entry.name), entry)
    join_play(t, entry)


def late_registration_open(t: Tournament) -> bool:
    return t.entries_open and t.clock.furthest_level <= t.plan.entries.late_levels


def close_if_due(t: Tournament) -> None:
    """They close once the field and the pool are final, or if one player is left and no rebuy is pending."""
    if t.rebuy_offers:
        return
    if t.counts.seated <= 1:
        close(t, "One player is left.")
    elif not (late_registration_open(t) or purchases.rebuy_period_open(t) or t.add_on_offers):
        # A satellite that would end now does this first, and may then have fewer seats and play on.
        if 0 < prizes.contenders_seated(t) <= prizes.seats(t):
            no_shows.take_out_all(t, "The player had not connected when play came down to the seats.")
        if not no_shows.unsettled(t):
            close(t, "The time for them has ended.")


def close(t: Tournament, reason: str) -> None:
    no_shows.take_out_all(t, "The player had not connected when play ended.")
    t.entries_open = False
    t.add_on_offers.clear()
    t.record("close", f"Entries close with a prize pool of {prizes.pool(t):,}.", Why(reason))
    t.announce(News.ENTRIES_CLOSED)
    for entry in t.entries.values():
        if entry.finish:
            places.report_place(t, entry, "Entries have closed, so the place is final.")
