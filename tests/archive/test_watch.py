import shutil
from types import SimpleNamespace

import pytest

from poque.archive.watch import lack_of_room, overdue
from poque.runtime.redis.backups import Backups

HOUR, GIB = 3_600_000, 1 << 30


@pytest.mark.parametrize(
    ("total", "archive_free", "redis_free", "named"),
    [
        (1000, 5, 5, []),
        (1000, 0.9, 5, ["archive"]),
        (1000, 5, 0.9, ["Redis's log"]),
        (2, 0.5, 0.5, []),
        (2, 0.1, 0.1, ["archive", "Redis's log"]),
    ],
)
def test_each_disk_that_is_nearly_full_is_named(
    monkeypatch, tmp_path, total, archive_free, redis_free, named
):
    free = {tmp_path: archive_free, tmp_path / "redis": redis_free}
    monkeypatch.setattr(
        shutil, "disk_usage", lambda at: SimpleNamespace(total=total * GIB, free=free[at] * GIB)
    )
    message = lack_of_room(tmp_path / "a.sqlite", tmp_path / "redis") or ""
    assert [name for name in ("archive", "Redis's log") if name in message] == named


def test_a_disk_with_no_room_for_a_copy_of_the_archive_is_nearly_full(tmp_path):
    with (archive := tmp_path / "a.sqlite").open("wb") as sparse:
        sparse.truncate(shutil.disk_usage(tmp_path).total)
    assert "the archive" in lack_of_room(archive, None)
    archive.unlink()


@pytest.mark.parametrize(
    ("last", "every", "up_since", "is_late"),
    [
        (None, 24, 99, False),
        (1, 24, 99, False),
        (1, None, 0, False),
        (76, 24, 0, False),
        (74, 24, 0, True),
        (None, 24, 0, True),
    ],
)
def test_a_backup_is_late_only_on_a_platform_that_has_had_time_for_it(last, every, up_since, is_late):
    backups = Backups(last and last * HOUR, every and every * HOUR, None)
    assert bool(overdue(backups, up_since * HOUR, 100 * HOUR)) == is_late
