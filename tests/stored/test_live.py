"""Formats and versions of the rules on a real platform."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from poque.errors import BadInput, Refusal
from poque.internal.v1.table_pb2 import HandRecord
from poque.internal.v1.tournament_pb2 import TournamentSnapshot
from poque.internal.v1.writer_pb2 import Journal
from poque.operations.access import Access
from poque.rules.versions import FIRST, LATEST
from poque.runtime.redis.connection import check_format
from poque.runtime.redis.keys import FORMAT_KEY
from poque.stored.formats import FORMAT
from poque.v1 import lobby_pb2
from tests.chaos.faults import operator_redis
from tests.operations.conftest import operator  # noqa: F401
from tests.operations.test_backup import FORMAT_1 as FORMAT_1_BACKUP
from tests.platform import wait_for
from tests.stored.test_shapes import FORMAT_1
from tests.tournament.api.test_live import Event


async def start_service(platform):
    async with Access.read(platform.redis_url, platform.operator_file).redis(timeout_s=60) as redis:
        await check_format(redis)


def test_an_upgrade_stamps_the_data_and_gives_the_new_rules_only_to_new_starts(
    start_platform,
    operator,  # noqa: F811
    tmp_path,
):
    assert operator.run("restore", FORMAT_1_BACKUP, "--data", tmp_path / "data").status == 0
    [archive] = (tmp_path / "data").rglob("*.sqlite")

    def query(sql):
        with closing(sqlite3.connect(archive)) as database:
            return [value for (value,) in database.execute(sql)]

    def versions(*, new):
        records = map(HandRecord.FromString, query("SELECT record FROM hands"))
        return {each.order.rules_version for each in records if (each.tournament_id == event.id) == new}

    assert query("PRAGMA user_version") == [1]
    platform = start_platform(tmp_path / "data")
    assert query("PRAGMA user_version") == [FORMAT]
    event = Event(platform, house_bots={"fill_to": 2})
    event.direct("StartTournament")
    assert wait_for(lambda: versions(new=True)) == {LATEST}
    assert wait_for(lambda: versions(new=False) - {0}) == {FIRST}

    with operator_redis(platform) as redis:
        assert int(redis.get(FORMAT_KEY)) == FORMAT
        spoiled = TournamentSnapshot(state=FORMAT_1.replace(b'"pool"', b'"pot"')).SerializeToString()
        redis.set("tournament:journal:spoiled", Journal(snapshot=spoiled).SerializeToString())
        with pytest.raises(Refusal, match="`pot`"):
            event.director.lobby.GetTournament(lobby_pb2.GetTournamentRequest(tournament_id="spoiled"))

        redis.set(FORMAT_KEY, 1)
        assert "UNKNOWN_FORMAT" not in operator.of(platform).problems()
        assert operator.run("backup", tmp_path / "backup").status == 0
        redis.set(FORMAT_KEY, 99)
        with pytest.raises(BadInput, match="format 99"):
            asyncio.run(start_service(platform))
        assert int(redis.get(FORMAT_KEY)) == 99
