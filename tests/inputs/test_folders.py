from pathlib import Path

from poque.inputs.folders import DataFolder, default_data, installed_redis, state_file


def paths():
    return [str(path) for path in (default_data(), installed_redis(), state_file())]


def test_the_paths_are_where_users_have_their_data(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    monkeypatch.setenv("XDG_DATA_HOME", "")
    monkeypatch.delenv("XDG_STATE_HOME", raising=False)
    assert paths() == [
        "/home/ann/.local/share/poque/data",
        "/home/ann/.local/share/poque/redis-server",
        "/home/ann/.local/state/poque/up.json",
    ]
    monkeypatch.setenv("XDG_DATA_HOME", "/data")
    monkeypatch.setenv("XDG_STATE_HOME", "/state")
    assert paths() == ["/data/poque/data", "/data/poque/redis-server", "/state/poque/up.json"]


def test_a_data_folder_keeps_its_layout():
    folder = DataFolder(Path())
    parts = (folder.archive, folder.credentials, folder.redis, folder.logs, folder.lock)
    assert [*map(str, parts)] == ["archive.sqlite", "credentials", "redis", "logs", "lock"]
