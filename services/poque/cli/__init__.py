"""The `poque` command, and the launcher behind `demo` and `up`."""
