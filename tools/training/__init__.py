"""Builds the tables that `sharp` plays from. docs/sharp.md has the method."""
