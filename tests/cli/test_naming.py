import pytest

from poque.cli.naming import Names, by_entry
from poque.errors import BadInput
from poque.inputs.members import Candidate, position_of
from poque.internal.v1.tournament_pb2 import Outcome
from poque.tournament.notices.words import results
from poque.v1.tournament_pb2 import TOURNAMENT_STATE_FINISHED, Entry

PEOPLE = [
    Candidate(("Ann Ace",), ("3fa20000", "77770000"), "ann@x.org"),
    Candidate(("Ann Ace",), ("3fa21111",), "family@x.org"),
    Candidate(("Bob",), ("b0b00000",), "family@x.org"),
    Candidate(("Cy (bot)",), ("c0000000",), "n/a"),
]


@pytest.mark.parametrize(
    ("typed", "position"),
    [
        ("3fa21111", 1),
        ("77770000", 0),
        ("b0b", 2),
        (" BOB ", 2),
        ("Bob (bot)", 2),
        ("Cy (bot)", 3),
        ("Ann @X.org", 0),
        ("ann  ace <family@x.org>", 1),
        ("Ann Ace, family@x.org", 1),
        ("Ann Ace (ann@x.org, 3fa20000)", 0),
        ("Ann Ace #3fa21 (bot)", 1),
        ("#3fa20", 0),
        ("B ob", 2),
        ("Bob #3fa20", None),
        ("Bob <ann@x.org>", None),
        ("", None),
    ],
)
def test_a_member_is_found_in_every_way(typed, position):
    assert position_of(typed, PEOPLE) == position


@pytest.mark.parametrize("typed", ["ann ace", "family@x.org", "Ann Ace #3fa2"])
def test_what_fits_several_is_refused_with_choices_that_can_be_typed(typed):
    with pytest.raises(BadInput, match=r"Ann Ace \(family@x.org, 3fa21111\)"):
        position_of(typed, PEOPLE)
    assert [position_of(each.title, PEOPLE) for each in PEOPLE] == [0, 1, 2, 3]


def test_what_a_list_prints_finds_each_entry():
    entries = [Entry(name=each.names[0], account_id=each.ids[0]) for each in PEOPLE[:3]]
    entries.append(Entry(name="bob", bot=True))
    printed = [*map(Names(entries).of, entries)]
    assert printed == ["Ann Ace #3fa20", "Ann Ace #3fa21", "Bob #b0b0", "bob (bot)"]
    candidates = [Candidate((e.name,), (e.account_id,), "", n, e.bot) for n, e in enumerate(entries, 1)]
    numbered = by_entry({each.entry: each.names[0] for each in candidates})
    for names in (printed, numbered.values(), "1234"):
        assert [position_of(name, candidates) for name in names] == [0, 1, 2, 3]


def test_a_name_copied_from_a_notice_of_results_finds_the_right_namesake():
    entries = [Entry(name=each.names[0], account_id=each.ids[0], place=1) for each in PEOPLE[:2]]
    notice = results(Outcome(tournament={"state": TOURNAMENT_STATE_FINISHED}, results=entries))
    names = [line.removeprefix("Place 1: ") for line in notice.body.splitlines()[1:]]
    assert [position_of(name, PEOPLE) for name in names] == [0, 1]
