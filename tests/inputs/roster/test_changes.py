import pytest

from poque.inputs.roster import Player, match_accounts
from poque.inputs.roster.changes import changes_among
from poque.v1.account_pb2 import Account

ACCOUNTS = [
    Account(id="ann", name="Ann Ace", tag="ann@x.org"),
    Account(id="mum", name="Mum King", tag="kings@x.org"),
    Account(id="son", name="Son King", tag="kings@x.org"),
    Account(id="cy", name="Cy", tag="n/a"),
    Account(id="di", name="Di", tag="Leeds"),
    Account(id="ed", name="Ed", tag="M-104"),
]


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        ("Ann Ace, ANN @x.org; Cy, none", ["is ann", "is cy"]),
        ("Cy, cy@x.org", ["is cy"]),
        ("Ann Queen, Ann@X.org", ["clearly ann"]),
        ("Ann Ace, ann@y.org", ["clearly ann"]),
        ("Edward, m-104", ["clearly ed"]),
        ("Ann Ace, ann@x.org; Baby Ace, ann@x.org", ["is ann", "new"]),
        ("Ann Ace, ann@x.org; Ann Ace, other@x.org", ["is ann", "new"]),
        ("Ann Queen, ann@x.org; Baby Ace, ann@x.org", ["maybe ann", "maybe ann"]),
        ("Ann Queen, ann@x.org; Ann Ace, other@x.org", ["maybe ann", "maybe ann"]),
        ("Mum King, kings@x.org; Daughter King, kings@x.org", ["is mum", "maybe son"]),
        ("Mum King, kings@x.org; Son King, son@x.org", ["is mum", "clearly son"]),
        ("Mum Queen, kings@x.org", ["maybe mum son"]),
        ("Ed, ann@x.org", ["maybe ann ed"]),
        ("Stranger, n/a", ["new"]),
        ("Pat, Leeds; Pat, York", ["maybe di", "new"]),
    ],
)
def test_a_new_name_or_address_is_clear_only_if_nothing_else_could_be_meant(roster, expected):
    players = [Player(*row.split(", ")) for row in roster.split("; ")]
    matches = match_accounts(players, ACCOUNTS)
    told = dict.fromkeys(players, "new") | {player: f"is {each.id}" for player, each in matches.known.items()}
    for player, (candidates, clear) in changes_among(matches, ACCOUNTS).items():
        told[player] = " ".join(["clearly" if clear else "maybe", *(each.id for each in candidates)])
    assert list(told.values()) == expected
