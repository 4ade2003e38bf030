from collections import Counter

from poque.runtime.rpc.links import count_misses


def test_a_moment_in_which_all_seem_dead_does_not_start_the_count_again():
    known, misses = {"cut", "well"}, Counter()
    for answered in ({"cut": False, "well": True}, {}, {"cut": False, "well": True}):
        misses = count_misses(misses, answered, known)
    assert misses == {"cut": 3}
    assert not count_misses(misses, {"cut": True}, known)
    assert not count_misses(misses, {}, {"well"})
