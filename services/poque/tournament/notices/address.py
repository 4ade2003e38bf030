"""One of the operator's addresses. It holds secrets, so it is known by its position and its scheme."""

import asyncio
import contextlib
import json
import re
import signal
import subprocess
import sys
from hashlib import sha256

from poque.internal.v1.notices_pb2 import Notice
from poque.tournament.notices import send

SEND_S = 20
UNKNOWN = "apprise cannot read it"
_FAULTS = {
    send.SENT: "",
    send.UNKNOWN_ADDRESS: UNKNOWN,
    -signal.SIGALRM: f"it gave no answer in {SEND_S} seconds",
}
_POLL_S = 0.05


class Address:
    def __init__(self, number: int, url: str) -> None:
        self.number, self._url = number, url
        self.scheme = found[1].lower() if (found := re.match(r"([A-Za-z0-9]{1,20})://", url)) else "no scheme"
        # For its keys in Redis, which follow it wherever it stands in the list.
        self.digest = sha256(url.encode(errors="replace")).hexdigest()[:12]

    def __str__(self) -> str:
        return f"address {self.number} ({self.scheme})"

    async def send(self, notice: Notice) -> str:
        """Returns the fault, if there is one. An empty notice only checks the address."""
        asked = {"url": self._url, "title": notice.title, "body": notice.body, "seconds": SEND_S}
        try:
            # The loop's own way to start a process would copy this one, with its threads.
            sender = subprocess.Popen(
                [sys.executable, "-P", "-m", send.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            return f"no process could be started for it ({error.strerror})"
        try:
            assert sender.stdin
            with contextlib.suppress(BrokenPipeError), sender.stdin as pipe:
                pipe.write(json.dumps(asked).encode())
            while sender.poll() is None:
                await asyncio.sleep(_POLL_S)
        finally:
            sender.kill()
            sender.wait()
        return _FAULTS.get(sender.returncode, "it refused the notice, or could not be reached")
