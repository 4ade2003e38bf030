"""A merge that meets an entry of the account that stays, which the gateway's check can miss by a moment."""

from poque.plan import Member, make_plan
from poque.tournament.machine import entries, flow, members, starting
from poque.tournament.machine.outbox import Why

OLD, HEIR = Member(account_id="old", name="Old"), Member(account_id="heir", name="Heir")
MERGED = {"old": members.Current("heir", "Heir")}


def with_both():
    t = starting.create(
        "t", make_plan({"name": "T", "game": "bluff", "entries": {"roster": [OLD, HEIR]}}), "s", 0
    )
    flow.step(t, 0, starting.open_registration, Why())
    return t


def field(t):
    return [(entry.number, entry.account_id, entry.name) for entry in t.entries.values() if entry.in_field]


def test_one_member_is_left_with_one_entry_and_one_buy_in():
    t = with_both()
    for _ in range(2):
        flow.step(t, 1, members.follow, MERGED)
        assert (field(t), t.pool, t.plan.entries.roster) == ([(2, "heir", "Heir")], 10, (HEIR,))


def test_an_entry_passes_to_an_account_that_had_withdrawn():
    t = with_both()
    flow.step(t, 1, entries.withdraw, t.entries[2])
    for _ in range(2):
        flow.step(t, 2, members.follow, MERGED)
        assert (field(t), t.pool, t.by_account["heir"].number) == ([(1, "heir", "Heir")], 10, 1)
