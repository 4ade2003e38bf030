"""Chat. Gateways keep its lines in Redis, apart from the feeds, so that no table waits for it."""
