"""Measures the fair-play report on seasons with and without a giver. docs/fair-play.md has the figures.

`python tools/fair_play.py 5 9` plays only seasons 5 to 9.
"""

import gc
import sys
from random import Random
from typing import get_args

from club import Club, Gifts, Way, blend, raises

from poque.archive.fair_play.choices import Play
from poque.archive.fair_play.pairs import weigh
from poque.client import Turn
from poque.rules.games import named_game
from poque.strategies import book, caller, random, sharp

# By turns: a taker who plays as usual, a taker who is in on it, and no giver.
SEASONS = 30
NIGHTS = ["holdem", "draw-1895", "modern-draw"] * 6 + ["modern-stud", "all-jacks"]
FIELD = [
    sharp.play,
    *[book.play] * 3,
    *(blend(caller.play, share) for share in (0.15, 0.25, 0.4, 0.6, 0.9)),
    *(blend(raises, share) for share in (0.04, 0.08, 0.15)),
    *(blend(Turn.default, share) for share in (0.1, 0.2, 0.35)),
    *(blend(random.play, share) for share in (0.04, 0.12, 0.25)),
]
MEMBERS = {f"m{number}": f"m{number}" for number in range(len(FIELD))}


def season(number: int) -> dict[str, bool]:
    luck, ways = Random(f"fair season {number}"), get_args(Way)
    giver, taker = luck.sample(range(len(FIELD)), 2)
    gifts = Gifts(giver, taker, ways[number // 3 % len(ways)], number % 3 == 2) if number % 3 else None
    club, play = Club(FIELD, luck, [gifts] if gifts else []), Play()
    for night, game in enumerate(NIGHTS):
        play.add(club.night(str(night), named_game(game)))
    pairs = weigh(play, MEMBERS, len(FIELD) ** 2).pairs
    is_guilty = [bool(gifts) and {pair.giver, pair.taker} == {f"m{giver}", f"m{taker}"} for pair in pairs]
    honest = [pair for pair, guilty in zip(pairs, is_guilty, strict=True) if not guilty]
    is_false = any(pair.flagged for pair in honest)

    least = min((pair.chance for pair in honest), default=1)
    told = f"Season {number}: {play.hands:,} hands; the oddest honest pair has a chance of {least:.2g}"
    if not gifts:
        print(told, flush=True)
        return {"Honest seasons that flag anyone": is_false}
    place = is_guilty.index(True) + 1 if any(is_guilty) else 0
    found = f"in place {place} with {pairs[place - 1].chance:.2g}" if place else "not listed"
    whom = "a taker who " + ("is in on it" if gifts.is_taker_in_on_it else "plays as usual")
    gave = f"{gifts.way} {gifts.given} of {gifts.contested} pots to {whom}"
    print(f"{told}; the giver {gave}, and is {found}", flush=True)
    return {
        "Seasons with a giver in which the pair heads the report": place == 1,
        f"Of those, with {whom}": place == 1,
        "Seasons with a giver in which the pair is flagged": bool(place) and pairs[place - 1].flagged,
        "Seasons with a giver in which an honest pair is flagged": is_false,
    }


def main() -> None:
    gc.set_threshold(100_000)  # a season keeps many small objects, and few are garbage
    first, last = map(int, sys.argv[1:] or (1, SEASONS))
    results = [season(number) for number in range(first, last + 1)]
    for measure in dict.fromkeys(name for result in results for name in result):
        counted = [result[measure] for result in results if measure in result]
        print(f"{measure}: {sum(counted)} of {len(counted)}")


if __name__ == "__main__":
    main()
