"""Checks all that a client is sent against the true deal. It shares no code with the platform's views."""
