from random import Random

import pytest

from poque.arena.match import LEAST_BET, play_deals
from poque.arena.players import Player, load
from poque.arena.table import Packs, play_hand
from poque.client import take_seat
from poque.env import ACTIONS, CARDS, FIELDS, as_strategy
from poque.plan.stakes import stakes_for
from poque.rules.games import GAMES, named_game
from tests.client import tournaments
from tests.env.playing import any_action, dealt, every_game, hand_of, plain


def recording(observations, seed):
    luck = Random(seed)

    def policy(observation):
        observations.append(plain(observation))
        return any_action(observation, luck)

    return policy


@every_game
def test_a_turn_gives_the_observation_and_mask_of_the_environment_at_every_step(game, rules, size):
    played = named_game(game, rules)
    for seed in range(size(9, 60)):
        players, luck = 2 + seed % (played.max_seats - 1), Random(seed)
        table = dealt(game, rules, [luck.choice((3, 20, 100)) for _ in range(players)], seed)
        hand, in_training, in_arena = hand_of(table), [], []
        policy = recording(in_training, seed)
        while hand.turn is not None:
            table.step(policy(table.last()[0]))

        in_the_arena = play_hand(
            played,
            stakes_for(played, LEAST_BET),
            [Player("agent", as_strategy(recording(in_arena, seed)))] * players,
            hand.starting_stacks,
            Packs(Random(seed)),
            entries=luck.sample(range(1, 50), players),
            number=1,
        )
        assert in_arena == in_training != []
        assert in_the_arena.hand.events == hand.events and not in_the_arena.faults


def test_an_action_outside_the_mask_is_a_fault_that_says_so():
    players = [
        Player("agent", as_strategy(lambda _: ACTIONS.index("look"))),
        Player("caller", load("caller")),
    ]
    faults, _ = play_deals(GAMES["holdem"], players, 1, range(1)).faults
    assert faults.errors and "11 is not a legal action now. The mask allows 0 (fold)" in faults.first


def test_a_policy_plays_a_live_tournament(platform):
    director, account = platform.client(), platform.client(platform.player("Trained agent", bot=True)[1])
    id, luck, observed, sent, troubles = (
        tournaments.create(director, **tournaments.SHORT),
        Random(1),
        [],
        [],
        [],
    )

    def policy(observation):
        values = observation["observation"]
        cards = {CARDS[at] for at in values[FIELDS["cards"]].nonzero()[0]}
        observed.append((cards, *values[FIELDS["pot"]].tolist(), values[FIELDS["seated"]].sum()))
        return any_action(observation, luck)

    def play(turn):
        sent.append((set(turn.cards), pytest.approx(turn.pot / turn.stakes.min_bet), len(turn.hand.players)))
        return as_strategy(policy)(turn)

    entry = take_seat(
        account, id, play, on_event=tournaments.starting(director, id), on_trouble=troubles.append
    )
    assert entry.place and not troubles
    assert observed == sent != []
