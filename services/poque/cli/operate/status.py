"""`poque status`"""

import asyncio
from dataclasses import asdict
from datetime import timedelta

import typer

from poque.cli.render.output import Json, print_json, say, table
from poque.operations.status import read_status
from poque.runtime.status.report import Status, mebibytes


def command(as_json: Json = False) -> None:
    """Say what is up and what is wrong. Exits 1 if anything is wrong.

    It finds a local `poque up`, or the platform that POQUE_CREDENTIALS and POQUE_REDIS_URL name.
    """
    status = asyncio.run(read_status())
    if as_json:
        print_json({"ok": not status.problems, **asdict(status)})
    else:
        say(*_what_is_up(status), *([problem.message for problem in status.problems] or ["All is well."]))
    if status.problems:
        raise typer.Exit(1)


def _what_is_up(status: Status) -> list[str]:
    if (redis := status.redis) is None:
        return []
    rows: list[tuple[str, ...]] = []
    for role, replicas in status.services.items():
        for replica in replicas:
            holds = [(replica.shards, "shards"), (replica.crews, "crews")]
            held = "".join(f"{what}: {count}" for count, what in holds if count is not None)
            rows.append(
                (role, replica.name, replica.address, str(timedelta(seconds=replica.up_seconds)), held)
            )
        if not replicas:
            rows.append((role, "down", "", "", ""))
    limit = f" of {mebibytes(redis.max_bytes)}" if redis.max_bytes else ""
    lines = [
        f"Redis {redis.version}: {mebibytes(redis.used_bytes)}{limit}, data of format {redis.format or '-'}"
    ]
    if status.archive_backlog is not None:
        lines.append(f"Open tables: {status.open_tables:,}. Hands to archive: {status.archive_backlog:,}.")
        age = status.last_backup_age_seconds
        lines.append(f"Last backup: {'none yet' if age is None else f'{timedelta(seconds=age)} ago'}.")
        lines += ["", *table(("Service", "Replica", "Address", "Up for", "Holds"), rows)]
    return [*lines, ""]
