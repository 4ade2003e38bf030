"""`poque serve`"""

import asyncio
import importlib
from typing import Annotated

import typer

from poque.errors import BadInput, nearest
from poque.runtime.credentials import SERVICES
from poque.runtime.settings import read_settings


def command(service: Annotated[str, typer.Argument(help=f"One of {', '.join(SERVICES)}.")]) -> None:
    """Run one service until SIGTERM. Its settings are POQUE_ variables, listed in docs/operations.md."""
    if service not in SERVICES:
        raise BadInput(f"There is no service {service!r}.{nearest(service, SERVICES)}")
    settings = read_settings()
    if service == "bots":
        importlib.import_module("poque.bots.worker").serve(settings)
    else:
        asyncio.run(importlib.import_module(f"poque.{service}.server").serve(settings))
