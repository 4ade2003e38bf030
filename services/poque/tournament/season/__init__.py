"""What outlasts one tournament: series and seasons."""
