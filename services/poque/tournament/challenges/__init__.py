"""Challenges (rule 9.5): who can be challenged, on what terms, and how many at once."""
