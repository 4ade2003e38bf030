"""The table of a season or a series (rules 1.5 and 8.1). It is pure.

It is counted from places, so new scoring applies to old results.
"""

import heapq
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from poque.internal.v1.results_pb2 import Placing, Result
from poque.plan import Scoring
from poque.plan.scoring import Finish, SeasonScoring, hundredths
from poque.tournament.results.lines import Accounts, History
from poque.v1.season_pb2 import SeriesStanding


class Night(NamedTuple):
    result: Result
    weight: float = 1.0  # 0 for a friendly


class Score(NamedTuple):
    night: int  # its position among the nights
    place: int
    hundredths: int
    placing: Placing


@dataclass
class Row:
    """One player's. Friendlies are among its scores, and in none of its sums."""

    account_id: str
    name: str
    bot: bool
    rank: int = 0
    hundredths: int = 0
    adjustment: int = 0
    played: int = 0
    wins: int = 0
    best_place: int = 0
    prizes: int = 0
    knockouts: int = 0
    scores: list[Score] = field(default_factory=list)
    # The nights that make up its points.
    counted: frozenset[int] = frozenset()


def table(
    nights: Sequence[Night], scoring: SeasonScoring, accounts: Accounts, adjustments: Mapping[str, int]
) -> list[Row]:
    """Equal points share a rank, and are listed by wins, best place and name."""
    rows: dict[tuple[str, str], Row] = {}

    def row_of(account_id: str, house_name: str = "") -> Row:
        if (account_id, house_name) not in rows:
            account = accounts.get(account_id)
            name, bot = (account.name, account.bot) if account else (house_name, not account_id)
            rows[account_id, house_name] = Row(account_id, name, bot)
        return rows[account_id, house_name]

    for number, night in enumerate(nights):
        for score in _scores(number, night, scoring):
            row_of(score.placing.account_id, score.placing.house_name).scores.append(score)
    for account_id, amount in adjustments.items():
        row_of(account_id).adjustment = amount
    for row in rows.values():
        _sum_up(row, [score for score in row.scores if nights[score.night].weight], scoring.best)

    ranked = sorted(
        rows.values(),
        key=lambda row: (-row.hundredths, -row.wins, row.best_place or 2**31, row.name, row.account_id),
    )
    first_with: dict[int, int] = {}
    for position, row in enumerate(ranked, 1):
        row.rank = first_with.setdefault(row.hundredths, position)
    return ranked


def field_size(result: Result, scoring: SeasonScoring) -> int:
    return result.entrants - len(_places_left_out(result, scoring))


def race(row: Row, nights: int, best: int) -> Iterator[int]:
    """The row's points after each night. An adjustment is in them from the first."""
    by_night, total = {score.night: score.hundredths for score in row.scores}, row.adjustment
    counted: list[int] = []
    for night in range(nights):
        if night in by_night:
            total += by_night[night]
            heapq.heappush(counted, by_night[night])
            total -= heapq.heappop(counted) if 0 < best < len(counted) else 0
        yield total


def series_standings(history: History, scoring: Scoring) -> list[SeriesStanding]:
    rows = table([*map(Night, history.results)], SeasonScoring.of_series(scoring), history.accounts, {})
    return [
        SeriesStanding(
            rank=row.rank,
            account_id=row.account_id,
            name=row.name,
            bot=row.bot,
            points=row.hundredths // 100,
            played=row.played,
            wins=row.wins,
            best_place=row.best_place,
            prizes=row.prizes,
        )
        for row in rows
    ]


def _places_left_out(result: Result, scoring: SeasonScoring) -> list[int]:
    return [] if scoring.house_bots else [each.place for each in result.placings if not each.account_id]


def _scores(number: int, night: Night, scoring: SeasonScoring) -> Iterator[Score]:
    result, left_out = night.result, _places_left_out(night.result, scoring)
    entrants = result.entrants - len(left_out)
    for placing in result.placings:
        if not (placing.account_id or scoring.house_bots):
            continue
        place = placing.place - bisect_left(left_out, placing.place)
        if placing.HasField("hundredths"):
            points = placing.hundredths / 100
        elif placing.disqualified:
            points = 0
        else:
            won = placing.prize + placing.bounties
            finish = Finish(place, entrants, result.buy_in, placing.bought, won, placing.knockouts)
            points = scoring.score(finish)
        yield Score(number, place, hundredths(points * night.weight), placing)


def _sum_up(row: Row, scores: Sequence[Score], best: int) -> None:
    counted = sorted(scores, key=lambda score: -score.hundredths)[: best or None]
    row.counted = frozenset(score.night for score in counted)
    row.hundredths = row.adjustment + sum(score.hundredths for score in counted)
    row.played = len(scores)
    row.wins = sum(score.place == 1 for score in scores)
    row.best_place = min((score.place for score in scores if score.place), default=0)
    row.prizes = sum(score.placing.prize for score in scores)
    row.knockouts = sum(score.placing.knockouts for score in scores)
