"""Rebuilds the tables of `solved`, measures them as Markdown for docs/solved.md, and draws its picture.

Exits 1 if a target is missed. The seed, the counts and the tolerance were fixed before the first match.
"""

import argparse
import sys
from pathlib import Path
from statistics import fmean

import numpy as np

from poque.rules.games import Game
from poque.strategies.solved import SOLVED_GAMES, table_file
from poque.strategies.solved.solution import LEAST_RAISE, MOST_RAISE, Solution
from tools.equilibrium.hands import Hands
from tools.equilibrium.matches import PER_100_HANDS, best_response, caller, odd_raiser, play_match
from tools.equilibrium.picture import picture
from tools.equilibrium.response import most_gain
from tools.equilibrium.solve import hands_of, solve
from tools.equilibrium.tree import SEATS

PARTS = "solve", "measure", "draw"
PICTURE = Path(__file__).parents[2] / "docs/solved.svg"
# The best response's sizes, for a hand's first raise, its second and so on, in steps of so many blinds.
MENU = [np.arange(LEAST_RAISE, MOST_RAISE + step, step).tolist() for step in (0.5, 0.5, 1, 3, 3, 3)]
MOST_GAIN = 1  # least bets per 100 hands, over both seats
SEED, RESPONSE_DEALS, OTHER_DEALS = 1829, 100_000, 25_000
# Eighteen figures are compared, so one would often fall outside a 95% interval by chance.
MOST_STANDARD_ERRORS = 3
_COLUMNS = "as dealer", "as age", "over both seats"


def measure(game: Game, hands: Hands, solution: Solution) -> list[str]:
    """Returns the misses."""
    print(
        f"\n| Against `solved` at `{game.name}` | Hands | " + " | ".join(map(str.capitalize, _COLUMNS)) + " |"
    )
    print("|---|--:|--:|--:|--:|")
    bounds = [PER_100_HANDS * most_gain(hands, solution, seat, MENU) for seat in SEATS]
    _row("any opponent, at most", "", [f"{bound:+.3f}" for bound in (*bounds, fmean(bounds))])
    misses = [f"{game.name}: an opponent may gain {fmean(bounds):.3f}"] if fmean(bounds) > MOST_GAIN else []
    for opponent, deals in (
        (best_response(hands, solution, MENU), RESPONSE_DEALS),
        (caller(hands, solution), OTHER_DEALS),
        (odd_raiser(hands, solution), OTHER_DEALS),
    ):
        computed, played = [*opponent.gains, fmean(opponent.gains)], play_match(game, opponent, SEED, deals)
        _row(f"{opponent.name}, computed", "", [f"{gain:+.3f}" for gain in computed])
        cells = [f"{gain:+.1f} ± {1.96 * error:.1f}" for gain, error in played]
        _row(f"{opponent.name}, played", f"{2 * deals:,}", cells)
        misses += [
            f"{game.name}: {opponent.name} {column} gained {gain:+.1f}, not {expected:+.1f}"
            for column, expected, (gain, error) in zip(_COLUMNS, computed, played, strict=True)
            if abs(gain - expected) > MOST_STANDARD_ERRORS * error
        ]
    return misses


def _row(name: str, hands: str, cells: list[str]) -> None:
    print("| " + " | ".join([name, hands, *cells]) + " |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; may be repeated")
    parts = parser.parse_args().only or PARTS
    solved, misses = [], []
    for game in SOLVED_GAMES:
        hands = hands_of(game)
        if "solve" in parts:
            solve(hands).save(table_file(game))
        solution = Solution.load(table_file(game))
        solved.append((game, hands, solution))
        if "measure" in parts:
            misses += measure(game, hands, solution)
    if "draw" in parts:
        PICTURE.write_text(picture(solved), "utf-8")
    if "measure" in parts:
        print("\n" + ("\n".join(f"MISSED: {miss}" for miss in misses) or "Every target was met."))
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
