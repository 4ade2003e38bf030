"""Where poque keeps its files. Users have data at these paths, which are the same on Linux and macOS."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class DataFolder:
    """All that one `poque up` keeps."""

    path: Path

    @property
    def archive(self) -> Path:
        return self.path / "archive.sqlite"

    @property
    def credentials(self) -> Path:
        return self.path / "credentials"

    @property
    def redis(self) -> Path:
        return self.path / "redis"

    @property
    def redis_lengths(self) -> Path:
        """How long Redis's log was at the last clean stop. It is outside `redis`, to outlast it."""
        return self.path / "redis-lengths"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def lock(self) -> Path:
        return self.path / "lock"


def default_data() -> Path:
    return _shared() / "data"


def installed_redis() -> Path:
    """The prefix into which --install-redis has conda put a server."""
    return _shared() / "redis-server"


def state_file() -> Path:
    """Where a running `poque up` leaves word of itself for the other commands."""
    return _own_folder("XDG_STATE_HOME", ".local/state") / "up.json"


def _shared() -> Path:
    return _own_folder("XDG_DATA_HOME", ".local/share")


def _own_folder(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual) / "poque"
