"""A league's scores, and the order that they give (rule 9.3)."""

from poque.plan.league import BLOCK_HANDS
from poque.tournament.machine.scoreboard import Score
from poque.tournament.machine.state import LeagueMatch, Tournament

# Of a match's score along the way. The second bounds a large league's snapshot.
_MOST_MOMENTS, _MOST_MOMENTS_IN_ALL = 50, 50_000
# Scores that differ only by the rounding of their sums tie.
_DECIMALS = 6


def add_hand(t: Tournament, match: LeagueMatch, won: int, luck: float, *, dealing: bool) -> None:
    """In chips, and as the first side has it."""
    least_bet, hands = t.plan.least_bet, t.league.hands
    match.chips += won
    match.sums = match.sums.plus(won / least_bet, luck / least_bet, dealing=dealing)
    played = match.sums.hands
    # A last short block joins the one before, since the difference of two readings would give it away.
    if played == hands or (played % BLOCK_HANDS == 0 and hands - played >= BLOCK_HANDS):
        match.shown = match.sums
        t.scoreboard.post(match)
        if played < hands and played % _hands_between_moments(t) == 0:
            match.moments.append(t.scoreboard.figures[match.table])


def scores(t: Tournament) -> dict[int, Score | None]:
    """Of each entry that has not been removed. All of these meet the same rivals."""
    t.scoreboard.strike_out(frozenset(number for number, entry in t.entries.items() if entry.removed))
    playing = (entry for entry in t.entries.values() if entry.in_field and not entry.removed)
    return {entry.number: t.scoreboard.overall(entry.number) for entry in playing}


def merits(t: Tournament) -> dict[int, int]:
    """For the same entries: the greater places higher, equal ones tie, and 0 is for no score."""
    every = scores(t)
    rates = {number: round(score.adjusted.rate, _DECIMALS) for number, score in every.items() if score}
    ladder = {rate: merit for merit, rate in enumerate(sorted({*rates.values()}), 1)}
    return dict.fromkeys(every, 0) | {number: ladder[rate] for number, rate in rates.items()}


def _hands_between_moments(t: Tournament) -> int:
    most = min(_MOST_MOMENTS, _MOST_MOMENTS_IN_ALL // len(t.matches))
    return BLOCK_HANDS * -(-(t.league.hands // BLOCK_HANDS) // most)
