import pytest

from poque.errors import BadInput
from poque.inputs.names import account_key
from poque.inputs.roster import Player, match_accounts
from poque.v1.account_pb2 import Account

ACCOUNTS = [
    Account(id="ann", name="Ann O’Ace"),
    Account(id="bob", name="Bob", tag="bob@x.org"),
    Account(id="twin a", name="Twin", tag="a"),
    Account(id="twin b", name="Twin", tag="b"),
]


@pytest.mark.parametrize(
    ("players", "ids"),
    [
        ([Player("ANN O'ACE"), Player("Cy"), Player("bob")], ["ann", None, "bob"]),
        ([Player("Ann O'Ace", "ann@x.org")], ["ann"]),
        ([Player("Ann O'Ace", "1"), Player("Ann O'Ace", "2")], [None, None]),
        ([Player("Bob", "other@x.org")], [None]),
        ([Player("Twin", "B"), Player("Twin", "c")], ["twin b", None]),
    ],
)
def test_a_player_is_matched_by_name_and_tag(players, ids):
    matches = match_accounts(players, ACCOUNTS)
    assert [matches.known[player].id if player in matches.known else None for player in players] == ids
    assert matches.new == [player for player, id in zip(players, ids, strict=True) if id is None]


def test_a_name_that_several_accounts_have_is_refused():
    with pytest.raises(BadInput, match=r"Several accounts are named 'Twin' \(a and b\)"):
        match_accounts([Player("Twin")], ACCOUNTS)


def test_the_stored_key_of_an_account_keeps_its_form():
    assert account_key("Ａnn O’Weiß", "A@x.org") == "ａnn o’weiss\na@x.org"
