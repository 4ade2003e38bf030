"""Beginnings that Lua scripts share."""

# Defines `now`, in ms by Redis's clock.
NOW = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""

# A script that has begun with a deletion may go on writing when Redis is full. KEYS[1] is a hash, or absent.
EVEN_WHEN_FULL = "redis.call('HDEL', KEYS[1], '')"

# Writes after this stay out of Redis's log: they cost no sync, and a restart may forget them.
UNLOGGED = "redis.set_repl(redis.REPL_NONE)"
