"""Where series and ratings are kept."""

# A hash from id to poque.v1.Series, without its lists of members.
SERIES = "tournament:series"
# A sorted set of series' ids by the time of creation.
SERIES_CREATED = "tournament:series-created"
# A hash from player to poque.v1.Rating, and a sorted set of the players by rating.
RATINGS = "tournament:ratings"
RANKS = "tournament:ranks"

MACHINE_PREFIX = "series:"


def machine(series_id: str) -> str:
    """The writer's key. No tournament's id has a colon."""
    return MACHINE_PREFIX + series_id


def results(series_id: str) -> str:
    """A list of SeriesResult, one for each finished occurrence. Read it through `Lists`."""
    return f"tournament:series-results:{series_id}"
