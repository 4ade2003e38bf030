"""Where series are kept."""

# A hash from id to poque.v1.Series, without its lists of members.
SERIES = "tournament:series"
# A sorted set of series' ids by the time of creation.
SERIES_CREATED = "tournament:series-created"

MACHINE_PREFIX = "series:"


def machine(series_id: str) -> str:
    """The writer's key. No tournament's id has a colon."""
    return MACHINE_PREFIX + series_id
