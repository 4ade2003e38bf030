"""A look into a platform's Redis, as its operator."""

import redis

from poque.operations.launcher import Platform
from poque.runtime.process.credentials import read_credentials


def storage_of(platform: Platform) -> redis.Redis:
    operator = read_credentials(platform.operator_file)
    return redis.Redis.from_url(platform.redis_url, username=operator.name, password=operator.redis_password)
