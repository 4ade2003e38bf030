"""Redis stops when its disk is full, so work that can wait never takes the last of a disk."""

import errno
import os
import shutil
from pathlib import Path

_SPARE_BYTES = 32 << 20


def has_room(folder: Path, size: int) -> bool:
    return shutil.disk_usage(folder).free >= size + _SPARE_BYTES


def require_room(folder: Path, size: int) -> None:
    if not has_room(folder, size):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder))
