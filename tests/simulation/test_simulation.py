"""Whole tournaments of 2 to 500 entrants. A failure names its seed: `World(seed).run()` repeats it."""

import multiprocessing
from collections import Counter

import pytest

from poque.rules.games import GAMES
from poque.rules.versions import FIRST
from poque.tournament.machine import balancing, bounties, entries, ledger, no_shows, places, prizes
from poque.v1.director_pb2 import CancelTournamentRequest
from tests.simulation.night import NO_ONE_LEFT
from tests.simulation.people import DIRECTOR
from tests.simulation.world import World


def simulate(seeds, entrants=None):
    seen = Counter()
    for seed in seeds:
        try:
            seen += World(seed, entrants).run()
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    return seen


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_random_tournaments_finish_with_chips_places_prizes_and_tables_in_order(size):
    tournaments = size(100, 1000)
    # Spawned, since a process that has used gRPC is not safe to fork.
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        seen = sum(pool.imap(simulate, ([seed] for seed in range(tournaments))), Counter())

    assert seen["finished"] + seen[NO_ONE_LEFT] == tournaments
    worth_simulating = [
        *("register", "withdraw", "re_enter", "rebuy", "take_add_on", "come_back", "answer_final_deal"),
        *("pause_tournament", "add_time", "set_level", "update_levels", "add_player", "add_house_bots"),
        *("withdraw_player", "disqualify_player", "crash", "hand for hand"),
        *("no small blind", "dead button", "waiting, with blinds", "waiting, with age", *GAMES),
        *("a bounty", "a progressive bounty", "a shared bounty", "a bounty to the pool"),
        "a bounty to a player who is out",
        "No one else is left there.",
        "It fell to them in the draw.",
        *("a seat given", "a seat paid as points", "a seat offered again"),
        "No more players are left than there are seats.",
        *("attend", "decline_rebuy", "remove_no_show", "put_back_no_show"),
        *("amend_tournament", "set_turn_clock", "extend_entries"),
        "The player had not connected by the end of level 1.",
        "The player had not connected when play ended.",
        *("void_tournament", "disqualify_after_end", "adjust_entry", "brought back", "a deal corrected"),
        "The final table is redrawn.",
        "The seats are redrawn at intervals.",
        "The last players made a deal.",
        "Every player left was absent for a whole level, so places go by chips.",
    ]
    assert [thing for thing in worth_simulating if not seen[thing]] == []


@pytest.mark.parametrize("entrants", [2, 500])
def test_the_smallest_and_the_largest_fields_finish(entrants):
    assert simulate([1, 2], entrants)["finished"] == 2


def test_a_tournament_cancelled_at_any_moment_returns_every_point_and_closes_its_tables():
    seen = Counter()
    for seed in range(20):
        world = World(seed, 25)
        world.wish(DIRECTOR, "cancel_tournament", CancelTournamentRequest(), 1500 * seed)
        seen += world.run()
    assert seen["cancelled"] >= 15


def test_a_seed_gives_the_same_tournament_again():
    first, second = World(7), World(7)
    first.run()
    second.run()
    assert first.snapshot == second.snapshot


def test_the_first_rules_let_players_skip_the_big_blind_and_post_twice_running():
    faults = {"the big blind was skipped", "posted twice running"}
    for seed in range(40):
        try:
            World(seed, 20, FIRST).run()
        except AssertionError as error:
            faults.discard(str(error).splitlines()[0])
        if not faults:
            break
    assert not faults


def _one_point_short(payout):
    return lambda *args, **kw: {number: max(0, prize - 1) for number, prize in payout(*args, **kw).items()}


def _one_chip_more(issue_stack):
    def issue(t, entry):
        issue_stack(t, entry)
        entry.chips += 1

    return issue


def _all_tied(lose):
    return lambda t, losers: lose(t, [(entry, (finish[0], 0)) for entry, finish in losers])


def _twice(act):
    return lambda *args: [act(*args), act(*args)]


def _never(act):
    return lambda *args: None


def _only_at_rest(arrange):
    return lambda t: None if t.floor.hands_in_play else arrange(t)


@pytest.mark.parametrize(
    ("module", "name", "sabotage"),
    [
        (prizes, "payout", _one_point_short),
        (entries, "issue_stack", _one_chip_more),
        (places, "lose", _all_tied),
        (places, "put_last", _never),
        (bounties, "_pay", _twice),
        (ledger, "pay_house", _never),
        (no_shows, "_is_missing", lambda _: lambda entry: False),
        (balancing, "arrange", _only_at_rest),
    ],
)
def test_the_checkers_notice_a_broken_machine(monkeypatch, module, name, sabotage):
    monkeypatch.setattr(module, name, sabotage(getattr(module, name)))
    with pytest.raises(AssertionError):
        simulate(range(10), entrants=30)
