"""Hand histories in a dialect of PHH: read, write, replay and tell."""
