from types import SimpleNamespace

import pytest

from poque.runtime.cluster.presence import BEAT_MS, RUNNER, Member
from poque.table.interruptions import Interruptions

BEGAN_MS, ANSWERED_MS = 10_000, 13_000


def watched(silent=None, *, is_cut=False, unread=()):
    """Reads heartbeats up to the answer. `silent` is a role, and when its member does not beat."""
    role, span = silent or ("", ())
    members = {each: {} for each in ("gateway", "tournament", RUNNER)}
    directory = SimpleNamespace(replica="table-1", members=members, cut_off=lambda callee, by: is_cut)
    interruptions = Interruptions(directory)
    for now_ms in range(0, ANSWERED_MS, BEAT_MS):
        for each, group in members.items():
            if each != role or now_ms not in span:
                group["t/1"] = Member("", 0, now_ms, "", alive=True)
        if now_ms not in unread:
            interruptions.note(now_ms)
    return directory, interruptions


@pytest.mark.parametrize(
    ("silent", "for_a_player", "for_the_crew"),
    [
        (None, False, False),
        (("gateway", range(11_000, 11_500)), False, False),
        (("gateway", range(11_000, 12_000)), True, True),
        (("gateway", range(5_000, 6_500)), False, False),
        (("tournament", range(12_000, 14_000)), True, True),
        ((RUNNER, range(11_000, 12_000)), False, True),
    ],
)
def test_a_silence_during_a_turn_holds_up_those_who_needed_the_silent(silent, for_a_player, for_the_crew):
    _, interruptions = watched(silent)
    held_up = [interruptions.any_since(BEGAN_MS, crew, ANSWERED_MS) for crew in ("", "t/1")]
    assert held_up == [for_a_player, for_the_crew]


@pytest.mark.parametrize("unread", [range(11_000, 12_000), range(12_000, 14_000)])
def test_a_stall_of_the_tables_own_holds_up_everyone(unread):
    assert watched(unread=unread)[1].any_since(BEGAN_MS, "", ANSWERED_MS)


def test_a_cut_link_and_a_crew_with_no_runner_hold_up_a_turn():
    assert watched(is_cut=True)[1].any_since(BEGAN_MS, "", ANSWERED_MS)
    assert watched()[1].any_since(BEGAN_MS, "t/2", ANSWERED_MS)


def test_nothing_from_before_the_clock_was_set_back_lies_in_the_future():
    directory, interruptions = watched(("gateway", range(11_000, 12_000)), is_cut=True)
    directory.cut_off = lambda callee, by: False
    interruptions.note(100)
    assert not interruptions.any_since(100, "t/1", 200)
