"""The ladder's tables: what a row holds, and what it must show."""

import time
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from poque.arena.exploit.measure import Finding
from poque.arena.match import rotated_gains
from poque.arena.players import Player
from poque.client import Action, Turn
from poque.rules.games import GAMES
from poque.strategies import sharp
from tools.ladder import matches
from tools.ladder.dozen import DOZEN
from tools.ladder.matches import RELEASED, SEED, plain_match
from tools.ladder.released import RELEASED_GAMES, released_sharp

TOURNAMENTS, LEAST_WINS = 600, 132
SHORT_RUNS, SHORT_RUN_HANDS, COVERING_ZERO = 1_000, 200, range(930, 971)
TIMED_DEALS = 40


class Row(NamedTuple):
    order: float  # the worst for `sharp` is the least
    cells: list[str]
    misses: list[str]
    notes: tuple[str, ...] = ()


class Part(NamedTuple):
    columns: list[str]
    row: Callable[[str], Row]
    games: Collection[str] = GAMES


def _cell(finding: Finding) -> str:
    return f"{finding.win_rate:+.1f} ± {finding.ci95:.1f}".replace("-", "−")


def _note(finding: Finding) -> str:
    return f"{finding.how}: {_cell(finding)} in {finding.hands:,} hands"


def _must_win(findings: list[Finding]) -> list[str]:
    return [_note(finding) for finding in findings if finding.at_least <= 0]


def _must_not_win(game: str, findings: list[Finding]) -> list[str]:
    def is_shown(finding: Finding) -> bool:
        is_narrow = finding.ci95 <= matches.narrow_enough(GAMES[game])
        return finding.win_rate < -finding.ci95 or (is_narrow and finding.at_least <= 0)

    return [_note(finding) for finding in findings if not is_shown(finding)]


def tricks(game: str) -> Row:
    found = matches.best_trick(game, "sharp")
    dozen = [matches.against_sharp(game, name, strategy) for name, strategy in DOZEN.items()]
    best = max(dozen, key=lambda finding: finding.win_rate)
    misses, notes = _must_not_win(game, [found, *dozen]), tuple(map(_note, [found, *dozen]))
    return Row(
        -max(found.win_rate, best.win_rate), [_cell(found), _cell(best), f"`{best.how}`"], misses, notes
    )


def local_best(game: str) -> Row:
    now, before = (matches.local_best(game, name) for name in ("sharp", RELEASED))
    return Row(-now.win_rate, [_cell(now), _cell(before)], [])


def rivals(game: str) -> Row:
    hands = {"book": matches.hands_against_book(GAMES[game]), "caller": 2_000, "random": 2_000}
    wins = [plain_match(game, "sharp", name, count) for name, count in hands.items()]
    cells, misses, notes = [*map(_cell, wins), ""], _must_win(wins), [*map(_note, wins)]
    if game in RELEASED_GAMES:
        theirs = matches.against_sharp(game, RELEASED, released_sharp())
        cells[-1] = _cell(theirs._replace(win_rate=-theirs.win_rate))
        misses, notes = misses + _must_not_win(game, [theirs]), [*notes, _note(theirs)]
    return Row(wins[0].win_rate, cells, misses, tuple(notes))


def beatable(game: str) -> Row:
    """That the search can fail a bot."""
    found = [matches.best_trick(game, name) for name in (RELEASED, "book", "caller")]
    return Row(0, [f"{_cell(finding)}: {finding.how}" for finding in found], _must_win(found))


def tournaments(game: str) -> Row:
    wins = sum(matches.sharp_wins(game, number) for number in range(TOURNAMENTS))
    return Row(wins, [str(wins)], [f"{wins} wins"] if wins < LEAST_WINS else [])


def book(game: str) -> Row:
    hands = {"caller": 2_000, "random": 2_000 if game in RELEASED_GAMES else 4_000}
    share = 4 if GAMES[game].limit == "fixed" and game not in RELEASED_GAMES else 1
    wins = [plain_match(game, "book", name, count // share) for name, count in hands.items()]
    return Row(wins[0].win_rate, [*map(_cell, wins)], _must_win(wins))


def intervals(_game: str) -> Row:
    """`random` against itself, the release's games in turn."""
    games = [RELEASED_GAMES[run % len(RELEASED_GAMES)] for run in range(SHORT_RUNS)]
    runs = [
        plain_match(game, "random", "random", SHORT_RUN_HANDS, SEED + run) for run, game in enumerate(games)
    ]
    covered = sum(abs(run.win_rate) <= run.ci95 for run in runs)
    return Row(0, [str(covered)], [] if covered in COVERING_ZERO else [f"{covered} cover zero"])


def times(game: str) -> Row:
    """At a table of the usual size. `sharp` has one seat, so that nothing is worked out for it by another."""
    seconds = []

    def play(turn: Turn) -> Action:
        began = time.process_time()
        action = sharp.play(turn)
        seconds.append(time.process_time() - began)
        return action

    others = [matches.seat("caller") for _ in range(GAMES[game].default_seats - 1)]
    rotated_gains(GAMES[game], [Player("sharp", play), *others], SEED, range(TIMED_DEALS), None)
    median, high, most = 1000 * np.quantile(seconds, [0.5, 0.99, 1])
    return Row(-high, [f"{median:.2f}", f"{high:.1f}", f"{most:.0f}"], [])


PARTS = {
    "times": Part(["Median turn, ms", "99th percentile", "Slowest"], times),
    "beatable": Part(["The release's `sharp`", "`book`", "`caller`"], beatable, ["draw-1895"]),
    "tournaments": Part([f"Wins of {TOURNAMENTS}"], tournaments, ["draw-1895", "holdem"]),
    "rivals": Part(["v `book`", "v `caller`", "v `random`", "v the release's `sharp`"], rivals),
    "tricks": Part(["The trick found", "The best of the dozen", "Which"], tricks),
    "local-best": Part(["Against `sharp`", "Against the release's"], local_best, RELEASED_GAMES),
    "book": Part(["`book` v `caller`", "`book` v `random`"], book),
    "intervals": Part([f"Intervals of {SHORT_RUNS:,} that cover zero"], intervals, RELEASED_GAMES[:1]),
}
