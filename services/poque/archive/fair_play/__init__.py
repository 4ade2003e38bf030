"""The fair-play report. docs/fair-play.md gives its method."""
