"""What only some formats have, as words for a person."""

from typing import TYPE_CHECKING

from poque.plan.fields import spell_ms
from poque.plan.rounds import RoundSize
from poque.plan.satellite import Satellite, SeatsPreview
from poque.words import counted

if TYPE_CHECKING:
    from poque.v1.tournament_pb2 import Tournament  # `tournament check` does without protobuf


def rounds_preview(rounds: list[RoundSize]) -> list[str]:
    heading = f"A shootout of {counted(len(rounds), 'round')}, each with fresh stacks and from level 1"
    return [heading, *(f"  Round {number}: {round_words(*each)}" for number, each in enumerate(rounds, 1))]


def seats_preview(satellite: Satellite, won: SeatsPreview | None) -> str:
    if won is None:
        return (
            f"Seats in {satellite.target}, as many as the pool pays for. State their `price` to preview them."
        )
    if not won.seats:
        return f"No seat in {satellite.target}, for the pool is paid as points unless it covers one."
    left = f", and {counted(won.left, 'point')} left for place {won.seats + 1:,}" if won.left else ""
    return _seats_in(won.seats, satellite.target, satellite.price or 0) + left


def seats_words(tournament: "Tournament") -> str:
    satellite = tournament.settings.satellite
    words = _seats_in(tournament.satellite_seats, satellite.target_name, satellite.price)
    return f"{words}, as things stand" if tournament.entries_open else words


def _seats_in(seats: int, target: str, price: int) -> str:
    return f"{counted(seats, 'seat')} in {target}" + (f" at {counted(price, 'point')} each" if price else "")


def league_words(hands: int, stack: int, thinking_ms: int) -> str:
    stacks = f"stacks of {counted(stack, 'least bet')}"
    return f"{counted(hands, 'hand')}, with {stacks} and {spell_ms(thinking_ms)} of thinking for each bot"


def round_words(players: int, tables: int, byes: int) -> str:
    playing = f"{counted(players - byes, 'player')} at {counted(tables, 'table')}"
    return f"{playing}, and {counted(byes, 'bye')}" if byes else playing
