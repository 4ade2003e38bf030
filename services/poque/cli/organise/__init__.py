"""The organiser's commands."""
