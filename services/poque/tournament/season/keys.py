"""Where seasons are kept."""

# A sorted set of seasons' ids by the time of creation, and a hash from each name that one has had to its id.
SEASONS_CREATED = "tournament:seasons-created"
SEASON_NAMES = "tournament:season-names"
# A sorted set of the seasons whose leaders are yet to be called to a final, by the time when they end.
FINALS_DUE = "tournament:finals-due"


def season(season_id: str) -> str:
    """A list of SeasonChange, oldest first."""
    return f"tournament:season:{season_id}"
