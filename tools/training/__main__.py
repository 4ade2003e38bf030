"""Builds `sharp`'s tables again, in place."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from poque.arena.pool import cores
from poque.rules.games import GAMES
from poque.strategies.sharp.blueprint import TABLES
from tools.training.tables import train


def _train(name: str) -> str:
    began = time.process_time()
    gains = train(GAMES[name], Path(str(TABLES)))
    depth, gain = next(iter(gains.items()))
    return (
        f"{name}: {time.process_time() - began:.0f} s; {depth} deep, p1 gains {100 * gain:+.1f} per 100 hands"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=GAMES, action="append", help="one game; may be repeated")
    with ProcessPoolExecutor(cores()) as pool:
        # The last are the slowest, so they go first.
        for line in pool.map(_train, parser.parse_args().game or reversed(GAMES)):
            print(line, flush=True)
    print(f"{sum(file.stat().st_size for file in Path(str(TABLES)).glob('*.npz')) / 1e6:.1f} MB in all")


if __name__ == "__main__":
    main()
