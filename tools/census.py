"""Ranks all 133,784,560 hands of seven cards. Exits 1 unless it finds the known counts."""

import sys
import time
from collections import Counter
from itertools import combinations
from math import comb

import numpy as np

from poque.rules.games import GAMES
from poque.rules.strength.judge_batch import every_set, strengths
from poque.rules.strength.judges import judges_of
from poque.rules.strength.ranking import CATEGORY_SHIFT

KNOWN = {
    "straight-flush": 41_584,
    "four-of-a-kind": 224_848,
    "full-house": 3_473_184,
    "flush": 4_047_644,
    "straight": 6_180_020,
    "three-of-a-kind": 6_461_620,
    "two-pair": 31_433_400,
    "pair": 58_627_800,
    "nothing": 23_294_460,
    "hands": 133_784_560,
    "distinct values": 4_824,
}


def census() -> Counter[str]:
    game = GAMES["holdem"]
    [judge] = judges_of(game)
    pack = np.array([sorted(game.cards)], np.uint8)
    fives = every_set(pack, 5)
    seen = np.zeros(len(judge.categories) << CATEGORY_SHIFT, bool)
    found: Counter[str] = Counter()
    # Each hand once: its last two cards in the pack, with every five that come before them.
    for sixth, seventh in combinations(range(5, pack.size), 2):
        ranked = strengths(judge, pack[:, [sixth, seventh]], fives[: comb(sixth, 5)])
        seen[ranked] = True
        counts = np.bincount(ranked >> CATEGORY_SHIFT, minlength=len(judge.categories)).tolist()
        found.update(dict(zip(judge.categories, counts, strict=True)), hands=len(ranked))
    found["distinct values"] = int(seen.sum())
    return found


def main() -> int:
    began = time.process_time()
    found = census()
    for name, known in KNOWN.items():
        print(f"{name:<16}{found[name]:>12,}" + f"  WRONG: there are {known:,}" * (found[name] != known))
    print(f"{time.process_time() - began:.1f} s of processor time")
    return int(found != KNOWN)


if __name__ == "__main__":
    sys.exit(main())
