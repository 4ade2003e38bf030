"""Checks the nights that a director brings into a season, and gives them the form of results. It is pure."""

from collections.abc import Sequence
from hashlib import sha256

from poque.errors import BadInput
from poque.inputs.names import folded, tidy
from poque.internal.v1.results_pb2 import Placing, Result
from poque.plan.fields import MOST_ENTRANTS, MOST_NAME_CHARS, MOST_POINTS
from poque.plan.schedule import checked_date
from poque.plan.scoring import MOST_SEASON_POINTS, hundredths
from poque.plan.season import MOST_IMPORTED_NIGHTS, SeasonPlan
from poque.tournament.results.lines import Accounts
from poque.v1.seasons_pb2 import PastNight, PastResult


def imported(nights: Sequence[PastNight], plan: SeasonPlan, accounts: Accounts, today: str) -> list[Result]:
    """Raises BadInput, which names the night and the cause."""
    if not 0 < len(nights) <= MOST_IMPORTED_NIGHTS:
        raise BadInput(f"Bring in from 1 to {MOST_IMPORTED_NIGHTS:,} nights, not {len(nights):,}.")
    results: dict[str, Result] = {}
    for night in nights:
        date = checked_date(night.date)
        try:
            if date > today:
                raise BadInput("It is in the future.")
            if not plan.covers(date):
                bound = plan.first_date if date < plan.first_date else plan.last_date
                raise BadInput(f"The season {'begins' if date < bound else 'ends'} on {bound}.")
            result = _result(night, accounts)
            if results.setdefault(result.tournament_id, result) is not result:
                raise BadInput("It is given twice. Two nights of one date need different names.")
        except BadInput as error:
            raise BadInput(f"The night of {date}: {error}") from None
    return list(results.values())


def _result(night: PastNight, accounts: Accounts) -> Result:
    name = tidy(night.name)
    _check("The length of its name", len(name), 0, MOST_NAME_CHARS)
    _check("The count of its results", len(night.results), 1, MOST_ENTRANTS)
    _check("Its buy-in", night.buy_in, 0, MOST_POINTS)
    placings: dict[str, Placing] = {}
    for each in night.results:
        if (account := accounts.get(each.account_id)) is None:
            raise BadInput(f"There is no account {each.account_id[:64]!r}.")
        if account.id in placings:
            raise BadInput(f"{account.name!r} has two results.")
        placings[account.id] = _placing(each, account.id)
    least = max(len(placings), *(each.place for each in placings.values()))
    _check("The size of its field", night.entrants or least, least, MOST_ENTRANTS)
    return Result(
        # The same night has the same id, so a second import finds it.
        tournament_id=f"past-{night.date}-{sha256(folded(name).encode()).hexdigest()[:6]}",
        name=name,
        date=night.date,
        buy_in=night.buy_in,
        entrants=night.entrants or least,
        placings=sorted(placings.values(), key=lambda p: (p.place or least + 1, -p.hundredths, p.account_id)),
    )


def _placing(result: PastResult, account_id: str) -> Placing:
    has_points = result.HasField("points")
    _check("A place", result.place, 0 if has_points else 1, MOST_ENTRANTS)
    _check("Points", result.points, -MOST_SEASON_POINTS, MOST_SEASON_POINTS)
    _check("Knockouts", result.knockouts, 0, MOST_ENTRANTS)
    _check("A prize", result.prize, 0, MOST_POINTS)
    return Placing(
        account_id=account_id,
        place=result.place,
        prize=result.prize,
        knockouts=result.knockouts,
        hundredths=hundredths(result.points) if has_points else None,
    )


def _check(what: str, value: float, least: int, most: int) -> None:
    if not least <= value <= most:
        raise BadInput(f"{what} must be from {least:,} to {most:,}, not {value:,}.")
