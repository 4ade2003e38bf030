"""What a hand is worth, by a game's streets and contests. Every sample is fixed, so runs repeat."""
