"""Measures the house bots, and prints the tables of docs/bots.md. Exits 1 if any target is missed."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor

from poque.arena.pool import cores
from poque.rules.games import GAMES
from tools.ladder.parts import PARTS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=cores(), help="processes (default: one a core)")
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; may be repeated")
    parser.add_argument("--game", choices=GAMES, action="append", help="one row; may be repeated")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs is at least 1")
    misses = []
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for name in arguments.only or PARTS:
            part = PARTS[name]
            games = [game for game in arguments.game or GAMES if game in part.games]
            rows = []
            for game, row in zip(games, pool.map(part.row, games), strict=True):
                print(f"{name}, {game}: {' | '.join([*row.cells, *row.notes])}", file=sys.stderr, flush=True)
                rows.append((row.order, " | ".join([f"`{game}`", *row.cells])))
                misses += [f"{name}, {game}: {miss}" for miss in row.misses]
            print(f"\n| game | {' | '.join(part.columns)} |\n|---|{'--:|' * len(part.columns)}")
            print(*(f"| {line} |" for _, line in sorted(rows)), sep="\n", flush=True)
    print("\n" + ("\n".join(f"MISSED: {miss}" for miss in misses) or "Every target was met."))
    return bool(misses)


if __name__ == "__main__":
    sys.exit(main())
