"""One member's results, with their rating after each. It is pure."""

from poque.tournament.results.lines import History
from poque.tournament.results.ratings import NEWCOMER, Skill, player_of, rate
from poque.v1.seasons_pb2 import MemberRecord, MemberResult


def member_results(history: History, account_id: str) -> list[MemberResult]:
    """Newest first. A rating depends on the opponents', so everyone is rated along the way."""
    skills: dict[str, Skill] = {}
    results = []
    for result in history.results:
        skills |= rate(result.placings, skills)
        results += [
            MemberResult(
                tournament_id=result.tournament_id,
                tournament_name=result.name,
                date=result.date,
                place=placing.place,
                entrants=result.entrants,
                prize=placing.prize,
                bounties=placing.bounties,
                knockouts=placing.knockouts,
                disqualified=placing.disqualified,
                rating=skills.get(player_of(placing), NEWCOMER).rating,
            )
            for placing in result.placings
            if placing.account_id == account_id
        ]
    return results[::-1]


def summed_up(results: list[MemberResult]) -> MemberRecord:
    return MemberRecord(
        played=len(results),
        wins=sum(each.place == 1 for each in results),
        cashes=sum(each.prize > 0 for each in results),
        best_place=min((each.place for each in results), default=0),
        prizes=sum(each.prize for each in results),
        bounties=sum(each.bounties for each in results),
        knockouts=sum(each.knockouts for each in results),
        rating=results[0].rating if results else 0,
    )
