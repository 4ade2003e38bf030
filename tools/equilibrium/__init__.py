"""Solves, measures and draws the tables of the strategy `solved`. See docs/solved.md."""
