import math
import statistics

import pytest

from poque.runtime.cluster.leases import SHARDS, shard_of, share_of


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
