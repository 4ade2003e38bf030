"""The rounds of a shootout, and the sizes of their tables (rule 7.5)."""

from typing import NamedTuple

BRACKET_SEATS = 2


class RoundSize(NamedTuple):
    players: int
    tables: int  # at which there is play
    byes: int


def table_sizes(players: int, seats: int) -> list[int]:
    """A table of one is a bye. A bracket has so many that the next round's field is a power of two."""
    tables = -(-players // seats)
    if seats == BRACKET_SEATS:
        tables = 2 ** (tables - 1).bit_length()
    # Spread evenly, so that two byes meet only if most players have one.
    return [(table + 1) * players // tables - table * players // tables for table in range(tables)]


def round_sizes(players: int, seats: int) -> list[RoundSize]:
    """From a round of this many players to the last, if no winner is taken out."""
    rounds = []
    while players > 1:
        sizes = table_sizes(players, seats)
        byes = sizes.count(1)
        rounds.append(RoundSize(players, len(sizes) - byes, byes))
        players = len(sizes)
    return rounds
