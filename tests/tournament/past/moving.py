"""Looking into a platform's Redis for tournaments that have left it."""

import redis

from poque.runtime.process.credentials import read_credentials
from tests.platform import wait_for


def storage_of(platform):
    login = read_credentials(platform.operator_file)
    return redis.Redis.from_url(platform.redis_url, username=login.name, password=login.redis_password)


def wait_until_moved(storage, *ids):
    """By what is gone from Redis, so that it asks the same of any release."""

    def is_gone(id):
        kept = storage.exists(f"tournament:record:{id}", f"feed:{id}")
        return not kept and not storage.hexists("tournament:summaries", id)

    wait_for(lambda: all(map(is_gone, ids)), "the tournaments to leave Redis")
