"""`poque up`"""

import contextlib
import json
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.operate.link import director_link
from poque.cli.options import InstallRedis
from poque.cli.render.output import note
from poque.errors import Refusal
from poque.inputs.folders import DataFolder, default_data, state_file
from poque.operations.access import Access
from poque.operations.backup_schedule import Schedule, Scheduler, read_schedule
from poque.operations.launcher import Platform
from poque.operations.launcher.stored_data import reporting_cuts
from poque.runtime.process.credentials import write_private
from poque.runtime.process.settings import PORT, WEB_PORT


def command(
    data: Annotated[
        Path | None, typer.Option(help="Where to keep everything. By default ~/.local/share/poque/data.")
    ] = None,
    port: Annotated[
        int, typer.Option(envvar="POQUE_PORT", min=0, max=65535, help="The gRPC port. 0 is any free one.")
    ] = PORT,
    web_port: Annotated[
        int,
        typer.Option(
            envvar="POQUE_WEB_PORT", min=0, max=65535, help="The web app's port. 0 is any free one."
        ),
    ] = WEB_PORT,
    install_redis: InstallRedis = False,
    link: Annotated[
        bool | None,
        typer.Option(
            help="Print a link that signs the director in. It holds their token, so by default it goes only"
            " to a terminal."
        ),
    ] = None,
) -> None:
    """Run the whole platform until Ctrl-C or SIGTERM. Whatever dies or hangs is started again."""

    def report(name: str, status: int) -> None:
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        print(f"The {name} process ended ({how}).", flush=True)

    def report_hang(name: str) -> None:
        print(f"The {name} process hangs, so it is killed.", flush=True)

    platform = Platform(
        data or default_data(),
        install_redis=install_redis,
        port=port,
        web_port=web_port,
        on_death=report,
        on_hang=report_hang,
    )
    folder, schedule = DataFolder((data or default_data()).resolve()), read_schedule()
    backups = schedule.folder or folder.backups
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        with reporting_cuts(folder, note):
            stack.enter_context(platform)
        stack.enter_context(_findable(platform))
        stack.enter_context(_scheduler(platform, schedule, backups).in_background())
        print(
            "poque is up. Ctrl-C stops it.",
            f"  gRPC              {platform.address}",
            f"  Web app           {platform.web}",
            f"  Director's token  {platform.director_token_file}",
            f"  Logs              {platform.logs}",
            f"  Backups           {backups if schedule.hours else 'off'}",
            "",
            *_how_to_sign_in(platform, shows_link=sys.stdout.isatty() if link is None else link),
            sep="\n",
            flush=True,
        )
        while True:
            signal.pause()


def _how_to_sign_in(platform: Platform, *, shows_link: bool) -> list[str]:
    if not shows_link:
        return ["`poque link` prints a link that signs the director in. So does `poque up --link`."]
    access = Access.read(platform.redis_url, platform.operator_file)
    try:
        link = director_link(platform.web, platform.director_token_file, access)
    except Refusal as refusal:
        return [refusal.message]
    return [
        "Open this link to run the club. It signs you in as its director, so show it to no one:",
        f"  {link}",
    ]


def _scheduler(platform: Platform, schedule: Schedule, folder: Path) -> Scheduler:
    environment = {
        "POQUE_CREDENTIALS": str(platform.operator_file),
        "POQUE_REDIS_URL": platform.redis_url,
        "POQUE_REDIS_CA_CERTIFICATE": "",
    }
    return Scheduler(schedule, folder, Access.read(platform.redis_url, platform.operator_file), environment)


@contextlib.contextmanager
def _findable(platform: Platform) -> Iterator[None]:
    """Leaves word for the other commands of where this platform is."""
    word = json.dumps(
        {
            "address": platform.address,
            "web": platform.web,
            "data": str(platform.data),
            "director_token_file": str(platform.director_token_file),
            "redis_url": platform.redis_url,
            "credentials": str(platform.operator_file),
            "pid": os.getpid(),
            "tls_certificate": platform.tls_certificate and str(Path(platform.tls_certificate).resolve()),
        }
    )
    file = state_file()
    file.parent.mkdir(parents=True, exist_ok=True)
    write_private(file, word)
    try:
        yield
    finally:
        with contextlib.suppress(FileNotFoundError):
            if file.read_text() == word:
                file.unlink()
