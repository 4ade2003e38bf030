"""A series' night that opens again has what its cancelled occurrence had (rule 1.5)."""

from contextlib import suppress

from poque.errors import Refusal
from poque.internal.v1.tournament_pb2 import TournamentCommand
from poque.plan import Member, Plan
from poque.tournament.commands import own_changes
from poque.tournament.commands.rosters import Changed, why_left_out
from poque.tournament.machine import director, entries, house_bots, snapshot
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.state import Entry, Tournament
from poque.words import counted


def earlier_in(command: TournamentCommand) -> Tournament | None:
    return snapshot.load(command.occurrence.earlier) if command.occurrence.earlier else None


def plan_of(earlier: Tournament, command: TournamentCommand, plan: Plan, now_ms: int) -> Plan:
    """A series cannot go on without its night, so changes that no longer fit give way to its own plan."""
    usual_ms = plan.schedule.start_ms
    with suppress(Refusal):
        plan = own_changes.kept(earlier, command.occurrence.given, command.create_tournament.settings)
    if (plan.schedule.start_ms or 0) <= now_ms:
        plan = plan.model_copy(update={"schedule": plan.schedule.model_copy(update={"start_ms": usual_ms})})
    return director.with_the_qualified(earlier, plan)


def open_registration(t: Tournament, earlier: Tournament, changed: Changed, why: Why) -> None:
    t.record("create", f"Registration opens again, with the entries and the changes of {earlier.id}.", why)
    t.chat_off, t.silenced, t.qualified = earlier.chat_off, earlier.silenced, earlier.qualified
    t.announcement = earlier.announcement
    carried = Why(f"The player had entered {earlier.id}.")
    # Of two accounts that were merged since, the one in the field counts.
    for old in sorted(earlier.by_account.values(), key=lambda entry: (not entry.in_field, entry.number)):
        member, gone = _as_now(old, changed)
        if member.account_id in t.by_account:
            continue
        if not old.in_field:
            _keep_out(t, member, old)
            continue
        if reason := gone or ("" if entries.room(t) > 0 else "There is no room."):
            t.record("left-out", f"{member.name} had entered {earlier.id}, and is left out.", Why(reason))
            continue
        entry = entries.enter(t, member, carried)
        entry.abilities, entry.always_show = old.abilities, old.always_show
        entry.straddle, entry.age_blind = old.straddle, old.age_blind
    for member in t.plan.entries.roster:
        if member.account_id not in t.by_account and entries.room(t) > 0:
            entries.enter(t, member, Why("The player is on the roster."))
    added = [each.strategy for each in earlier.entries.values() if each.in_field and not each.account_id]
    if bots := house_bots.enter(t, added[: max(0, entries.room(t))]):
        t.record("enter", f"The house enters {counted(len(bots), 'bot')}.", Why(f"As in {earlier.id}."))


def _as_now(entry: Entry, changed: Changed) -> tuple[Member, str]:
    """With why they cannot enter, if they cannot."""
    if (account := changed.get(entry.account_id)) is None:
        return Member(account_id=entry.account_id, name=entry.name, bot=entry.bot), ""
    return Member(account_id=account.id, name=account.name, bot=entry.bot), why_left_out(account)


def _keep_out(t: Tournament, member: Member, old: Entry) -> None:
    """With an entry that is out of the field, no roster enters them."""
    entry = t.by_account[member.account_id] = entries.new_entry(t, member.name)
    entry.account_id, entry.bot = member.account_id, member.bot
    entry.withdrawn, entry.disqualified = not old.disqualified, old.disqualified
    entries.leave_field(t, entry, "The player had left this night.")
