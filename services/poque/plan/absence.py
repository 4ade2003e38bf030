"""Rule 3.4, which a tournament and its tables must read alike."""

ABSENT_AFTER_TIMEOUTS = 2
