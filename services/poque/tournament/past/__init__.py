"""Tournaments that are over: moving them from Redis to the archive, and reading them there."""
