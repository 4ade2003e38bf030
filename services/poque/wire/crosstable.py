"""A league's crosstable, from each player's side."""

from typing import NamedTuple, Self

from poque.v1.league_pb2 import GetCrosstableResponse, LeagueMatch, LeagueSide, Score


class Pairing(NamedTuple):
    """A match, as one of its players sees it."""

    match: LeagueMatch
    own: LeagueSide
    rival: LeagueSide

    @classmethod
    def of(cls, match: LeagueMatch, entry: int) -> Self:
        first, second = match.first, match.second
        return cls(match, first, second) if entry == first.entry else cls(match, second, first)

    @property
    def score(self) -> Score | None:
        return self.own_score(self.match.score) if self.match.HasField("score") else None

    def own_score(self, first_players: Score) -> Score:
        score = Score()
        score.CopyFrom(first_players)
        if self.own.entry != self.match.first.entry:
            # From zero, so that no gain is written -0.0.
            score.win_rate, score.adjusted = 0 - score.win_rate, 0 - score.adjusted
        return score


def pairings(crosstable: GetCrosstableResponse) -> dict[tuple[int, int], Pairing]:
    """By the entries of a player and a rival."""
    return {
        (own.entry, rival.entry): Pairing(match, own, rival)
        for match in crosstable.matches
        for own, rival in ((match.first, match.second), (match.second, match.first))
    }


def score_grid(crosstable: GetCrosstableResponse) -> list[list[Score | None]]:
    """Each row's gain from each column, both in the order of the standings."""
    found, entries = pairings(crosstable), [each.entry for each in crosstable.standings]
    return [
        [each.score if (each := found.get((own, rival))) else None for rival in entries] for own in entries
    ]


def is_clear(score: Score) -> bool:
    """Whether the adjusted score's interval leaves out zero."""
    return abs(score.adjusted) > score.adjusted_ci95
