"""A release's ratings are worked out afresh from its tournaments, wherever those are kept."""

import contextlib

import pytest

from poque.errors import Refusal
from poque.runtime.redis.keys import MOVED_LINES_KEY
from poque.tournament.results import keys
from poque.v1 import lobby_pb2
from tests.platform import wait_for
from tests.releases.stored import answers
from tests.releases.stored.conftest import _unpack
from tests.releases.stored.test_stored import as_rated_today, assert_same
from tests.tournament.past.moving import storage_of, wait_until_moved


@pytest.mark.full
def test_an_upgrade_that_is_killed_and_reads_the_archive_comes_to_the_same(pinned, start_platform, tmp_path):
    platform = start_platform(_unpack(pinned.folder / "data.tar.xz", tmp_path / "data"))
    lobby, expected = platform.client().lobby, as_rated_today(pinned)
    over = [each["id"] for each in pinned.lobby["tournaments"] if each["end_time"]]

    def ratings():
        with contextlib.suppress(Refusal):
            return answers.plain(lobby.ListRatings(lobby_pb2.ListRatingsRequest()))

    with storage_of(platform) as storage:
        assert_same(expected["ratings"], wait_for(ratings))
        wait_until_moved(storage, *over)
        # As if every tournament had moved before the upgrade took its first step.
        rewind = storage.pipeline().delete(keys.RESULTS, keys.RATED, keys.RATINGS, keys.RANKS)
        rewind.hdel(MOVED_LINES_KEY, keys.RESULTS).set(keys.UPGRADED, 0).execute()
        wait_for(lambda: storage.get(keys.UPGRADED) != b"0", "a step of the upgrade")
        platform.kill("tournament")
        assert_same(expected["ratings"], wait_for(ratings))
        assert storage.llen(keys.RESULTS) + int(storage.hget(MOVED_LINES_KEY, keys.RESULTS) or 0) == sum(
            each["state"] == "TOURNAMENT_STATE_FINISHED" for each in pinned.lobby["tournaments"]
        )
