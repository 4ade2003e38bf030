"""The connection to Redis, and the keys that services share."""
