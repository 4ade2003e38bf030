from poque.runtime.redis.feed import WINDOW_BYTES, WINDOW_MS, Window


def test_a_feed_is_trimmed_by_age():
    window = Window()
    assert [window.add(b"1-%d" % n, 10, n * 1000) for n in range(3)] == [None] * 3
    assert window.add(b"1-3", 10, WINDOW_MS + 1500) == b"1-1"


def test_a_feed_is_trimmed_by_size():
    window = Window()
    assert [window.add(b"1-%d" % n, WINDOW_BYTES // 2, n * 1000) for n in range(3)] == [None, None, b"1-1"]
