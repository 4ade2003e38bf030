"""What the last players are told of the prizes and of each other's chips."""

import pytest

from tests.table.heads_up import deal
from tests.tournament.service import Service

PAID = {"buy_in": 10, "shares": [50, 30, 20]}


def first_hands(players, **settings):
    service = Service(**settings)
    service.register(*range(1, players + 1))
    service.send(time_up=True)
    return [order.play for _, order in service.orders if order.HasField("play")]


def test_an_order_has_the_prizes_and_the_stacks_at_other_tables():
    first, second = first_hands(10, prizes=PAID)
    assert first.endgame.prizes == second.endgame.prizes == [50, 30, 20]
    assert first.endgame.other_stacks == [player.stack for player in second.players]


def test_prizes_that_have_been_won_are_left_out():
    service = Service(prizes=PAID)
    service.register(1, 2, 3)
    service.send(time_up=True)
    hand = service.orders[-1][1].play
    stack = hand.players[0].stack
    service.play(1, hand, [0, stack, 2 * stack])
    assert service.orders[-1][1].play.endgame.prizes == [15, 9]


@pytest.mark.parametrize(
    ("players", "settings"),
    [
        (41, {"prizes": PAID}),
        (6, {"prizes": {"buy_in": 10, "shares": [100]}}),
        (6, {"prizes": PAID, "house_bots": {"counts": {"book": 1}, "prizes": False}}),
    ],
)
def test_there_is_none_in_a_large_field_or_where_chips_are_all_that_counts(players, settings):
    hands = first_hands(players, **settings)
    assert hands
    assert not any(hand.HasField("endgame") for hand in hands)


def test_the_table_passes_it_on_in_each_turn():
    turn = deal(endgame={"prizes": [7, 3], "other_stacks": [500]}).turn.turn
    assert (turn.endgame.prizes, turn.endgame.other_stacks) == ([7, 3], [500])
    assert not deal().turn.turn.HasField("endgame")
