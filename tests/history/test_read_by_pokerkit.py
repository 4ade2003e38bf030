"""PokerKit reads our exports of the modern games, and reaches the same stacks.

A hand may end otherwise only where it meets a rule in which the two differ. Run with -s to count those.
"""

import random
import warnings
from collections import Counter

import pytest
from pokerkit import HandHistory

from poque.history.write import ORGANISER, hand_table, to_toml
from poque.rules import events as ev
from tests.rules.playing import MODERN_GAMES, LiveHand, play_out, stakes_for


def exported_hand(rng, game):
    players = rng.choice([2, 3, rng.randint(2, game.max_seats), game.default_seats])
    stacks = [rng.randint(2, 150) if rng.random() < 0.1 else 1500 for _ in range(players)]
    choices = {"no_small_blind": rng.random() < 0.1, "always_show": rng.sample(range(players), 1)}
    return play_out(rng, LiveHand(game, stakes_for(game, ante=rng.choice([0, 2])), stacks, **choices))


def stacks_by_pokerkit(hand):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it frowns on a fold with nothing to call
        try:
            *_, state = HandHistory.loads(to_toml(None, hand_table(hand, ORGANISER)))
        except (ValueError, KeyError):
            return None
    return None if state.status else state.stacks


def known_difference(hand):
    def events(kind):
        return [event for event in hand.events if isinstance(event, kind)]

    awards = events(ev.Awarded)
    owed = {(player, "ante"): ante for player, ante in enumerate(hand.forced.antes)}
    owed |= {(blind.player, blind.stake): blind.chips for blind in hand.forced.blinds}
    paid = {(post.player, post.stake): post.chips for post in events(ev.Posted)}
    differences = {
        "a short blind": any(paid.get(key, 0) < chips for key, chips in owed.items()),
        "a short bring-in": any(
            e.deed == "bring-in" and e.chips < hand.stakes.bring_in for e in events(ev.Acted)
        ),
        "a short all-in": any(e.deed in ("bet", "raise") and not e.stack for e in events(ev.Acted)),
        "more than one odd chip": any(each.chips % len(each.winners) > 1 for each in awards),
        "a split side pot": awards[-1].pot > 0 and any(each.half or each.winners[1:] for each in awards),
        "a reshuffle": events(ev.Reshuffled),
        "a common card": hand.board and not hand.variant.form.board_cards,
    }
    return next((name for name, occurs in differences.items() if occurs), None)


@pytest.mark.parametrize("name", MODERN_GAMES)
def test_pokerkit_reaches_the_same_stacks(name, size):
    rng, agreed, left_out = random.Random(name), 0, Counter()
    while agreed < size(20, 500):
        hand = exported_hand(rng, MODERN_GAMES[name])
        if stacks_by_pokerkit(hand) == hand.stacks:
            agreed += 1
        else:
            assert known_difference(hand), to_toml(None, hand_table(hand, ORGANISER))
            left_out[known_difference(hand)] += 1
        assert left_out.total() <= 5 + agreed // 4, left_out
    print(f"{name}: {agreed} agree; left out: {dict(left_out)}")
