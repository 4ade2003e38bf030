"""The odds of a draw, and a hand's equity."""
