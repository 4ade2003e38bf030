"""Each figure of the ladder. Seed, counts and rules were fixed before the first run, and tuning uses seeds
under 1,000 only.
"""

from poque.arena.exploit import measure
from poque.arena.exploit.measure import Finding
from poque.arena.freezeout import play_freezeout
from poque.arena.match import Result, play_deals
from poque.arena.players import Player, load
from poque.client import Strategy
from poque.rules.games import GAMES, Game
from tools.ladder.released import released_sharp

SEED = 1895
RELEASED = "the release's sharp"
SEARCH_HANDS = LOCAL_HANDS = 2_000  # as `poque exploit` has them
CONFIRMING_HANDS = 4_000  # of a trick that was found against another bot
# An opponent of `sharp` plays in blocks until its interval is narrow enough to say that it does not win,
# or until it is losing by twice the interval.
BLOCK_HANDS, LEAST_HANDS, MOST_HANDS = 500, 2_000, 100_000
# `book` makes few plain mistakes in jack pots and stud, so there a lead takes more hands to show.
_AGAINST_BOOK = {
    **dict.fromkeys(("all-jacks", "eight-handed"), 100_000),
    **dict.fromkeys(("stud-1864", "seven-stud", "stud-8"), 60_000),
    **dict.fromkeys(
        ("modern-stud", "limit-holdem", "omaha-8", "single-draw", "triple-draw", "badugi"), 10_000
    ),
}


def hands_against_book(game: Game) -> int:
    return _AGAINST_BOOK.get(game.name, 30_000)


def narrow_enough(game: Game) -> float:
    return 10 if game.limit in ("fixed", "spread") else 50


def seat(name: str) -> Player:
    return Player(name, released_sharp() if name == RELEASED else load(name))


def _unseen(_share: float) -> None:
    pass


def _finding(how: str, result: Result) -> Finding:
    if faults := [each.first for each in result.faults if each.first]:
        raise RuntimeError(faults[0])
    return Finding(how, result.hands, result.win_rate, result.ci95)


def plain_match(game: str, first: str, second: str, hands: int, seed: int = SEED) -> Finding:
    return _finding(second, play_deals(GAMES[game], [seat(first), seat(second)], seed, range(hands // 2)))


def against_sharp(game: str, how: str, strategy: Strategy) -> Finding:
    players, result = [Player("opponent", strategy), seat("sharp")], Result()
    for hands in range(0, MOST_HANDS, BLOCK_HANDS):
        result.add(play_deals(GAMES[game], players, SEED, range(hands // 2, (hands + BLOCK_HANDS) // 2)))
        is_settled = result.ci95 <= narrow_enough(GAMES[game]) or result.win_rate < -2 * result.ci95
        if result.hands >= LEAST_HANDS and is_settled:
            break
    return _finding(how, result)


def best_trick(game: str, name: str) -> Finding:
    trick = measure.best_trick(GAMES[game], seat(name), SEED, SEARCH_HANDS // 2, _unseen)
    if name == "sharp":
        return against_sharp(game, trick.in_words(GAMES[game]), trick.play)
    return measure.confirmed(GAMES[game], trick, seat(name), SEED, CONFIRMING_HANDS // 2, _unseen)


def local_best(game: str, name: str) -> Finding:
    return measure.local_best(GAMES[game], seat(name), SEED, LOCAL_HANDS // 2, _unseen)


def sharp_wins(game: str, tournament: int) -> bool:
    players = [seat("sharp"), *(seat("book") for _ in range(5))]
    winner = play_freezeout(GAMES[game], players, f"{SEED}/{tournament}")[0]
    if faults := [player.faults.first for player in players if player.faults.first]:
        raise RuntimeError(faults[0])
    return winner == 0
