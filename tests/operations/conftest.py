import pytest

from tests.operations.commands import Operator


@pytest.fixture
def operator(monkeypatch, capsys, tmp_path):
    """It finds no platform but the one that a test names."""
    for name in ("POQUE_CREDENTIALS", "POQUE_REDIS_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return Operator(monkeypatch, capsys)
