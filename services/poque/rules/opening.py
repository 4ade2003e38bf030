"""The stakes before the cards."""

from typing import NamedTuple

from poque.rules.events import Posted, Stake
from poque.rules.games import Game
from poque.rules.seat import Seat
from poque.rules.stakes import Stakes


class Opening(NamedTuple):
    blinds: tuple[int, ...]  # in full, even from a short stack: the blind and any straddle, or small and big
    price: int  # of coming in
    first: int  # the player who speaks first
    posts: list[Posted]


def post_antes(stakes: Stakes, seats: list[Seat]) -> list[Posted]:
    return [Posted(seat.player, "ante", seat.pay(stakes.ante)) for seat in seats] if stakes.ante else []


def why_not_straddle(game: Game, stakes: Stakes, players: int, blind: int, stack: int) -> str | None:
    """`stack` is what p2 has after his ante."""
    if not game.has_straddle:
        return "this game has no straddle"
    if players < 3:
        return "a straddle takes three or more players"
    if stack <= 2 * blind:
        return "a straddle must leave the player chips"
    if game.limit == "spread" and 4 * blind > stakes.limit:
        return "a straddle may be at most half the limit"
    return None


def post_blinds(game: Game, stakes: Stakes, seats: list[Seat], *, straddle: bool, age_blind: int) -> Opening:
    """After the antes. The standing choices are honoured as far as is legal."""
    if game.opening == "blinds":
        small, big, first = (1, 0, 1) if len(seats) == 2 else (0, 1, 2)
        posts = _post(seats[small], "small-blind", stakes.blind)
        posts += _post(seats[big], "big-blind", stakes.big_blind)
        return Opening((stakes.blind, stakes.big_blind), stakes.big_blind, first, posts)
    if game.opening != "age":
        return Opening((), 0, 0, [])
    blind = stakes.blind
    if game.has_choice_of_blind:
        blind = max(blind, min(age_blind, stakes.limit // 2, seats[0].stack))
    posts = _post(seats[0], "blind", blind)
    if straddle and not why_not_straddle(game, stakes, len(seats), blind, seats[1].stack):
        return Opening((blind, 2 * blind), 4 * blind, 2, posts + _post(seats[1], "straddle", 2 * blind))
    return Opening((blind,), 2 * blind, 1, posts)


def _post(seat: Seat, stake: Stake, chips: int) -> list[Posted]:
    seat.bet = seat.pay(chips)
    return [Posted(seat.player, stake, seat.bet)] if seat.bet else []
