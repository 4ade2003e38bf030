"""deploy/poque.service. No systemd runs here, so its checker reads the unit and the test runs its command."""

import configparser
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from poque.operations.launcher.redis_server import find_redis

UNIT = Path(__file__).parents[2] / "deploy/poque.service"


def moved(folder):
    """The unit, with its paths led to this installation and to a folder of the test's."""
    text = UNIT.read_text().replace("/opt/poque", sys.prefix).replace("/var/lib/poque", str(folder))
    (file := folder / UNIT.name).write_text(text)
    return file


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_finds_nothing_wrong_in_it(tmp_path):
    ran = subprocess.run(["systemd-analyze", "verify", moved(tmp_path)], capture_output=True, text=True)
    # A key or a value that it does not know is only a warning.
    assert (ran.returncode, [line for line in ran.stderr.splitlines() if UNIT.name in line]) == (0, [])


@pytest.mark.full
def test_its_command_stops_cleanly_on_a_signal_to_the_launcher_alone(tmp_path):
    unit = configparser.ConfigParser()
    unit.read(moved(tmp_path))
    service = unit["Service"]
    assert service["KillMode"] == "mixed"
    name, _, home = service["Environment"].partition("=")
    environment = {name: home, "PATH": f"{Path(find_redis(install=False)).parent}:{os.defpath}"}
    environment |= {"POQUE_PORT": "0", "POQUE_WEB_PORT": "0"}
    with subprocess.Popen(
        service["ExecStart"].split(), env=environment, cwd="/", stdout=subprocess.PIPE, text=True
    ) as up:
        try:
            assert any(line.startswith("poque is up") for line in up.stdout)
        finally:
            up.terminate()
        assert up.wait(int(service["TimeoutStopSec"])) == 0
    logs = tmp_path / "data/logs"
    assert all('"stopped"' in (logs / f"{role}.log").read_text() for role in ("table", "tournament"))
    assert "ready to exit" in (logs / "redis.log").read_text()
