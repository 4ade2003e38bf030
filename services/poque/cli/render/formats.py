"""What only some formats have, as words for a person."""

from poque.plan.rounds import RoundSize
from poque.words import counted


def rounds_preview(rounds: list[RoundSize]) -> list[str]:
    heading = f"A shootout of {counted(len(rounds), 'round')}, each with fresh stacks and from level 1"
    return [heading, *(f"  Round {number}: {round_words(*each)}" for number, each in enumerate(rounds, 1))]


def round_words(players: int, tables: int, byes: int) -> str:
    playing = f"{counted(players - byes, 'player')} at {counted(tables, 'table')}"
    return f"{playing}, and {counted(byes, 'bye')}" if byes else playing
