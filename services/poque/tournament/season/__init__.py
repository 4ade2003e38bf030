"""What outlasts one tournament: series, their standings, and ratings."""
