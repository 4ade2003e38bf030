"""Reads lists of players as people really keep them. What is truly ambiguous is refused, never guessed."""

from poque.inputs.names import Player
from poque.inputs.roster.matching import Matches, match_accounts
from poque.inputs.roster.reader import Roster, parse_roster, read_roster

__all__ = ["Matches", "Player", "Roster", "match_accounts", "parse_roster", "read_roster"]
