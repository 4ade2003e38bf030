"""Reads lists of players as people really keep them. What is truly ambiguous is refused, never guessed."""

from poque.inputs.roster.names import Player, folded
from poque.inputs.roster.reader import Roster, read_roster

__all__ = ["Player", "Roster", "folded", "read_roster"]
