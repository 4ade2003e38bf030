"""A league's standings, crosstable and matches, as lines for a person."""

from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len

from poque.cli.naming import by_entry
from poque.cli.render.amounts import clock_face, tenths
from poque.cli.render.output import Figure, table
from poque.plan.league import BLOCK_HANDS
from poque.v1.league_pb2 import GetCrosstableResponse, LeagueStanding, Score
from poque.v1.tournament_pb2 import Entry
from poque.wire.crosstable import Pairing, is_clear, pairings, score_grid
from poque.words import counted

_SCORE_HEADINGS = ("Adjusted", "±", "Raw", "±")
_KEY = (
    "Scores are least bets won per 100 hands, with 95% intervals. The adjusted score is the raw one less the",
    f"luck of the cards, and gives the places. Scores move on {BLOCK_HANDS} hands at a time.",
)
_PLOT_ROWS, _PLOT_WIDTH = 10, 45


def names_in(crosstable: GetCrosstableResponse) -> dict[int, str]:
    return by_entry({each.entry: each.name for each in crosstable.standings})


def standing_lines(
    crosstable: GetCrosstableResponse, entries: Iterable[Entry] = (), most: int | None = None
) -> list[str]:
    """`entries` add their prizes."""
    standings, names = crosstable.standings, names_in(crosstable)
    if not standings:
        return ["No one has entered."]
    prizes = {entry.number: entry.prize for entry in entries}
    rows = (
        (
            each.place or "",
            names[each.entry],
            *_score_cells(_score_of(each)),
            _lead_words(each, below),
            each.score.hands or "",
            each.timeouts,
            each.refused,
            prizes.get(each.entry) or "",
            "removed" * each.removed,
        )
        for each, below in zip(standings[:most], [*standings[1:], None], strict=False)
    )
    headings = ("Place", "Player", *_SCORE_HEADINGS, "Lead on next", "Hands", "Timeouts", "Refused")
    lines = table((*headings, "Prize", "Note"), rows)
    if unshown := len(standings) - len(standings[:most]):
        lines.append(f"and {unshown:,} more")
    return [*lines, "", *_KEY] if any(map(_score_of, standings)) else lines


def grid_lines(crosstable: GetCrosstableResponse, width: int) -> list[str]:
    """In figures if they fit so many columns, and otherwise a sign for each match."""
    grid, names = score_grid(crosstable), names_in(crosstable)
    if not any(map(any, grid)):
        return [f"No match has a score yet. The first comes after {BLOCK_HANDS} hands."]
    players = [(number, names[each.entry]) for number, each in enumerate(crosstable.standings, 1)]
    figures = table(
        ("", "Player", *(f"{number} " for number, _ in players)),
        ((*player, *map(_grid_figure, row)) for player, row in zip(players, grid, strict=True)),
    )
    if max(map(cell_len, figures)) <= width or len(players) <= 4:
        return [*figures, "", "Each row's adjusted gain from each column. A * is clear of chance."]
    ruler = "".join(f"{number:<10}" for number in range(1, len(players) + 1, 10))
    signs = ("".join(map(_grid_sign, row)) for row in grid)
    return [
        *table(
            ("", ruler, "Player"), ((n, row, name) for (n, name), row in zip(players, signs, strict=True))
        ),
        "",
        "Each row against each column: + is ahead and - behind, clear of chance, and . is within chance.",
    ]


def player_lines(crosstable: GetCrosstableResponse, entry: int) -> list[str]:
    names, found = names_in(crosstable), pairings(crosstable)
    own = [each for rival in names if (each := found.get((entry, rival)))]
    rows = (
        (
            each.match.table,
            names[each.rival.entry],
            *_score_cells(each.score),
            _outcome_words(each.score),
            each.match.hands,
            each.own.timeouts,
            each.own.refused,
            Figure(clock_face(each.own.thinking_left.ToMilliseconds())),
        )
        for each in own
    )
    headings = ("Table", "Against", *_SCORE_HEADINGS, "Outcome", "Hands", "Timeouts", "Refused", "Time left")
    return [f"The matches of {names[entry]}", *table(headings, rows), "", *_KEY]


def match_lines(
    pairing: Pairing, running: Sequence[Score], names: Mapping[int, str], hands: int
) -> list[str]:
    """`running` is the first player's, and `hands` the length of a whole match."""
    match, own, rival = pairing.match, names[pairing.own.entry], names[pairing.rival.entry]
    sides = (
        (
            names[side.entry],
            Figure(f"{side.chips:+,}"),
            side.timeouts,
            side.refused,
            Figure(clock_face(side.thinking_left.ToMilliseconds())),
        )
        for side in (pairing.own, pairing.rival)
    )
    lines = [
        f"{own} against {rival}, at table {match.table}: {match.hands:,} of {counted(hands, 'hand')}",
        "",
        *table(("Player", "Chips", "Timeouts", "Refused", "Time left"), sides),
        "",
    ]
    if not running:
        return [*lines, f"It has no score yet. The first comes after {BLOCK_HANDS} hands."]
    scores = [pairing.own_score(each) for each in running]
    verdict = verdict_words(scores[-1], own, rival)
    return [*lines, f"The score of {own} as the match went on", *plot_lines(scores), "", verdict, *_KEY]


def verdict_words(score: Score, own: str, rival: str) -> str:
    if not is_clear(score):
        return "The difference is within chance."
    return f"{own if score.adjusted > 0 else rival} is ahead, clear of chance."


def plot_lines(running: Sequence[Score]) -> list[str]:
    """A row for each of some moments, up to the last: the adjusted score inside its interval, about zero."""
    shown = running[::-1][:: -(-len(running) // _PLOT_ROWS)][::-1]
    least = min(0, *(each.adjusted - each.adjusted_ci95 for each in shown))
    most = max(0, *(each.adjusted + each.adjusted_ci95 for each in shown))

    def column(value: float) -> int:
        return round((value - least) / (most - least or 1) * (_PLOT_WIDTH - 1))

    def bar(score: Score) -> str:
        span = range(
            column(score.adjusted - score.adjusted_ci95), column(score.adjusted + score.adjusted_ci95) + 1
        )
        signs = dict.fromkeys(span, "-") | {column(0): "|", column(score.adjusted): "o"}
        return "".join(signs.get(at, " ") for at in range(_PLOT_WIDTH))

    rows = ((each.hands, *_score_cells(each), bar(each)) for each in shown)
    return table(("Hands", *_SCORE_HEADINGS, "0".rjust(column(0) + 1)), rows)


def table_lines(crosstable: GetCrosstableResponse) -> list[str]:
    names = names_in(crosstable)
    rows = [
        (each.table, names[each.first.entry], names[each.second.entry], each.hands)
        for each in crosstable.matches
        if not each.over
    ]
    return table(("Table", "Player", "Against", "Hands"), rows) if rows else ["No match is in play."]


def _score_of(standing: LeagueStanding) -> Score | None:
    return standing.score if standing.HasField("score") else None


def _score_cells(score: Score | None) -> list[object]:
    if score is None:
        return [""] * len(_SCORE_HEADINGS)
    return [
        Figure(words)
        for rate, half in ((score.adjusted, score.adjusted_ci95), (score.win_rate, score.ci95))
        for words in (f"{tenths(rate):+,.1f}", f"{half:,.1f}")
    ]


def _lead_words(standing: LeagueStanding, below: LeagueStanding | None) -> str:
    if below is None or below.removed or not (_score_of(standing) and _score_of(below)):
        return ""
    return "clear" if standing.clear_of_next else "within chance"


def _outcome_words(score: Score | None) -> str:
    if score is None:
        return ""
    return "within chance" if not is_clear(score) else "ahead" if score.adjusted > 0 else "behind"


def _grid_figure(score: Score | None) -> Figure:
    if score is None:
        return Figure("- ")
    return Figure(f"{round(score.adjusted):+,}{'*' if is_clear(score) else ' '}")


def _grid_sign(score: Score | None) -> str:
    return " " if score is None else "." if not is_clear(score) else "+" if score.adjusted > 0 else "-"
