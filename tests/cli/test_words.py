"""Times, figures and hints as a person reads them."""

from poque.cli.render.amounts import tenths, time_words
from poque.errors import nearest_name


def test_a_columns_times_keep_their_seconds():
    assert time_words(0, "UTC", seconds=True) == "Thu 1970-01-01 00:00:00 UTC"
    assert time_words(0, "UTC") == "Thu 1970-01-01 00:00 UTC"


def test_zero_has_no_sign():
    assert [str(tenths(value)) for value in (-0.04, -0.06)] == ["0.0", "-0.1"]


def test_only_a_like_name_is_suggested():
    known = ["Dan Knave", "Bob King"]
    assert nearest_name("Ann Ace", known) == ""
    assert nearest_name("Bob Kign", known) == nearest_name("bob", known) == " Did you mean 'Bob King'?"
