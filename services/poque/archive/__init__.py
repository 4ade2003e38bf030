"""The archive service: it moves finished hands from Redis to SQLite, and serves their histories."""
