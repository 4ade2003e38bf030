"""A merge that meets a silence, or an entry of the account that stays, which the gateway can just miss."""

import pytest

from poque.errors import Refusal
from poque.internal.v1.chat_pb2 import AskToSpeakRequest
from poque.plan import Member, make_plan
from poque.tournament.commands.chat import ask_to_speak
from poque.tournament.machine import chat, entries, flow, members, starting
from poque.tournament.machine.outbox import Why
from poque.v1.account_pb2 import Account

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


@pytest.mark.parametrize("by_the_file", [True, False])
def test_a_silence_outlasts_a_merge_until_it_is_lifted(by_the_file):
    plan = make_plan({"name": "T", "game": "bluff", "chat": {"silenced": ["old"] * by_the_file}})
    t, heir = starting.create("t", plan, "s", 0), Account(id="heir", merged_accounts=["old"])
    if not by_the_file:
        chat.silence(t, "old", Why(), silenced=True)
    with pytest.raises(Refusal, match="silenced"):
        ask_to_speak(t, AskToSpeakRequest(), heir)
    chat.silence(t, "heir", Why(), silenced=False)
    assert ask_to_speak(t, AskToSpeakRequest(), heir).channel
