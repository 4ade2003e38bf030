"""The commands on games and hands. They need no server."""
