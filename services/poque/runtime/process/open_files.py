"""The limit on open files, of which each connection takes one."""

import asyncio
import contextlib
import errno
import os
import resource
from collections.abc import Sequence

from poque.runtime.process.problems import Problems

NEARLY_ALL = 0.9
RAISE_IT = (
    "Raise the hard limit (`ulimit -Hn`, LimitNOFILE under systemd, POQUE_OPEN_FILES under Compose)"
    " and start it again."
)

# Linux's usual ceiling, and then macOS's, which may call its hard limit infinite.
_CEILINGS = (1 << 20, 10_240)
_LOOK_EVERY_S = 2


def raise_limit() -> None:
    """A shell's soft limit is often 256 or 1,024, and a process may raise its own to the hard one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for ceiling in _CEILINGS:
        wanted = ceiling if hard == resource.RLIM_INFINITY else min(ceiling, hard)
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            return


def limit() -> int:
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


def descriptors() -> Sequence[int]:
    """Those that are open. Some may have closed by the time that they are used."""
    try:
        return [int(name) for name in os.listdir("/dev/fd")]  # noqa: PTH208 (there may be thousands)
    except OSError as error:
        if error.errno not in (errno.EMFILE, errno.ENFILE):
            raise
        # Listing them takes one more.
        return range(limit())


async def watch_open_files(role: str, problems: Problems) -> None:
    while True:
        await asyncio.sleep(_LOOK_EVERY_S)
        message = f"A {role} replica has nearly all of its {limit():,} files open. {RAISE_IT}"
        problems.set("OPEN_FILES_LOW", message if len(descriptors()) >= limit() * NEARLY_ALL else None)
