import pytest

from poque.runtime.cluster.skew import skew_of


@pytest.mark.parametrize(
    ("asked_ms", "answered_ms", "skew"),
    [
        (60_000, 60_001, None),
        (58_500, 58_501, None),
        (63_000, 63_001, "ahead of"),
        (57_000, 57_001, "behind"),
        # A stall of ours, and a step of every clock between the readings.
        (50_000, 70_000, None),
        (3_660_000, 60_001, None),
    ],
)
def test_a_clock_differs_only_if_no_delay_can_explain_it(asked_ms, answered_ms, skew):
    assert skew_of(asked_ms, 60_000, answered_ms) == skew
