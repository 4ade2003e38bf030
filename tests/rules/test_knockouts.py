"""Who puts out a player who loses their last chip."""

from poque.rules.pots import award, knockouts, pots
from poque.rules.seat import Seat


def put_out_by(all_in, strengths):
    """Each is all in for so much. A player with no strengths was put out by a mishap."""
    seats = [Seat(player, chips) for player, chips in enumerate(all_in)]
    for seat in seats:
        seat.pay(seat.stack)
        seat.is_in = strengths[seat.player] is not None
    showdown = {player: each for player, each in enumerate(strengths) if each}
    events = [awarded for pot in pots(seats) for awarded in award(pot, showdown)]
    for awarded in events:
        for winner, share in zip(awarded.winners, awarded.shares, strict=True):
            seats[winner].stack += share
    return knockouts(seats, events)


def test_it_is_the_winners_of_the_last_pot_that_they_could_have_won():
    assert put_out_by([10, 10, 50, 50], [(9,), (1,), (2,), (5,)]) == {1: (0,), 2: (3,)}
    assert put_out_by([10, 10, 10], [(9,), (1,), (9,)]) == {1: (0, 2)}
    assert put_out_by([10, 10], [(9,), (9,)]) == {}


def test_in_a_split_game_it_is_the_winners_of_the_high_half():
    assert put_out_by([10, 10, 10], [(1, 7), (2, None), (9, 3)]) == {1: (2,)}


def test_after_a_mishap_it_is_the_winners_of_the_last_pot_that_holds_their_chips():
    assert put_out_by([10, 30, 50, 50], [(9,), None, (2,), (5,)]) == {1: (3,), 2: (3,)}
    assert put_out_by([10, 30], [(9,), None]) == {1: (0,)}
