"""A roster may be older than its members' accounts. Those who have gone are left out."""

from collections.abc import Iterable, Mapping

from poque.internal.v1.membership_pb2 import ChangedMembers
from poque.plan import Member, Plan
from poque.tournament.commands.members import changes_in
from poque.tournament.machine.members import relisted
from poque.tournament.machine.outbox import Why
from poque.tournament.machine.state import Tournament
from poque.v1 import settings_pb2
from poque.v1.account_pb2 import Account

# By the id under which each is listed. For a merged member, it is the account that has their record.
Changed = Mapping[str, Account]


def why_left_out(account: Account) -> str:
    """Empty for a member whom a roster enters."""
    if account.erased:
        return "Their account was erased."
    if account.retired:
        return "They have retired."
    return "Their token is revoked." if account.revoked else ""


def as_it_is_now(plan: Plan, changed: Changed) -> Plan:
    if not changed:
        return plan
    changes = changes_in(ChangedMembers(accounts=changed))
    gone = {account.id for account in changed.values() if why_left_out(account)}
    roster = relisted(plan.entries.roster, changes)
    # One who comes back can still register.
    still_welcome = [each for each in roster if each.account_id in gone and plan.entries.invitation_only]
    lists = {
        "invited": relisted((*plan.entries.invited, *still_welcome), changes),
        "roster": tuple(each for each in roster if each.account_id not in gone),
    }
    return plan.model_copy(update={"entries": plan.entries.model_copy(update=lists)})


def record_changes(t: Tournament, roster: Iterable[Member | settings_pb2.Member], changed: Changed) -> None:
    for member in roster:
        if member.account_id not in changed:
            continue
        account = changed[member.account_id]
        if reason := why_left_out(account):
            who = "A member" if account.erased else account.name
            t.record("left-out", f"{who} is on the roster, and is left out.", Why(reason))
        elif account.id != member.account_id:
            text = f"The roster lists an account that was merged, so its entry is {account.name}'s."
            t.record("roster", text, Why("That account has the record."), t.by_account.get(account.id))
