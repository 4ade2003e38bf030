"""The long measurements of luck and intervals, as Markdown for docs/luck.md. Exits 1 if a target is missed.

The seed, the counts and the targets were fixed before the first run. Tuning used seeds under 1,000 only.
"""

import argparse
import random
import sys
import time
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from poque.arena.league import play_hands
from poque.arena.players import Player, load
from poque.arena.table import Played
from poque.client import Action, Turn
from poque.evaluator.answers import lucks
from poque.plan.win_rates import MatchSums, Rate, Sums, rate_of
from poque.rules.games import GAMES, variant_of
from poque.wire.game import game_to_proto
from poque.wire.luck import luck_question

SEED = 2006
SHORT, USUAL = 100, 1_000  # hands in a match: the fewest that a league allows, and its default
RESAMPLED_MATCHES = 1_000
MOST_ERRORS, HELD, MOST_RATIO = 3, (0.92, 0.98), 0.7
RATIO_HANDS, TIMED_HANDS, BATCH = 2_000, 320, 16


class Pairing(NamedTuple):
    game: str
    first: str
    second: str
    matches: int


PAIRINGS = (
    Pairing("draw-1895", "book", "caller", 1_000),
    Pairing("modern-stud", "book", "caller", 1_000),
    Pairing("holdem", "book", "random", 1_000),
    Pairing("holdem", "book", "caller", 200),
    Pairing("modern-draw", "book", "book", 200),
    Pairing("draw-1895", "spoiler", "caller", 200),
    Pairing("triple-draw", "spoiler", "caller", 200),
)


def spoiler(turn: Turn) -> Action:
    """Calls, and draws badly on purpose: it throws its pairs in a high game, and else its low cards."""
    if not turn.is_draw:
        return turn.stay()
    ranks = [card[0] for card in turn.cards]
    if turn.game.contests[0] == "high":
        return turn.draw([card for card in turn.cards if ranks.count(card[0]) > 1])
    return turn.draw([card for card in turn.cards if card[0] in "234567"])


def seated(*names: str) -> list[Player]:
    return [Player(name, spoiler if name == "spoiler" else load(name)) for name in names]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


class Report:
    def __init__(self, seed: int, share: float) -> None:
        self._seed, self._share, self.misses = seed, share, 0

    def judged(self, figure: str, *, is_met: bool) -> str:
        self.misses += not is_met
        return figure if is_met else f"**{figure}** (miss)"

    def _held(self, rates: Sequence[Rate], truth: float) -> str:
        share = fmean(abs(rate.rate - truth) <= rate.ci95 for rate in rates)
        return self.judged(f"{share:.1%}", is_met=HELD[0] <= share <= HELD[1])

    def pairings(self) -> None:
        averages, intervals = [], []
        for number, pairing in enumerate(PAIRINGS):
            matches, hands = self._play(pairing, self._seed + number)
            name = f"`{pairing.game}`", f"`{pairing.first}` v `{pairing.second}`"
            luck = rate_of(Sums.of(match.raw.rate - match.adjusted.rate for match in matches), hands_each=100)
            errors = luck.rate / luck.variance**0.5
            verdict = self.judged(f"{errors:+.1f}", is_met=abs(errors) <= MOST_ERRORS)
            averages.append((*name, f"{len(matches):,}", f"{luck.rate:+.1f} ± {luck.ci95:.1f}", verdict))

            whole = sum(matches, MatchSums())
            is_played = pairing.matches >= RESAMPLED_MATCHES
            samples = matches if is_played else self._resampled(hands, SHORT), self._resampled(hands, USUAL)
            held = []
            for sample in samples:
                held.append(self._held([match.raw for match in sample], whole.raw.rate))
                held.append(self._held([match.adjusted for match in sample], whole.adjusted.rate))
            intervals.append((*name, "played" if is_played else "resampled", *held))
        print_table(("Game", "Players", "Matches", "Average luck", "Standard errors from zero"), averages)
        kinds = [f"{hands:,} hands, {kind}" for hands in (SHORT, USUAL) for kind in ("raw", "adjusted")]
        print_table(("Game", "Players", f"Matches of {SHORT}", *kinds), intervals)

    def _play(self, pairing: Pairing, seed: int) -> tuple[list[MatchSums], list[tuple[float, float]]]:
        """The matches, and each of their hands as won and adjusted."""
        matches, hands = [], []
        for match in range(max(2, round(pairing.matches * self._share))):
            players, numbers = (
                seated(pairing.first, pairing.second),
                range(match * SHORT, (match + 1) * SHORT),
            )
            result = play_hands(GAMES[pairing.game], players, seed, numbers)
            if any(faults.first for faults in result.faults):
                sys.exit(f"A strategy of {pairing} has faults.")
            matches.append(result.sums)
            totals = [(0.0, 0.0), *map(_totals, result.steps)]
            hands += [(after[0] - before[0], after[1] - before[1]) for before, after in pairwise(totals)]
        return matches, hands

    def _resampled(self, hands: list[tuple[float, float]], size: int) -> list[MatchSums]:
        """Matches drawn from the hands that were played, half from each position."""
        rng, positions, matches = random.Random(self._seed), (hands[1::2], hands[::2]), []
        for _ in range(round(RESAMPLED_MATCHES * self._share)):
            drawn = [rng.choices(position, k=size // 2) for position in positions]
            matches.append(
                MatchSums(*(Sums.of(hand[kind] for hand in each) for kind in (0, 1) for each in drawn))
            )
        return matches

    def games(self) -> None:
        rows = []
        for name, game in sorted(GAMES.items(), key=lambda item: item[1].form):
            played: list[Played] = []
            hands = range(max(SHORT, round(RATIO_HANDS * self._share)))
            sums = play_hands(game, seated("book", "caller"), self._seed, hands, played.append).sums
            ratio = sums.adjusted.ci95 / sums.raw.ci95
            widths = f"{sums.raw.ci95:.1f}", f"{sums.adjusted.ci95:.1f}"
            verdict = self.judged(f"{ratio:.2f}", is_met=ratio <= MOST_RATIO)
            family = variant_of(game).form.name
            rows.append((family, f"`{name}`", game.limit, *widths, verdict, *_costs(played[:TIMED_HANDS])))
        costs = "Table, µs", f"Evaluator, µs in {BATCH}s", "Evaluator, µs alone"
        print_table(("Family", "Game", "Limit", "Raw ±", "Adjusted ±", "Ratio", *costs), rows)


def _totals(sums: MatchSums) -> tuple[float, float]:
    return (
        sums.won_dealing.total + sums.won_not_dealing.total,
        sums.adjusted_dealing.total + sums.adjusted_not_dealing.total,
    )


def _costs(played: list[Played]) -> list[int]:
    """Microseconds of CPU a hand: to ask, and to answer in batches and singly."""
    game, times = game_to_proto(played[0].hand.game), [time.process_time()]
    questions = [luck_question(each.hand, game, str(at).encode()) for at, each in enumerate(played)]
    times.append(time.process_time())
    for size in (BATCH, 1):
        for start in range(0, len(questions), size):
            lucks(questions[start : start + size])
        times.append(time.process_time())
    return [round(1e6 * (end - start) / len(played)) for start, end in pairwise(times)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trial", action="store_true", help="a fiftieth of the counts, on a seed for tuning")
    report = Report(1, 0.02) if parser.parse_args().trial else Report(SEED, 1)
    report.pairings()
    report.games()
    print(f"Misses: {report.misses}. CPU: {time.process_time():.0f} s.")
    sys.exit(report.misses > 0)


if __name__ == "__main__":
    main()
