"""Accounts' own streams: their tournaments, their seats and their turns."""
