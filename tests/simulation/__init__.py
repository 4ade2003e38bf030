import pytest

pytest.register_assert_rewrite(
    "tests.simulation.blinds",
    "tests.simulation.checkers",
    "tests.simulation.leagues",
    "tests.simulation.world",
)
