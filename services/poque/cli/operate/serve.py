"""`poque serve`"""

import contextlib
import importlib
import os
import sys
from typing import Annotated

import typer

from poque.errors import BadInput, nearest
from poque.runtime.process import open_files
from poque.runtime.process.credentials import SERVICES
from poque.runtime.process.settings import read_settings


def command(service: Annotated[str, typer.Argument(help=f"One of {', '.join(SERVICES)}.")]) -> None:
    """Run one service until SIGTERM. Its settings are POQUE_ variables, listed in docs/operations.md."""
    if service not in SERVICES:
        raise BadInput(f"There is no service {service!r}.{nearest(service, SERVICES)}")
    settings = read_settings()
    open_files.raise_limit()
    _forget_celery_variables()
    _finish_batches_undisturbed()
    if service == "bots":
        # It stays on asyncio's own loop: uvloop would fork gRPC's threads to start a plug-in.
        importlib.import_module("poque.bots.worker").serve(settings)
    else:
        import uvloop  # not installed on Windows, which must get as far as being told why it cannot serve

        uvloop.run(importlib.import_module(f"poque.{service}.server").serve(settings))


def _forget_celery_variables() -> None:
    """Celery obeys them above its settings, so another project's would send our password to its broker."""
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]


def _finish_batches_undisturbed() -> None:
    """Asks Linux not to hand our core to the receiver of each message that we send."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
