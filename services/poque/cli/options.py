"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

InstallRedis = Annotated[
    bool,
    typer.Option("--install-redis", help="If there is no Redis server, install one with conda, apt or brew."),
]


def default_data() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "poque" / "data"
