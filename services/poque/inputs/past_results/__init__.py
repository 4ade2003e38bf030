"""Reads a season's results as clubs keep them. What is ambiguous is refused, never guessed."""

from poque.inputs.past_results.dates import Calendar, DateOrder
from poque.inputs.past_results.matching import accounts_of, nights_of
from poque.inputs.past_results.reader import Cells, PastResults, parse_past_results, read_past_results

__all__ = [
    "Calendar",
    "Cells",
    "DateOrder",
    "PastResults",
    "accounts_of",
    "nights_of",
    "parse_past_results",
    "read_past_results",
]
