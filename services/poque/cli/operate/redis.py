"""`poque redis`"""

from poque.cli.options import InstallRedis
from poque.operations.launcher.redis_server import find_redis


def command(install_redis: InstallRedis = False) -> None:
    """Print the path of the Redis server that the platform will use."""
    print(find_redis(install=install_redis))
