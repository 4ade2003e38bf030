"""Runs `poque` as a user would. Short commands run in this process, which saves an import each."""

import contextlib
import io
import json
import os
import re
import shlex
import subprocess
import sys
import time
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from tests.releases.public.promises import shape

POQUE = Path(sys.executable).with_name("poque")
SAMPLES = Path(__file__).with_name("samples")
PATIENCE_S = 120


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def call_main(words):
    [script] = entry_points(group="console_scripts", name="poque")
    with mock.patch.object(sys, "argv", ["poque", *words]):
        script.load()()


def run(line, token=None):
    out, err, status = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO(), 0
    with (
        mock.patch.dict(os.environ, {"POQUE_TOKEN": token} if token else {}),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            call_main(shlex.split(line))
        except SystemExit as exited:
            status = exited.code or 0
    out.flush()
    return Ran(status, out.buffer.getvalue().decode(), err.getvalue())


def ask(line, token=None):
    ran = run(f"{line} --json", token)
    if ran.status:
        raise RuntimeError(f"poque {line} exited {ran.status}: {ran.err}")
    return json.loads(ran.out)


def until(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.1)
    return value


class Transcript(set):
    """The promises that commands made as they ran. `{braces}` in a command stand for what differs by run."""

    def __init__(self):
        self.names = {}

    def status(self, line, token=None):
        ran = run(line.format(**self.names), token)
        self.add(f"poque {line}: exits {ran.status}")
        if ran.status:
            print(f"poque {line} exited {ran.status}: {ran.err.strip()}", file=sys.stderr)
        return ran

    def json(self, line, token=None, *, depth=99):
        """Returns the last line that it printed."""
        data = None
        for text in self.status(f"{line} --json", token).out.splitlines():
            data = json.loads(text)
            self.update(shape(f"poque {line} --json: $", data, depth))
        if isinstance(data, dict) and "state" in data:
            self.add(f"poque {line} --json: $.state = {data['state']}")
        return data

    def file(self, subject, text):
        self.update(shape(f"{subject}: $", json.loads(text)))

    def columns(self, subject, text):
        headings = text.removeprefix("\ufeff").splitlines()[0].split(",")
        self.update(f"{subject}: column {number} is {name}" for number, name in enumerate(headings, 1))


@contextlib.contextmanager
def running(*command, **env):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | env) as process:
        try:
            yield process
        finally:
            process.terminate()


class Platform(NamedTuple):
    web: str
    logs: Path


@contextlib.contextmanager
def platform_up(poque):
    """A `poque up`, which commands find by the note that it leaves."""
    options = ("--data", "data", "--port", "0", "--web-port", "0")
    with running(poque, "up", *options, POQUE_SIGN_UP="open", POQUE_METRICS_PORT="0") as process:
        told = {}
        for line in process.stdout:
            if found := re.fullmatch(r"\s*(Web app|Logs)\s+(\S.*)\n", line):
                told[found[1]] = found[2]
            if len(told) == 2:
                break
        else:
            raise RuntimeError("The platform did not start.")
        yield Platform(told["Web app"], Path(told["Logs"]))
