"""Where series and seasons are kept."""

# A hash from id to poque.v1.Series, without its lists of members.
SERIES = "tournament:series"
# A sorted set of series' ids by the time of creation.
SERIES_CREATED = "tournament:series-created"
# A sorted set of seasons' ids by the time of creation, and a hash from each name that one has had to its id.
SEASONS_CREATED = "tournament:seasons-created"
SEASON_NAMES = "tournament:season-names"
# A sorted set of the seasons whose leaders are yet to be called to a final, by the time when they end.
FINALS_DUE = "tournament:finals-due"

MACHINE_PREFIX = "series:"


def machine(series_id: str) -> str:
    """The writer's key. No tournament's id has a colon."""
    return MACHINE_PREFIX + series_id


def season(season_id: str) -> str:
    """A list of SeasonChange, oldest first."""
    return f"tournament:season:{season_id}"
