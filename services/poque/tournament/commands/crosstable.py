"""The questions about a league's scores. Each is named after its field of TournamentCommand."""

from itertools import zip_longest

from google.protobuf.message import Message

from poque.errors import Code, Refusal
from poque.tournament.commands import views
from poque.tournament.machine import league_scores, prizes
from poque.tournament.machine.refusals import not_now
from poque.tournament.machine.scoreboard import Figures
from poque.tournament.machine.state import LeagueMatch, Tournament
from poque.v1 import league_pb2 as api
from poque.v1.account_pb2 import Account


def get_crosstable(t: Tournament, request: api.GetCrosstableRequest, caller: Account) -> Message:
    _require_league(t)
    response = api.GetCrosstableResponse(
        standings=_standings(t), hands_a_match=t.league.hands, least_bet=t.plan.least_bet
    )
    if not request.standings_only:
        for match in t.matches.values():
            _fill_match(t, match, response.matches.add())
    return response


def get_match(t: Tournament, request: api.GetMatchRequest, caller: Account) -> Message:
    _require_league(t)
    if (match := t.matches.get(request.table)) is None:
        known = f"Its tables are 1 to {len(t.matches):,}." if t.matches else "It has not started."
        raise Refusal(Code.NOT_FOUND, "MATCH_NOT_FOUND", f"The league has no table {request.table}. {known}")
    response = api.GetMatchResponse()
    _fill_match(t, match, response.match)
    for figures in match.moments:
        _fill_score(figures, response.running.add())
    if match.shown.hands > (match.moments[-1][0] if match.moments else 0):
        response.running.append(response.match.score)
    return response


def _require_league(t: Tournament) -> None:
    if not t.plan.league:
        raise not_now("NOT_A_LEAGUE", f"That tournament is a {t.plan.format}, and only a league has scores.")


def _standings(t: Tournament) -> list[api.LeagueStanding]:
    scores, merits = league_scores.scores(t), league_scores.merits(t)
    # Every player of a match is listed, though a no-show has left the field.
    players = {side.entry for match in t.matches.values() for side in match.sides}
    ranked = views.standings(t) + [
        each for each in t.entries.values() if each.number in players and not each.in_field
    ]
    standings = []
    for entry, below in zip_longest(ranked, ranked[1:]):
        standing = api.LeagueStanding(
            entry=entry.number,
            name=entry.name,
            bot=entry.bot,
            place=prizes.place_of(t, entry),
            timeouts=entry.turns_timed_out,
            refused=entry.turns_refused,
            removed=entry.removed,
            account_id=entry.account_id,
        )
        if score := scores.get(entry.number):
            _fill_score(score.figures, standing.score)
            if not t.over:
                standing.place = 1 + sum(merit > merits[entry.number] for merit in merits.values())
            if below and scores.get(below.number):
                standing.clear_of_next = t.scoreboard.is_clear(entry.number, below.number)
        standings.append(standing)
    return standings


def _fill_match(t: Tournament, match: LeagueMatch, message: api.LeagueMatch) -> None:
    """In place, which takes a fraction of the time that building thousands of small messages does."""
    message.table, message.hands, message.over = match.table, match.sums.hands, match.table not in t.tables
    for side, chips, filled in zip(
        match.sides, (match.chips, -match.chips), (message.first, message.second), strict=True
    ):
        filled.entry, filled.chips = side.entry, chips
        filled.timeouts, filled.refused = side.turns_timed_out, side.turns_refused
        filled.thinking_left.FromMilliseconds(side.thinking_ms)
    if figures := t.scoreboard.figures.get(match.table):
        _fill_score(figures, message.score)


def _fill_score(figures: Figures, score: api.Score) -> None:
    score.hands, score.win_rate, score.ci95, score.adjusted, score.adjusted_ci95 = figures
