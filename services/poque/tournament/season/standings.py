"""A series' table by points (rule 1.5). It is counted from places, so new scoring applies to old results."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from poque.internal.v1.season_pb2 import SeriesResult
from poque.plan import Scoring
from poque.v1.season_pb2 import SeriesStanding
from poque.v1.tournament_pb2 import ENTRY_STATE_DISQUALIFIED, Entry


def result_of(entries: Iterable[Entry]) -> SeriesResult:
    return SeriesResult(
        entries=(
            Entry(
                account_id=e.account_id, name=e.name, bot=e.bot, state=e.state, place=e.place, prize=e.prize
            )
            for e in entries
        )
    )


def standings(results: Sequence[SeriesResult], scoring: Scoring) -> list[SeriesStanding]:
    """Equal points share a rank, and are listed by wins, best place and name."""
    lines: dict[tuple[str, str], SeriesStanding] = {}
    scores: dict[tuple[str, str], list[int]] = defaultdict(list)
    for result in results:
        for entry in result.entries:
            player = (entry.account_id, "" if entry.account_id else entry.name)
            if (line := lines.get(player)) is None:
                line = lines[player] = SeriesStanding(account_id=entry.account_id, best_place=entry.place)
            line.name, line.bot = entry.name, entry.bot
            line.played += 1
            line.wins += entry.place == 1
            line.best_place = min(line.best_place, entry.place)
            line.prizes += entry.prize
            if entry.state != ENTRY_STATE_DISQUALIFIED:
                scores[player].append(scoring.score(entry.place, len(result.entries)))
    for player, line in lines.items():
        line.points = sum(sorted(scores[player], reverse=True)[: scoring.best or None])

    table = sorted(lines.values(), key=lambda line: (-line.points, -line.wins, line.best_place, line.name))
    first_with: dict[int, int] = {}
    for position, line in enumerate(table, 1):
        line.rank = first_with.setdefault(line.points, position)
    return table
