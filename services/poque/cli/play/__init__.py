"""The commands that seat a person or a bot."""
