"""Runs the code of `poque status` every second, in a process of its own, and keeps what it said."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from typing import NamedTuple

from poque.operations.status import read_status

_EVERY_S = 1


class Poll(NamedTuple):
    """Times are on the monotonic clock, which all processes share."""

    began: float
    ended: float
    # Each a reason and its message.
    problems: list
    replicas: int


class StatusWatch:
    def __init__(self, platform, environment=None):
        self.polls = []
        self._environment = {
            **os.environ,
            **(environment or {}),
            "POQUE_CREDENTIALS": str(platform.operator_file),
            "POQUE_REDIS_URL": platform.redis_url,
        }

    def __enter__(self):
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__], env=self._environment, stdout=subprocess.PIPE, process_group=0
        )
        self._reader = threading.Thread(target=self._read)
        self._reader.start()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._reader.join()
        self._process.communicate()

    def since(self, moment):
        return [poll for poll in self.polls[-200:] if poll.began >= moment]

    def _read(self):
        for line in self._process.stdout:
            self.polls.append(Poll(*json.loads(line)))


async def _poll():
    began = time.monotonic()
    try:
        status = await read_status()
        problems = [(problem.reason, problem.message) for problem in status.problems]
        replicas = sum(map(len, status.services.values()))
    except Exception as error:
        problems, replicas = [("TRACEBACK", repr(error))], 0
    print(json.dumps(Poll(began, time.monotonic(), problems, replicas)), flush=True)


async def _keep_polling():
    """Polls overlap, since an operator may ask at any moment."""
    async with asyncio.TaskGroup() as polls:
        while True:
            polls.create_task(_poll())
            await asyncio.sleep(_EVERY_S)


if __name__ == "__main__":
    asyncio.run(_keep_polling())
