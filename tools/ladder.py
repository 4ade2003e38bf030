"""The long measurements of the house bots, as Markdown for docs/bots.md. Exits 1 if any target is missed.

The seed and the counts were fixed before the first run. Strategies are tuned on seeds under 1,000 only.
"""

import argparse
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from sparring import raiser, rock

from poque.arena.freezeout import play_freezeout
from poque.arena.match import Result, play_deals
from poque.arena.players import Player, load
from poque.arena.pool import cores
from poque.rules.games import GAMES
from poque.strategies.percentiles import is_five_card_high

SEED = 1895
HANDS = {
    ("book", "caller"): 2_000,
    ("book", "random"): 2_000,
    ("sharp", "book"): 10_000,
    ("sharp", "caller"): 2_000,
    ("sharp", "random"): 2_000,
    ("sharp", "raiser"): 4_000,
    ("sharp", "rock"): 10_000,
}
SHARP_GAMES = [name for name, game in GAMES.items() if is_five_card_high(game)]
# In every other game sharp plays as book, so book alone is measured.
BOOK_HANDS = {("book", "caller"): 2_000, ("book", "random"): 4_000}
FIXED_LIMIT_SHARE = 4  # such games need only one in so many of those hands
# In tuning, sharp's lead over the two sound players was smallest for its noise in these games.
CLOSE_GAMES, CLOSE_OPPONENTS, CLOSE_HANDS = ("all-jacks", "eight-handed"), ("book", "rock"), 20_000
SHORT_RUNS, SHORT_RUN_HANDS, COVERING_ZERO = 1_000, 200, range(930, 971)
TOURNAMENTS, LEAST_WINS = 600, 132


class Pair(NamedTuple):
    game: str
    first: str
    second: str


def seat(name: str) -> Player:
    return Player(name, {"raiser": raiser, "rock": rock}.get(name) or load(name))


def hands_for(pair: Pair) -> int:
    if pair.game not in SHARP_GAMES:
        hands = BOOK_HANDS[pair.first, pair.second]
        return hands // FIXED_LIMIT_SHARE if GAMES[pair.game].limit == "fixed" else hands
    is_close = pair.game in CLOSE_GAMES and pair.second in CLOSE_OPPONENTS
    return CLOSE_HANDS if is_close else HANDS[pair.first, pair.second]


def play_pair(pair: Pair) -> Result:
    deals = range(hands_for(pair) // 2)
    return play_deals(GAMES[pair.game], [seat(pair.first), seat(pair.second)], SEED, deals)


def covers_zero(run: int) -> bool:
    """The games take turns."""
    game = GAMES[SHARP_GAMES[run % len(SHARP_GAMES)]]
    players = [seat("random"), seat("random")]
    return play_deals(game, players, SEED + run, range(SHORT_RUN_HANDS // 2)).winner is None


def sharp_wins(tournament: int) -> bool:
    players = [seat("sharp"), *(seat("book") for _ in range(5))]
    winner = play_freezeout(GAMES["draw-1895"], players, f"{SEED}/{tournament}")[0]
    if faults := [player.faults.first for player in players if player.faults.first]:
        raise RuntimeError(faults[0])
    return winner == 0


Mapper = Callable[..., Iterable]


def win_rates(each: Mapper, games: list[str]) -> list[str]:
    misses = _table(each, [game for game in games if game in SHARP_GAMES], HANDS)
    return misses + _table(each, [game for game in games if game not in SHARP_GAMES], BOOK_HANDS)


def _table(each: Mapper, games: list[str], pairs: dict[tuple[str, str], int]) -> list[str]:
    if not games:
        return []
    print("\n| game | " + " | ".join(f"`{first}` v `{second}`" for first, second in pairs) + " |")
    print("|---|" + "--:|" * len(pairs))
    print("| hands | " + " | ".join(f"{hands:,}" for hands in pairs.values()) + " |")
    results = iter(each(play_pair, [Pair(game, *pair) for game in games for pair in pairs]))
    misses = []
    for game in games:
        cells = []
        for first, second in pairs:
            result = next(results)
            cell = f"{result.win_rate:.1f} ± {result.ci95:.1f}"
            if result.winner != 0:
                misses.append(f"{first} against {second} at {game}: {cell}")
            misses += [f"{game}: {faults.first}" for faults in result.faults if faults.first]
            cells.append(cell if result.winner == 0 else f"**{cell}**")
        print(f"| `{game}` | " + " | ".join(cells) + " |", flush=True)
    return misses


def intervals(each: Mapper, _games: list[str]) -> list[str]:
    covered = sum(each(covers_zero, range(SHORT_RUNS)))
    line = f"random against itself: {covered} of {SHORT_RUNS:,} intervals cover zero"
    print(line, flush=True)
    return [] if covered in COVERING_ZERO else [line]


def tournaments(each: Mapper, _games: list[str]) -> list[str]:
    wins = sum(each(sharp_wins, range(TOURNAMENTS)))
    line = f"sharp against five books: {wins} wins in {TOURNAMENTS} tournaments"
    print(line, flush=True)
    return [] if wins >= LEAST_WINS else [line]


PARTS = {"win-rates": win_rates, "intervals": intervals, "tournaments": tournaments}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=cores(), help="processes (default: one a core)")
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; may be repeated")
    parser.add_argument("--game", choices=GAMES, action="append", help="one row of the win rates")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs is at least 1")
    misses = []
    with ProcessPoolExecutor(arguments.jobs) as pool:
        each: Mapper = map if arguments.jobs == 1 else pool.map
        for part in arguments.only or PARTS:
            misses += PARTS[part](each, arguments.game or list(GAMES))
            print()
    print("\n".join(f"MISSED: {miss}" for miss in misses) or "Every target was met.")
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
