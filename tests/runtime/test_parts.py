from poque.runtime.credentials import (
    DIRECTOR_TOKEN_FILE,
    credentials_file,
    provision,
    read_credentials,
    token_hash,
)
from poque.runtime.feed import WINDOW_BYTES, WINDOW_MS, Window
from poque.runtime.leases import SHARDS, share_of


def test_replicas_share_every_shard_and_a_newcomer_moves_only_its_own():
    two, three = frozenset({"a", "b"}), frozenset({"a", "b", "c"})
    assert sorted(shard for name in three for shard in share_of(name, three)) == list(range(SHARDS))
    assert all(share_of(name, three) < share_of(name, two) for name in two)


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
