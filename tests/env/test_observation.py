import re
from pathlib import Path
from random import Random

import pytest

from poque.env import ACTIONS, CARDS, FIELDS
from poque.env.observation import CATEGORIES, ROUNDS, SEATS
from poque.rules import events as ev
from poque.rules.cards import BY_NAME, names
from poque.rules.games import GAMES, MOST_SEATS, named_game, variant_of
from poque.rules.settings import CATEGORIES as RANKABLE
from poque.rules.strength.judges import judges_of
from tests.env.playing import any_action, dealt, every_game, hand_of, plain

PAGE = (Path(__file__).parents[2] / "docs" / "env.md").read_text("utf-8")


def seen_cards(hand, player):
    """Worked out here, and not by the views that are under test."""
    seen = set()
    for event in hand.events:
        if isinstance(event, ev.Dealt):
            seen.update(event.cards if event.player == player else event.faced)
        elif isinstance(event, ev.BoardDealt | ev.Tabled | ev.Shown | ev.Mishap):
            seen.update(event.cards)
    return seen


def course(hand):
    """What all saw happen, without the cards."""
    return [(type(event), getattr(event, "player", None)) for event in hand.events], hand.turn, hand.stacks


@every_game
def test_other_hidden_cards_give_the_same_observation(game, rules, size):
    """Each hand is played again to some point, with all the cards that one player has not seen shuffled."""
    compared = 0
    for seed in range(hands := size(12, 48)):
        luck = Random(seed)
        stacks = [luck.choice((5, 100)) for _ in range(luck.randint(2, 4))]
        whole, actions = dealt(game, rules, stacks, seed), []
        while hand_of(whole).turn is not None:
            number = any_action(whole.last()[0], luck)
            actions.append((whole.agent_selection, whole._legal[number]))
            whole.step(number)
        del actions[luck.randint(0, len(actions)) :]
        table = dealt(game, rules, stacks, seed)
        assert replays(table, actions, {})
        hand = hand_of(table)

        agent = luck.choice(table.agents)
        hidden = sorted(hand.game.cards - seen_cards(hand, table._seated.index(agent)))
        swaps = dict(zip(hidden, luck.sample(hidden, len(hidden)), strict=True))
        twin = dealt(game, rules, stacks, seed, swaps)
        # Other cards may open a jack pot or win a showdown, which is for all to see.
        if not replays(twin, actions, swaps) or course(hand_of(twin)) != course(hand):
            continue
        assert plain(twin.observe(agent)) == plain(table.observe(agent))
        compared += any(plain(twin.observe(other)) != plain(table.observe(other)) for other in table.agents)
    assert compared >= hands // 4


def replays(table, actions, swaps):
    for agent, (kind, to, cards) in actions:
        swapped = kind, to, tuple(sorted(swaps.get(card, card) for card in cards))
        numbers = [number for number, action in table._legal.items() if action == swapped]
        if hand_of(table).turn is None or table.agent_selection != agent or not numbers:
            return False
        table.step(*numbers)
    return True


def fields(table, agent):
    """Those that hold anything, each as its places and values."""
    values = table.observe(agent)["observation"]
    found = {name: dict(enumerate(values[place].tolist())) for name, place in FIELDS.items()}
    return {
        name: {at: each for at, each in row.items() if each}
        for name, row in found.items()
        if any(row.values())
    }


def ones(cards, start=0):
    return {start + CARDS.index(name): 1 for name in names(cards)}


def played(game, stacks, actions, seed=1):
    table = dealt(game, {}, stacks, seed)
    for action in actions.split():
        table.step(ACTIONS.index(action))
    return table, hand_of(table)


def test_the_fields_on_the_flop_as_the_big_blind_sees_them():
    table, hand = played("holdem", [100] * 3, "raise-least call call check check raise-pot fold")
    big_blind = hand.seats[1]
    category = judges_of(hand.game)[0].category(hand.strengths(big_blind.cards)[0])
    # Place 1 is the dealer's, and place 2 the small blind's.
    assert fields(table, table.agent_selection) == {
        "cards": ones(big_blind.cards),
        "board": ones(hand.board),
        "category": {hand.game.ranking.index(category): 1},
        "round": {1: 1},
        "seated": {0: 1, 1: 1, 2: 1},
        "in_hand": {0: 1, 1: 1},
        "dealer": {1: 1},
        "checked": {10: 1, 12: 1},
        "pot": {0: 14},
        "price": {0: 7},
        "to_call": {0: 7},
        "least_raise_to": {0: 14},
        "most_raise_to": {0: 97},
        "stack": {0: 97, 1: 91, 2: 98},
        "bet": {1: 7},
        "put_in": {0: 3, 1: 9, 2: 2},
        "round_bet": {0: 2, 1: 2, 2: 2, 11: 7},
        "raises": {1: 1, 11: 1},
    }
    waiting = table.observe(table._seated[2])
    assert not waiting["action_mask"].any() and not waiting["observation"][FIELDS["to_call"]].any()


def test_the_fields_of_a_draw():
    table, hand = played("triple-draw", [100] * 2, "call check discard-123")
    first, second = (fields(table, agent) for agent in table._seated)
    assert first["discarded"] == ones(hand.seats[0].discards) and "discarded" not in second
    assert (second["is_draw"], second["has_drawn"], second["cards_drawn"]) == ({0: 1}, {1: 1}, {1: 3})


def test_the_fields_of_stud_and_of_a_low():
    lows = set()
    for seed in range(8):
        table, hand = played("stud-8", [100] * 2, "call call" + " check" * 6, seed)
        other, own = hand.seats
        seen = fields(table, table._seated[1])
        assert seen["showing"] == ones(own.up) | ones(other.up, len(CARDS))
        low_ranks = {name[0] for name in names(own.cards)} & set("A2345678")
        assert ("has_low" in seen) == (len(low_ranks) >= 5)
        lows.add("has_low" in seen)
    assert lows == {True, False}


def test_the_fields_of_a_jack_pot():
    table, hand = played("all-jacks", [100] * 2, "")
    assert fields(table, "player_0")["needs_openers"] == {0: 1}
    while not table.last()[0]["action_mask"][ACTIONS.index("raise-least")]:
        table.step(ACTIONS.index("check"))
    table.step(ACTIONS.index("raise-least"))
    seen = fields(table, table.agent_selection)
    assert (
        seen["opener"] == {1: 1}
        and "needs_openers" not in seen
        and seen["put_in"][0] == pytest.approx(0.2 * hand.deals)
    )


def test_every_game_fits_the_layout():
    longest = named_game("jokers-wild", {"ranking": ["nothing", *RANKABLE[1:]]})
    assert MOST_SEATS <= SEATS and len(CARDS) == len(BY_NAME) - 1
    for game in (*GAMES.values(), longest):
        form = variant_of(game).form
        assert len(form.streets) <= ROUNDS and len(judges_of(game)[0].categories) <= CATEGORIES
        assert not form.draws or form.cards_each <= 5


def test_the_manual_gives_each_fields_place_and_each_actions_number():
    """Trained policies depend on both, so this also keeps them from moving."""
    places = re.findall(r"^\| `(\w+)` \| (\d+) \| (\d+) \|", PAGE, re.MULTILINE)
    assert {name: slice(int(start), int(start) + int(size)) for name, start, size in places} == FIELDS
    numbered = []
    for first, listed in re.findall(r"^\| (\d+)[^|]*\| (`[^|]+) \|", PAGE, re.MULTILINE):
        numbered += enumerate(re.findall(r"`([^`]+)`", listed), int(first))
    assert numbered == [*enumerate(ACTIONS[:17]), (43, "discard-12345")] and len(ACTIONS) == 44
