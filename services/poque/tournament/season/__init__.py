"""A season: a list of changes that says which results count, and its final."""
