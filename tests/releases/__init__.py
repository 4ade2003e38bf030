"""What each release stored, dealt and offered, and the tests that hold today's code to it."""
