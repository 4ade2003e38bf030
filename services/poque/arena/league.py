"""A match as a league plays it: every deal is fresh, and each strategy is one instance from first to last."""

import random
from bisect import bisect_left
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field

from poque.arena.faults import Faults
from poque.arena.match import LEAST_BET, STACK, moments, seed_globals
from poque.arena.players import Player, load_players, watching
from poque.arena.table import Packs, Played, Watcher, play_hand
from poque.plan.league import usual_stakes
from poque.plan.win_rates import MatchSums
from poque.rules.chances.luck import measure
from poque.rules.chances.positions import question_of
from poque.rules.games import Game

HANDS_A_BLOCK = 200
# Up to here the plot has every hand to choose from, and after that the end of each block.
_CLOSELY_PLOTTED_HANDS = 2000


@dataclass
class LeagueResult:
    """The first strategy's."""

    sums: MatchSums = field(default_factory=MatchSums)
    faults: tuple[Faults, Faults] = field(default_factory=lambda: (Faults(), Faults()))
    # The sums as they stood along the way, for the plot.
    steps: list[MatchSums] = field(default_factory=list)

    @property
    def hands(self) -> int:
        return self.sums.hands

    @property
    def win_rate(self) -> float:
        return self.sums.raw.rate

    @property
    def ci95(self) -> float:
        return self.sums.raw.ci95

    def add(self, later: "LeagueResult") -> None:
        steps = later.steps if self.hands < _CLOSELY_PLOTTED_HANDS else later.steps[-1:]
        self.steps += [self.sums + step for step in steps]
        self.sums += later.sums
        for faults, more in zip(self.faults, later.faults, strict=True):
            faults.add(more)

    def running(self, points: int) -> list[tuple[int, float, float]]:
        """Hands, adjusted rate and half-width as they stood at up to so many moments, up to the end."""
        at = {bisect_left(self.steps, hands, key=_hands) for hands in moments(self.hands, points)}
        rates = [self.steps[index].adjusted for index in sorted(at)]
        return [(rate.hands, rate.rate, rate.ci95) for rate in rates]


def _hands(sums: MatchSums) -> int:
    return sums.hands


def play_league(
    game: Game,
    names: tuple[str, str],
    *,
    hands: int,
    seed: int,
    watcher: Watcher | None = None,
    warn: Callable[[str], None] | None = None,
) -> Generator[LeagueResult, None, None]:
    """The results of its blocks of hands, in order. They are played in this process."""
    seed_globals(f"{seed}/globals")
    players = load_players(names, warn)
    for first in range(0, hands, HANDS_A_BLOCK):
        with watching(players):
            block = play_hands(game, players, seed, range(hands)[first : first + HANDS_A_BLOCK], watcher)
        yield block


def play_hands(
    game: Game, players: Sequence[Player], seed: int, hands: range, watcher: Watcher | None = None
) -> LeagueResult:
    """A hand's cards depend only on the seed and its number, and so does each strategy's own luck in it."""
    stakes, result = usual_stakes(game), LeagueResult()
    for player, faults in zip(players, result.faults, strict=True):
        player.faults = faults
    gains, questions = [], []
    for index in hands:
        luck = random.Random(f"{seed}/league/{index}")
        for player in players:
            player.luck.seed(luck.getrandbits(64))
        entries = (2, 1) if index % 2 else (1, 2)
        seated = [players[entry - 1] for entry in entries]
        played = play_hand(
            game, stakes, seated, (STACK, STACK), Packs(luck), entries=entries, number=index + 1
        )
        if watcher:
            watcher(played)
        _tell(played)
        gains.append(played.hand.stacks[0] - STACK)
        questions.append(question_of(played.hand, luck.randbytes(16)))

    for index, gain, chance in zip(hands, gains, measure(questions), strict=True):
        # Both are p1's, and the first strategy is p2 when it deals.
        dealing = index % 2 == 1
        unit = -LEAST_BET if dealing else LEAST_BET
        result.sums = result.sums.plus(gain / unit, chance / unit, dealing=dealing)
        result.steps.append(result.sums)
    return result


def _tell(played: Played) -> None:
    for seat, player in enumerate(played.players):
        if player.hooks.hand_ended:
            player.tell(played.result_for(seat))
