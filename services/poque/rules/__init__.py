"""The rules of the games. Pure: no clock, no chance and no I/O of its own."""
