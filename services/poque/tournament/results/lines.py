"""From an outcome to its line, and from all the lines to the results that stand (rule 8.3). It is pure."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from poque.internal.v1.results_pb2 import Placing, Result
from poque.internal.v1.tournament_pb2 import Outcome
from poque.v1.account_pb2 import Account
from poque.v1.settings_pb2 import TournamentSettings
from poque.v1.tournament_pb2 import ENTRY_STATE_DISQUALIFIED, Entry, Tournament
from poque.wire.dates import date_of
from poque.wire.plan import milliseconds

# For each id, the account that has its record now.
Accounts = Mapping[str, Account]


class History(NamedTuple):
    """Results as if every correction and merge had been so from the first, in order of finishing."""

    results: list[Result]
    accounts: Accounts


def heading_of(tournament: Tournament) -> Result:
    """A result with no placings. One that has not started goes by the time when it is due."""
    settings = tournament.settings
    start_ms = milliseconds(tournament.start_time) or milliseconds(tournament.due_time)
    return Result(
        tournament_id=tournament.id,
        voided=tournament.voided,
        name=settings.name,
        series_id=tournament.series_id,
        date=date_of(tournament),
        start_ms=start_ms,
        end_ms=milliseconds(tournament.end_time),
        buy_in=settings.prizes.buy_in,
        season=settings.season.name,
        weight=settings.season.weight,
    )


def result_of(outcome: Outcome) -> Result:
    result, settings = heading_of(outcome.tournament), outcome.tournament.settings
    placed = sorted((entry for entry in outcome.results if entry.place), key=lambda entry: entry.place)
    result.placings.extend(_placing(entry, settings) for entry in placed)
    result.revision, result.entrants = outcome.revision, len(placed)
    return result


def _placing(entry: Entry, settings: TournamentSettings) -> Placing:
    return Placing(
        account_id=entry.account_id,
        house_name="" if entry.account_id else entry.name,
        strategy=entry.strategy,
        place=entry.place,
        disqualified=entry.state == ENTRY_STATE_DISQUALIFIED,
        prize=entry.prize,
        bounties=entry.bounties,
        knockouts=entry.knockouts,
        bought=entry.re_entries * settings.prizes.buy_in
        + entry.rebuys * settings.rebuys.cost
        + entry.add_on * settings.add_on.cost,
    )


def standing(lines: Iterable[Result]) -> list[Result]:
    """Each tournament's highest revision, in the place of its first, and none that was voided."""
    latest: dict[str, Result] = {}
    for line in sorted(lines, key=lambda line: (0, line.end_ms) if line.earlier else (1, 0)):
        if line.tournament_id not in latest or line.revision > latest[line.tournament_id].revision:
            latest[line.tournament_id] = line
    return [result for result in latest.values() if not result.voided]


def account_ids(results: Iterable[Result]) -> set[str]:
    return {placing.account_id for result in results for placing in result.placings} - {""}


def history_of(results: Iterable[Result], accounts: Accounts) -> History:
    heirs = {id: account.id for id, account in accounts.items() if account.id != id}
    merged = [_merged(result, heirs) for result in results] if heirs else list(results)
    return History(merged, {**accounts, **{account.id: account for account in accounts.values()}})


def _merged(result: Result, heirs: Mapping[str, str]) -> Result:
    """A spreadsheet may have listed both accounts on one night. The better placing stays."""
    if not any(placing.account_id in heirs for placing in result.placings):
        return result
    merged, seen = Result(), set()
    merged.CopyFrom(result)
    del merged.placings[:]
    for placing in result.placings:
        account_id = heirs.get(placing.account_id, placing.account_id)
        if not account_id or account_id not in seen:
            seen.add(account_id)
            merged.placings.append(placing)
            merged.placings[-1].account_id = account_id
    return merged
