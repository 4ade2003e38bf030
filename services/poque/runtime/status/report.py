"""What `poque status` reports. Its JSON is made of these."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Problem:
    reason: str
    message: str


@dataclass(frozen=True)
class Replica:
    name: str
    address: str
    up_seconds: int
    # Of a table or tournament replica.
    shards: int | None
    # Of a worker.
    crews: int | None


@dataclass(frozen=True)
class Storage:
    version: str
    format: str | None
    used_bytes: int
    # 0 is no limit.
    max_bytes: int


@dataclass
class Status:
    problems: list[Problem] = field(default_factory=list)
    redis: Storage | None = None
    services: dict[str, list[Replica]] = field(default_factory=dict)
    open_tables: int | None = None
    archive_backlog: int | None = None
    # None if there has been none.
    last_backup_age_seconds: int | None = None

    def add(self, reason: str, message: str) -> None:
        if (problem := Problem(reason, message)) not in self.problems:
            self.problems.append(problem)


def mebibytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"
