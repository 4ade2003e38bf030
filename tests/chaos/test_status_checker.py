"""Proof that the checks of status can fail."""

import pytest

from tests.chaos.faults import Faults
from tests.chaos.status_checker import Spell, findings
from tests.chaos.status_watch import Poll

LOST = ("REPLICA_LOST", "The table process at table-2 (table-0a1b2c3d) is dead, hung or cut off from Redis.")
TWIN_LOST = ("REPLICA_LOST", "The table process (table-4e5f6a7b) is dead, hung or cut off from Redis.")
OFTEN = ("DIES_OFTEN", "The table process at table-2 has died at least 5 times in an hour.")
HANG = Spell("a hang", 100, 109, Faults(None, None).freeze("table-2", 9).signs)
CALM = Spell("a calm", 100, 109)


def said(usually, at_107):
    return [Poll(at, at + 0.1, at_107 if at == 107 else usually, 10) for at in range(100, 112)]


def test_a_fault_need_be_named_only_from_its_fifth_second_to_its_end():
    polls = [poll if 105 <= poll.began < 109 else poll._replace(problems=[]) for poll in said([LOST], [LOST])]
    assert list(findings(HANG, polls, {})) == []


@pytest.mark.parametrize("planted", [[], [TWIN_LOST], [OFTEN], [("REDIS_DOWN", "Redis does not answer.")]])
def test_one_poll_without_a_reason_that_fits_is_a_miss(planted):
    [finding] = findings(HANG, said([LOST], planted), {"table-2": 5})
    assert "status missed: a hang, in 1 of 4 polls. After 7.0 s" in finding


@pytest.mark.parametrize("spell", [HANG, CALM])
def test_silence_is_a_finding(spell):
    assert list(findings(spell, [], {})) == [f"status gave no answer during: {spell.kind}"]


@pytest.mark.parametrize(
    ("planted", "deaths", "count"),
    [([], {}, 0), ([LOST], {}, 1), ([OFTEN], {"table-2": 5}, 0), ([OFTEN], {"table-2": 4, "table": 9}, 1)],
)
def test_a_calm_allows_no_problem_but_a_true_count_of_deaths(planted, deaths, count):
    assert len(list(findings(CALM, said([], planted), deaths))) == count
