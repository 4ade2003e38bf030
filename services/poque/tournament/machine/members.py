"""A tournament that is not over follows its members through a new name, a merge or retirement (rule 8.2)."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from poque.plan import Member
from poque.tournament.machine import entries
from poque.tournament.machine.outbox import Change, News, Why
from poque.tournament.machine.state import Entry, Phase, Tournament


class Current(NamedTuple):
    """The account that has an id's record now."""

    account_id: str
    name: str
    retired: bool = False
    erased: bool = False
    revoked: bool = False


Changes = Mapping[str, Current]


def relisted(members: Iterable[Member], changes: Changes) -> tuple[Member, ...]:
    """A roster or a list of the invited, with each member once, and none who was erased."""
    listed: dict[str, Member] = {}
    for member in members:
        if (now := changes.get(member.account_id)) is None:
            listed.setdefault(member.account_id, member)
        elif not now.erased:
            listed.setdefault(
                now.account_id, Member(account_id=now.account_id, name=now.name, bot=member.bot)
            )
    return tuple(listed.values())


def concerns(t: Tournament, changes: Changes) -> bool:
    lists = t.plan.entries
    return not t.over and any(each in t.by_account or lists.lists(each) for each in changes)


def follow(t: Tournament, changes: Changes) -> None:
    old = t.plan.entries
    lists = {"invited": relisted(old.invited, changes), "roster": relisted(old.roster, changes)}
    if (new := old.model_copy(update=lists)) != old:
        t.plan = t.plan.model_copy(update={"entries": new})
    t.qualified = list(dict.fromkeys(changes[id].account_id if id in changes else id for id in t.qualified))
    for account_id, now in sorted(changes.items()):
        if entry := t.by_account.get(account_id):
            if now.account_id != account_id:
                _hand_over(t, entry, now.account_id)
            # A line for this would put an erased name in the record again.
            if entry.account_id == now.account_id and entry.name != now.name and not now.erased:
                _rename(t, entry, now.name)
            entry.revoked = now.revoked
            if now.retired:
                _withdraw(t, entry, "The member has retired.")


def _hand_over(t: Tournament, entry: Entry, heir_id: str) -> None:
    own = t.by_account.get(heir_id)
    if own and (own.in_field or own.disqualified):
        # If both are in the field, one entered just as they were merged.
        _withdraw(t, entry, "The account was merged into another that has entered.")
    elif entry.in_field or not own:
        del t.by_account[entry.account_id]
        if own:
            # No two entries may have one account.
            own.account_id = entry.account_id
            t.by_account[own.account_id] = own
        entry.account_id = heir_id
        t.by_account[heir_id] = entry
        t.record(
            "merge", f"Entry {entry.number} passes to the account that it was merged into.", Why(), entry
        )
        _show(t, entry)


def _rename(t: Tournament, entry: Entry, name: str) -> None:
    t.record("rename", f"{entry.name} is now named {name}.", Why(), entry)
    entry.name = name
    _show(t, entry)


def _show(t: Tournament, entry: Entry) -> None:
    t.announce(News.PROGRESS)
    t.touch_tables_of(entry)


def _withdraw(t: Tournament, entry: Entry, reason: str) -> None:
    if t.phase is Phase.REGISTERING and entry.in_field:
        entry.withdrawn = True
        t.record("withdraw", f"{entry.name} is withdrawn.", Why(reason), entry)
        t.tell(entry, Change.WITHDRAWN, reason)
        entries.leave_field(t, entry, reason)
