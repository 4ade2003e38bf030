"""`poque redis`"""

from poque.cli.launcher.redis_server import find_redis
from poque.cli.options import InstallRedis


def command(install_redis: InstallRedis = False) -> None:
    """Print the path of the Redis server that the platform will use."""
    print(find_redis(install=install_redis))
