"""Strategies measured against each other in process, with no server."""
