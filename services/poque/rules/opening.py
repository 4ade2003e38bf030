"""The forced bets, which come before the cards."""

from collections.abc import Sequence

from poque.rules.events import Posted, Stake
from poque.rules.games import Game
from poque.rules.record import FrozenRecord
from poque.rules.seat import Seat
from poque.rules.stakes import Stakes


class Blind(FrozenRecord, frozen=True):
    player: int
    stake: Stake
    chips: int  # in full, even from a short stack


class ForcedBets(FrozenRecord, frozen=True):
    antes: tuple[int, ...]  # by player
    blinds: tuple[Blind, ...] = ()  # the next player after the last of them speaks first
    price: int = 0  # of coming in
    antes_are_dead: bool = False

    @property
    def first_to_speak(self) -> int:
        return (self.blinds[-1].player + 1) % len(self.antes) if self.blinds else 0


def most_age_blind(stakes: Stakes) -> int:
    """Coming in costs twice the blind, and may not cost more than the limit."""
    return max(stakes.blind, stakes.limit // 2)


def forced_bets(
    game: Game,
    stakes: Stakes,
    stacks: Sequence[int],
    *,
    straddle: bool = False,
    age_blind: int = 0,
    no_small_blind: bool = False,
) -> ForcedBets:
    """`straddle` and `age_blind` are the standing choices of p2 and p1, honoured as far as is legal."""
    players = len(stacks)
    antes = (stakes.ante,) * players
    if game.opening == "age":
        blind = stakes.blind
        if game.has_choice_of_blind:
            blind = max(blind, min(age_blind, most_age_blind(stakes), stacks[0] - stakes.ante))
        if straddle and not why_not_straddle(game, stakes, players, blind, stacks[1] - stakes.ante):
            return ForcedBets(antes, (Blind(0, "blind", blind), Blind(1, "straddle", 2 * blind)), 4 * blind)
        return ForcedBets(antes, (Blind(0, "blind", blind),), 2 * blind)
    if game.opening == "button":
        return ForcedBets(antes, (Blind(players - 1, "blind", stakes.blind),), stakes.blind)
    if game.opening != "blinds":
        return ForcedBets(antes)

    # Two-handed, the dealer posts the small blind.
    small, big = (1, 0) if players == 2 else (None, 0) if no_small_blind else (0, 1)
    blinds: tuple[Blind, ...] = (Blind(big, "big-blind", stakes.big_blind),)
    if small is not None:
        blinds = (Blind(small, "small-blind", stakes.blind), *blinds)
    if game.big_blind_ante and stakes.ante:
        antes = tuple(stakes.ante if player == big else 0 for player in range(players))
        return ForcedBets(antes, blinds, stakes.big_blind, antes_are_dead=True)
    return ForcedBets(antes, blinds, stakes.big_blind)


def why_not_straddle(game: Game, stakes: Stakes, players: int, blind: int, stack: int) -> str | None:
    """`stack` is what p2 has after the ante."""
    if not game.has_straddle:
        return "this game has no straddle"
    if players < 3:
        return "a straddle takes three or more players"
    if stack <= 2 * blind:
        return "a straddle must leave the player chips"
    if game.limit == "spread" and 4 * blind > stakes.limit:
        return "a straddle may be at most half the limit"
    return None


def post_antes(forced: ForcedBets, seats: list[Seat]) -> list[Posted]:
    posts = []
    for seat in seats:
        if ante := forced.antes[seat.player]:
            posts.append(Posted(seat.player, "ante", paid := seat.pay(ante)))
            if forced.antes_are_dead:
                seat.dead += paid
    return posts


def post_blinds(forced: ForcedBets, seats: list[Seat]) -> list[Posted]:
    posts = []
    for blind in forced.blinds:
        seat = seats[blind.player]
        seat.bet = seat.pay(blind.chips)
        if seat.bet:
            posts.append(Posted(seat.player, blind.stake, seat.bet))
    return posts
