"""Whether Redis has room, keeps data safe, and holds data that we understand."""

from typing import Any

from poque.runtime.redis.keys import FORMAT_KEY
from poque.runtime.status.report import Status, Storage, mebibytes
from poque.stored.formats import is_readable, too_new

_NEARLY_FULL = 0.9
# A full Redis refuses a batch while it is still a little under its limit.
_FULL = 0.99


async def look_at_redis(redis: Any, status: Status) -> bool:
    """Whether its data can be understood."""
    info, stored = await redis.info(), await redis.get(FORMAT_KEY)
    used, most = info["used_memory"] - info["mem_not_counted_for_evict"], info["maxmemory"]
    stamp = stored.decode(errors="replace") if stored else None
    status.redis = Storage(str(info.get("valkey_version") or info["redis_version"]), stamp, used, most)

    room = f"{mebibytes(used)} of {mebibytes(most)}"
    if most and used >= most * _FULL:
        status.add(
            "REDIS_FULL",
            f"Redis is full ({room}), so play is paused. It resumes once there is room:"
            " raise POQUE_REDIS_MAX_MEMORY.",
        )
    elif most and used >= most * _NEARLY_FULL:
        status.add("REDIS_NEARLY_FULL", f"Redis is nearly full ({room}). Raise POQUE_REDIS_MAX_MEMORY.")
    settings = await redis.config_get("appendonly", "appendfsync", "maxmemory-policy")
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
    if wrong := [f"{name} {value}" for name, value in wanted.items() if settings.get(name) != value]:
        status.add("REDIS_UNSAFE", f"Redis may lose what it has acknowledged. Set {' and '.join(wrong)}.")
    if not stored or is_readable(stored):
        return True
    status.add("UNKNOWN_FORMAT", too_new("Redis holds data of", stored))
    return False
