"""`poque up`"""

import contextlib
import json
import os
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from poque.cli.options import InstallRedis
from poque.inputs.folders import default_data, state_file
from poque.operations.launcher import Platform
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
    with contextlib.suppress(KeyboardInterrupt), platform, _findable(platform):
        print(
            "poque is up. Ctrl-C stops it.",
            f"  gRPC              {platform.address}",
            f"  Web app           {platform.web}",
            f"  Director's token  {platform.director_token_file}",
            f"  Logs              {platform.logs}",
            sep="\n",
            flush=True,
        )
        while True:
            signal.pause()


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
