"""What each hand does, as an SVG picture."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from poque.rules.cards import RANKS
from poque.rules.games import Game
from poque.rules.strength.ranking import deciding_ranks, ranking_of
from poque.strategies.solved.solution import LEAST_RAISE, MOST_RAISE, Solution
from tools.equilibrium.hands import Hands

_WIDTH, _LEFT, _RIGHT = 940, 170, 920
_BAND, _GAP, _LETTER = 58, 8, 5.5  # a band's height, the space under it, and a letter's width
_INK, _FAINT = "#222", "#999"
_FOLD, _CALL = "#dedede", "#5b9bd1"
_RAISES = {2: "#fbd96b", 3: "#f6ae45", 4: "#ec7c30", 6: "#cf3f27", 8: "#7f1220"}
# Who speaks and when: whether the dealer called, and the raises since.
_TURNS = [
    ("The dealer", "speaking first", False, []),
    ("The age", "after a call", True, []),
    ("The age", "after a raise of 1", False, [LEAST_RAISE]),
    ("The dealer", "who called, raised by 1", True, [LEAST_RAISE]),
    ("The dealer", "who called, raised by 4", True, [MOST_RAISE]),
]
_GAME_HEIGHT = len(_TURNS) * (_BAND + _GAP) + 72


def picture(solved: Sequence[tuple[Game, Hands, Solution]]) -> str:
    height = 44 + len(solved) * _GAME_HEIGHT
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        f'height="{height}" font-family="sans-serif" font-size="12" fill="{_INK}">',
        "<title>What each hand does</title>",
        _box(0, 0, _WIDTH, height, "#fff"),
        *_legend(),
    ]
    for place, each in enumerate(solved):
        parts += _game(*each, top=72 + place * _GAME_HEIGHT)
    return "\n".join([*parts, "</svg>", ""])


def _legend() -> Iterator[str]:
    raises = {f"raise by {size / LEAST_RAISE:g}": colour for size, colour in _RAISES.items()}
    for place, (words, colour) in enumerate(({"fold": _FOLD, "call": _CALL} | raises).items()):
        left = _LEFT + 108 * place
        yield _box(left, 16, 14, 14, colour)
        yield _text(left + 20, 27, words)


def _game(game: Game, hands: Hands, solution: Solution, top: int) -> Iterator[str]:
    shares = np.bincount(hands.groups, hands.shares)
    edges = _LEFT + (_RIGHT - _LEFT) * np.append(0, shares.cumsum())
    yield _text(20, top - 6, game.name, 'font-size="16" font-weight="bold"')
    yield _text(_LEFT, top - 6, "← weakest hands")
    yield _text(_RIGHT, top - 6, "strongest hands →", 'text-anchor="end"')
    for who, when, called, raises in _TURNS:
        yield _text(20, top + 25, who, 'font-weight="bold"')
        yield _text(20, top + 41, when)
        yield from _band(solution, called, raises, edges, top)
        top += _BAND + _GAP
    yield from _axis(game, solution.floors, edges, top - _GAP)


def _band(solution: Solution, called: bool, raises: list[int], edges: np.ndarray, top: int) -> Iterator[str]:
    """Each colour is filled from the foot up to its running total, over the one before."""
    colours = [_FOLD, _CALL, *(_RAISES[size] for size in solution.sizes_to_make(len(raises)))]
    chances = np.zeros((len(solution.floors), len(colours)))
    for group, strength in enumerate(solution.floors):
        if weights := solution.weights(strength, called, raises):
            chances[group] = np.divide(weights, sum(weights))
    foot = top + _BAND
    for action, colour in enumerate(colours):
        heights, steps, end = (foot - _BAND * chances[:, action:].sum(axis=1)).round(1), "", 0
        for height, run in groupby(heights.tolist()):
            end += len(list(run))
            steps += f"V{height:g}H{edges[end]:.1f}"
        yield f'<path d="M{_LEFT} {foot}{steps}V{foot}Z" fill="{colour}"/>'
    yield _box(_LEFT, top, _RIGHT - _LEFT, _BAND, "none", f'stroke="{_FAINT}" stroke-width="0.5"')


def _axis(game: Game, floors: Sequence[int], edges: np.ndarray, top: int) -> Iterator[str]:
    """The rank that decides first, and under it the category, where there is room to write them."""
    categories = [ranking_of(game).category(strength).replace("-", " ") for strength in floors]
    ranks = [RANKS[deciding_ranks(strength)[0]] for strength in floors]
    for keys, drop in ((zip(categories, ranks, strict=True), 15), (zip(categories), 32)):
        end = 0
        for (*_, words), run in groupby(keys):
            start, end = end, end + len(list(run))
            left, right = edges[start], edges[end]
            if right - left >= _LETTER * len(words) + 4:
                yield _text((left + right) / 2, top + drop, words, 'text-anchor="middle"')
                ticks = "".join(f"M{edge:.1f} {top}v{drop + 2}" for edge in (left, right))
                yield f'<path d="{ticks}" stroke="{_FAINT}"/>'


def _box(left: float, top: float, width: float, height: float, colour: str, more: str = "") -> str:
    return f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{colour}" {more}/>'


def _text(left: float, foot: float, words: str, more: str = "") -> str:
    return f'<text x="{left:.1f}" y="{foot}" {more}>{words}</text>'
