import math
from collections import Counter
from hashlib import shake_256
from itertools import islice, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from poque.fairness.pack import CARDS, Cut, SealedPack, places_after, seed_of
from poque.fairness.shuffle import shuffled, stream


def deviations(orders):
    """Chi-square of card against position, in standard deviations from its mean."""
    counts = Counter(pair for order in orders for pair in enumerate(order))
    expected = len(orders) / CARDS
    total = sum((counts[pair] - expected) ** 2 / expected for pair in product(range(CARDS), repeat=2))
    # Each order fills every row and column once, which scales the usual statistic by 61/60.
    freedom = (CARDS - 1) ** 2
    return (total * (CARDS - 1) / CARDS - freedom) / math.sqrt(2 * freedom)


def test_every_card_is_as_likely_at_every_position(size):
    seeds = [seed_of(b"secret", "t", 1, number) for number in range(size(5_000, 60_000))]
    assert abs(deviations([SealedPack(seed).cut([]).order for seed in seeds])) < 3.5


def test_one_cut_shuffles_even_a_pack_that_the_dealer_chose(size):
    orders = [places_after(bytes(32), [Cut(1, str(text))]) for text in range(size(5_000, 60_000))]
    assert abs(deviations(orders)) < 3.5


def test_the_chi_square_test_catches_the_usual_wrong_shuffle():
    def swapping_with_any(key):
        order, draws = list(range(CARDS)), (byte % CARDS for byte in stream(key) if byte < 244)
        for at, other in zip(range(CARDS), draws, strict=False):
            order[at], order[other] = order[other], order[at]
        return order

    assert deviations([swapping_with_any(b"%d" % key) for key in range(5_000)]) > 10


def test_all_streams_give_each_order_of_three_cards_equally_often():
    counts = Counter()
    for pair in product(range(256), repeat=2):
        try:
            counts[shuffled(3, pair)] += 1
        except ValueError:
            assert pair[0] == 255
    assert counts == {bytes(order): 255 * 256 // 6 for order in permutations(range(3))}


def test_each_run_of_choices_gives_its_own_order_of_six_cards():
    orders = [shuffled(6, choices) for choices in product(*map(range, range(6, 1, -1)))]
    assert sorted(orders) == [bytes(order) for order in permutations(range(6))]


@pytest.mark.parametrize("cards", range(2, CARDS + 1))
def test_no_card_is_favoured_by_the_first_byte(cards):
    def bottom(byte, then):
        return shuffled(cards, [byte, *[then] * cards])[-1]

    taken = Counter(bottom(byte, 0) for byte in range(256) if bottom(byte, 0) == bottom(byte, 1))
    assert taken == dict.fromkeys(range(cards), 256 // cards)


def test_the_stream_goes_on_for_as_long_as_it_is_read():
    assert bytes(islice(stream(b"key"), 1000)) == shake_256(b"key").digest(1000)


def test_the_order_in_which_cuts_came_changes_nothing():
    pack, cuts = SealedPack(bytes(32)), [Cut(2, "b"), Cut(10, "a")]
    assert pack.cut(cuts) == pack.cut(cuts[::-1])
    packs = [pack.cut(each) for each in ([], cuts, cuts[:1], [Cut(3, "b")], [Cut(2, "B")])]
    assert len({each.order for each in packs}) == len({each.luck for each in packs}) == 5


@given(st.sets(st.integers(0, 61)))
def test_any_leaves_open_to_the_commitment_and_no_others(places):
    pack = SealedPack(b"seed")
    opening = pack.open(places)
    assert opening.root() == pack.commitment
    assert opening._replace(covers=opening.covers[1:]).root() is None
    if places:
        first, *rest = opening.leaves
        for wrong in (first._replace(value=first.value ^ 1), first._replace(place=first.place ^ 1)):
            assert opening._replace(leaves=(wrong, *rest)).root() != pack.commitment
        assert opening._replace(leaves=(first._replace(value=63), first, *rest)).root() is None
