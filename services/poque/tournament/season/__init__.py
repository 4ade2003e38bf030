"""What outlasts one tournament: series and their standings, the lobby's lists, and ratings."""
