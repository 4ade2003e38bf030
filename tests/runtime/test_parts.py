import math
import statistics

import pytest

from poque.runtime.cluster.leases import SHARDS, shard_of, share_of
from poque.runtime.process.credentials import (
    DIRECTOR_TOKEN_FILE,
    credentials_file,
    provision,
    read_credentials,
    token_hash,
)
from poque.runtime.redis.feed import WINDOW_BYTES, WINDOW_MS, Window


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8, 70])
def test_replicas_share_every_shard_and_none_has_more_than_an_even_share(count):
    names = frozenset(f"table-{n}" for n in range(count))
    shares = [share_of(name, names) for name in names]
    assert sorted(shard for share in shares for shard in share) == list(range(SHARDS))
    assert max(map(len, shares)) == math.ceil(SHARDS / count)


def test_a_newcomer_moves_few_shards_but_its_own():
    moved = []
    for trial in range(100):
        *old, new = (f"{name}{trial}" for name in "abc")
        two, three = frozenset(old), frozenset([*old, new])
        moved.append(sum(len(share_of(name, three) - share_of(name, two)) for name in old))
    assert statistics.mean(moved) < 3


def test_a_tournaments_tables_fall_evenly_into_the_shards():
    assert {shard_of(f"club-night/{table}") for table in range(1, SHARDS + 1)} == set(range(SHARDS))


def test_a_feed_is_trimmed_by_age():
    window = Window()
    assert [window.add(b"1-%d" % n, 10, n * 1000) for n in range(3)] == [None] * 3
    assert window.add(b"1-3", 10, WINDOW_MS + 1500) == b"1-1"


def test_a_feed_is_trimmed_by_size():
    window = Window()
    assert [window.add(b"1-%d" % n, WINDOW_BYTES // 2, n * 1000) for n in range(3)] == [None, None, b"1-1"]


def test_deleting_a_credential_replaces_that_one_alone(tmp_path):
    def read(name):
        return read_credentials(credentials_file(tmp_path, name))

    provision(tmp_path)
    table, dealer, director = read("table"), read("dealer"), (tmp_path / DIRECTOR_TOKEN_FILE).read_text()
    credentials_file(tmp_path, "table").unlink()
    provision(tmp_path)
    assert token_hash(table.token) in dealer.callers
    assert token_hash(table.token) not in read("dealer").callers
    assert token_hash(read("table").token) in read("dealer").callers
    assert (read("dealer").token, (tmp_path / DIRECTOR_TOKEN_FILE).read_text()) == (dealer.token, director)
