"""The running result of a match, as an SVG picture."""

import math
from collections.abc import Iterable
from html import escape

from poque.arena.league import LeagueResult
from poque.arena.match import Result

_WIDTH, _HEIGHT = 760, 420
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 730, 70, 365
_POINTS = 200
_INK, _FAINT, _LINE = "#222", "#e4e4e4", "#1f5fa8"


def plot(result: Result | LeagueResult, title: str) -> str:
    """The win rate so far, inside its 95% interval."""
    running = result.running(_POINTS)
    # The first intervals are so wide that they would flatten the rest, so they run off the picture.
    settled = running[len(running) // 10 :]
    lowest = min(0, *(rate - half for _, rate, half in settled))
    highest = max(0, *(rate + half for _, rate, half in settled))
    step = _round_step(highest - lowest or 1)
    rates = [step * tick for tick in range(math.floor(lowest / step), math.floor(highest / step) + 2)]
    stride = max(1, int(_round_step(result.hands)))

    def x(hands: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * hands / result.hands, 1)

    def y(rate: float) -> float:
        share = (rate - rates[0]) / (rates[-1] - rates[0])
        return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)

    def points(pairs: Iterable[tuple[int, float]]) -> str:
        return " ".join(f"{x(hands)},{y(rate)}" for hands, rate in pairs)

    band = [(hands, rate + half) for hands, rate, half in running]
    band += [(hands, rate - half) for hands, rate, half in reversed(running)]
    _, last_rate, last_half = running[-1]
    summary = f"{last_rate:+,.1f} ± {last_half:,.1f} least bets per 100 hands, with the 95% interval"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" '
        f'height="{_HEIGHT}" font-family="sans-serif" font-size="13" fill="{_INK}" role="img">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="#fff"/>',
        f'<clipPath id="frame"><path d="M{_LEFT} {_TOP}H{_RIGHT}V{_BOTTOM}H{_LEFT}z"/></clipPath>',
        f'<text x="{_LEFT}" y="28" font-size="17" font-weight="bold">{escape(title)}</text>',
        _text(_LEFT, 50, summary, "start"),
        _text((_LEFT + _RIGHT) / 2, _BOTTOM + 42, "hands played", "middle"),
    ]
    for rate in rates:
        parts.append(f'<path d="M{_LEFT} {y(rate)}H{_RIGHT}" stroke="{_FAINT if rate else _INK}"/>')
        parts.append(_text(_LEFT - 8, y(rate) + 4, f"{rate:,g}", "end"))
    for hands in range(0, result.hands + 1, stride):
        parts.append(_text(x(hands), _BOTTOM + 20, f"{hands:,}", "middle"))
    line = points((hands, rate) for hands, rate, _ in running)
    parts += [
        f'<g clip-path="url(#frame)"><polygon points="{points(band)}" fill="{_LINE}" opacity="0.18"/>',
        f'<polyline points="{line}" fill="none" stroke="{_LINE}" stroke-width="2"/></g>',
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, that cuts the span into at most seven."""
    power = 10.0 ** math.floor(math.log10(span / 7))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * 7 >= span)
