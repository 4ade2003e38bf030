"""A season's state as the messages of the public API."""

import math
from collections.abc import Sequence

from poque.internal.v1.season_lines_pb2 import SeasonChange
from poque.tournament.results import standings
from poque.tournament.results.lines import Accounts
from poque.tournament.results.standings import Night, Row
from poque.tournament.season.state import WAITING, SeasonState
from poque.v1 import seasons_pb2 as api
from poque.wire.plan import timestamp
from poque.wire.season import season_to_proto
from poque.words import counted


def season(state: SeasonState, accounts: Accounts, now_ms: int) -> api.Season:
    ends_ms = state.ends_ms
    message = api.Season(
        id=state.id,
        settings=season_to_proto(state.plan),
        create_time=timestamp(state.changes[0].time_ms),
        end_time=timestamp(ends_ms) if ends_ms and (state.ended_ms or ends_ms <= now_ms) else None,
        counts=state.counts.values(),
        finalists=state.finalists,
        final_pending=state.final_pending,
    )
    for finalist in message.finalists:
        account = accounts[finalist.account_id]
        finalist.account_id, finalist.name = account.id, account.name
    return message


def night(state: SeasonState, column: Night) -> api.SeasonNight:
    result = column.result
    return api.SeasonNight(
        tournament_id=result.tournament_id,
        name=result.name,
        date=result.date,
        weight=column.weight,
        entrants=standings.field_size(result, state.plan.scoring),
        imported=result.tournament_id in state.imported,
    )


def standing(state: SeasonState, row: Row, nights: int) -> api.SeasonStanding:
    return api.SeasonStanding(
        rank=row.rank,
        account_id=row.account_id,
        name=row.name,
        bot=row.bot,
        points=row.hundredths / 100,
        adjustment=row.adjustment / 100,
        played=row.played,
        wins=row.wins,
        best_place=row.best_place,
        prizes=row.prizes,
        knockouts=row.knockouts,
        scores=[
            api.SeasonScore(
                night=score.night,
                place=score.place,
                points=score.hundredths / 100,
                counted=score.night in row.counted,
                disqualified=score.placing.disqualified,
            )
            for score in row.scores
        ],
        totals=[total / 100 for total in standings.race(row, nights, state.plan.scoring.best)],
    )


def mark_leaders(rows: Sequence[api.SeasonStanding], leaders: Sequence[api.Finalist], places: int) -> None:
    ids = {each.account_id for each in leaders}
    cut = leaders[-1].rank if len(leaders) >= places else math.inf
    for row in rows:
        row.in_line = row.account_id in ids
        row.passed_over = bool(row.account_id) and not row.in_line and row.points > 0 and row.rank <= cut


def line(change: SeasonChange, accounts: Accounts) -> api.SeasonLine:
    actor, member = accounts.get(change.actor_id), accounts.get(change.adjustment.account_id)
    return api.SeasonLine(
        time=timestamp(change.time_ms),
        actor=actor.name if actor else "",
        kind=change.WhichOneof("kind") or "",
        text=_sentence(change, member.name if member else ""),
        reason=change.reason,
        account_id=member.id if member else "",
        points=change.adjustment.hundredths / 100,
    )


def _sentence(change: SeasonChange, member: str) -> str:
    match change.WhichOneof("kind"):
        case "settings":
            return f"The settings of {change.settings.name} are set."
        case "count":
            count = change.count
            what = f"The series {count.series_id}" if count.series_id else f"The night {count.tournament_id}"
            return (
                f"{what} {'is taken out' if count.removed else f'counts with a weight of {count.weight:g}'}."
            )
        case "adjustment":
            amount = change.adjustment.hundredths
            return f"The points of {member} go {'up' if amount > 0 else 'down'} by {abs(amount) / 100:.10g}."
        case "imported":
            return f"The results of {counted(len(change.imported.nights), 'night')} are brought in."
        case "end":
            return "The director ends the season."
    states = [each.state for each in change.leaders.finalists]
    if WAITING in states or not states:
        return f"The final is to have {counted(len(states), 'leader')}."
    return f"The final takes {counted(len(states) - states.count('refused'), 'leader')} of {len(states):,}."
