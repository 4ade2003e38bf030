"""The long measurements of the house bots."""
