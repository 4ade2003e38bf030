"""Pure machines under a single writer, and the way of a command to it and back."""
