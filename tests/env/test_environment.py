import subprocess
import sys
from copy import deepcopy
from random import Random

import numpy as np
import pytest
from pettingzoo import test as pettingzoo

from poque.env import ACTIONS, env
from poque.rules.games import GAMES, named_game
from tests.env.playing import any_action, every_game, hand_of, plain


def act(table, *actions):
    for action in actions:
        table.step(ACTIONS.index(action))


def allowed(table):
    return [ACTIONS[number] for number in table.last()[0]["action_mask"].nonzero()[0]]


def begun(*arguments, seed=1, **options):
    table = env(*arguments, **options)
    table.reset(seed=seed)
    return table


# PettingZoo gives these of any environment with masks, and spares only its own by name.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("error")
@every_game
def test_pettingzoos_own_tests_pass(game, rules, size):
    most = named_game(game, rules).max_seats
    for players in size((2, most), range(2, most + 1)):
        pettingzoo.api_test(env(game, players, rules=rules))
        pettingzoo.seed_test(lambda players=players: env(game, players, rules=rules))


@every_game
def test_every_masked_action_is_legal_and_rewards_add_up_to_nothing(game, rules, size):
    luck = Random(1)
    for players in range(2, named_game(game, rules).max_seats + 1):
        stacks = [luck.choice((2, 3, 20, 10_000)) for _ in range(players)]
        table = begun(game, players, rules=rules, stack=stacks)
        for _ in range(size(1, 5)):
            table.reset()
            assert not any(table.terminations.values())
            gains = {}
            for agent in table.agent_iter():
                observation, gains[agent], is_over, _, _ = table.last()
                assert table.observation_space(agent).contains(observation)
                assert observation["action_mask"].any() != is_over
                table.step(None if is_over else any_action(observation, luck))
            assert sum(gains.values()) == pytest.approx(0, abs=1e-6)
            assert all(gains[f"player_{number}"] >= -stack for number, stack in enumerate(stacks))


def test_rewards_are_in_least_bets():
    table = begun()
    small_blind = table.agent_selection
    [big_blind] = set(table.agents) - {small_blind}
    act(table, "raise-least", "fold")
    assert table.rewards == {small_blind: 2, big_blind: -2}  # the blind and its ante


def test_a_share_of_the_pot_is_raised_after_the_call_and_no_two_sizes_are_alike():
    def prices(**options):
        table = begun(**options)
        raised = {action: deepcopy(table) for action in allowed(table) if action.startswith("raise")}
        for action, copy in raised.items():
            act(copy, action)
        return {action.removeprefix("raise-"): hand_of(copy).price for action, copy in raised.items()}

    # After the small blind's call the pot is 300, a third of which is only the least raise.
    shares = {"least": 200, "half-pot": 250, "three-quarters-pot": 325}
    assert prices() == shares | {"pot": 400, "twice-pot": 700, "most": 10_000}
    assert prices(rules={"limit": "pot"}) == shares | {"most": 400}
    assert prices(game="limit-holdem") == {"least": 200}


@pytest.mark.parametrize(("game", "count"), [("triple-draw", 32), ("badugi", 16)])
def test_a_discard_names_places_among_the_sorted_cards(game, count):
    table = begun(game)
    act(table, "call", "check")
    assert len(allowed(table)) == count
    seat = hand_of(table).seats[hand_of(table).turn]
    first, _, _, fourth, *_ = sorted(seat.cards)
    act(table, "discard-14")
    assert seat.discards == (first, fourth)


@pytest.mark.parametrize("action", [ACTIONS.index("check"), -1, len(ACTIONS), None, "call", 2.0, np.ones(2)])
def test_an_illegal_action_is_refused_and_changes_nothing(action):
    table = begun()
    before = plain(table.last()[0])
    with pytest.raises(ValueError, match=r"not a legal action now. The mask allows 0 \(fold\), 2 \(call\)"):
        table.step(action)
    assert plain(table.last()[0]) == before


def test_a_seed_repeats_every_later_hand_and_the_dealer_is_drawn():
    def hands(seed):
        table = begun(players=3, seed=seed)
        return [table.reset() or (table.agent_selection, plain(table.last()[0])) for _ in range(20)]

    assert hands(1) == hands(1) != hands(2)
    assert len({agent for agent, _ in hands(1)}) == 3


def test_calls_out_of_order_say_to_reset():
    table = env()
    for call in (table.last, table.agent_iter, lambda: table.step(0), lambda: table.observe("player_0")):
        with pytest.raises(RuntimeError, match=r"call reset\(\) first"):
            call()
    table.reset()
    with pytest.raises(ValueError, match="There is no agent 'player_2'"):
        table.observe("player_2")
    for action in (ACTIONS.index("fold"), None, None):
        table.step(action)
    with pytest.raises(RuntimeError, match="The hand is over"):
        table.step(None)


@pytest.mark.parametrize("game", ["holdem", "all-jacks", "razz"])
def test_the_lines_that_are_printed_add_up_to_the_whole_text(game, capsys):
    for seed in range(10):
        tables = [begun(game, 3, seed=seed, render_mode=mode) for mode in ("ansi", "human")]
        luck = Random(seed)
        while not tables[0].last()[2]:
            action = any_action(tables[0].last()[0], luck)
            for table in tables:
                table.step(action)
        assert "player_2 is dealt" in tables[0].render()
        assert capsys.readouterr().out == tables[0].render() + "\n"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"game": "holdme"}, "Did you mean 'holdem'"),
        ({"game": GAMES["razz"]}, "game is a name"),
        ({"players": 1}, "at least 2 players"),
        ({"players": 11}, "seats more than 10"),
        ({"players": "2"}, "players is a whole number"),
        ({"rules": {"joker": True}}, "joker cannot be changed in holdem"),
        ({"rules": "limit=pot"}, "rules is a dict"),
        ({"rules": {1: 2}}, "rules is a dict"),
        ({"stack": 1}, "from 2 to 10,000, not 1"),
        ({"stack": 20.5}, "not 20.5"),
        ({"stack": "100"}, "not '100'"),
        ({"stack": [50, 50, 50]}, "one for each of the 2 players"),
        ({"render_mode": "rgb_array"}, "render_mode is"),
    ],
)
def test_a_table_that_cannot_be_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        env(**options)


def test_without_the_extra_the_import_says_what_to_install():
    code = "import sys; sys.modules['pettingzoo'] = None; import poque.env"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install '.[env]'" in done.stderr.splitlines()[-1]
