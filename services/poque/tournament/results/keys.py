"""Where results and ratings are kept."""

from poque.runtime.redis.keys import RATED_KEY, RESULTS_UPGRADED_KEY

# A list of Result, with a line for each finish and each correction. Read it through `Lists`.
RESULTS = "tournament:results"
# A hash from a series' id to how many of its occurrences have finished.
SERIES_FINISHED = "tournament:series-finished"
# A hash from player to poque.v1.Rating, with no member's name, and a sorted set of the players by rating.
RATINGS = "tournament:ratings"
RANKS = "tournament:ranks"
# "LINES CHANGES": how many lines of RESULTS and changes of accounts the ratings take in.
RATED = RATED_KEY
# How many tournaments, in order of creation, the upgrade has looked at, or else "done".
UPGRADED = RESULTS_UPGRADED_KEY


def series_voided(series_id: str) -> str:
    """A set of the ids of its occurrences that were voided."""
    return f"tournament:series-voided:{series_id}"


def first_series_results(series_id: str) -> str:
    """A list in which format 1 kept a series' results, names and all."""
    return f"tournament:series-results:{series_id}"
