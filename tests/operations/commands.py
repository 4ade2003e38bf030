"""The operator's commands, run in this process since a start of Python costs more than they do."""

import json
from typing import NamedTuple

import pytest

from poque.cli.main import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Operator:
    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def of(self, platform):
        self._monkeypatch.setenv("POQUE_CREDENTIALS", str(platform.operator_file))
        self._monkeypatch.setenv("POQUE_REDIS_URL", platform.redis_url)
        return self

    def run(self, *words):
        self._monkeypatch.setattr("sys.argv", ["poque", *map(str, words)])
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code or 0, *self._capsys.readouterr())

    def problems(self):
        ran = self.run("status", "--json")
        status = json.loads(ran.out)
        assert ran.status == (not status["ok"]) == bool(status["problems"])
        return {problem["reason"]: problem["message"] for problem in status["problems"]}
