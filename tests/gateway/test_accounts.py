import pytest

from poque.errors import Refusal
from poque.gateway.limits import RateLimit
from poque.v1 import account_pb2 as api
from poque.v1 import director_pb2
from tests.gateway.tournaments import cancel, create


def make(platform, *accounts):
    return platform.client().accounts.CreateAccounts(api.CreateAccountsRequest(accounts=accounts)).accounts


def all_names(platform):
    client = platform.client()
    pages = client.pages(client.accounts.ListAccounts, api.ListAccountsRequest(page_size=7))
    return [account.name for page in pages for account in page.accounts]


def test_making_accounts_again_changes_nothing(platform):
    [first] = make(platform, {"name": "Zoë  Brontë"})
    [again] = make(platform, {"name": "zoe\u0308 BRONTË"})
    assert (again.account, again.token) == (first.account, "")
    assert (
        platform.client(first.token).accounts.GetAccount(api.GetAccountRequest()).account.name == "Zoë Brontë"
    )


@pytest.mark.parametrize(
    ("name", "reason"),
    [("all or none", "NAME_REPEATED"), ("", "BAD_NAME"), ("x" * 65, "BAD_NAME"), ("\x1b[2J", "BAD_NAME")],
)
def test_one_bad_account_makes_none(platform, name, reason):
    with pytest.raises(Refusal) as refused:
        make(platform, {"name": "All or None"}, {"name": name})
    assert refused.value.reason == reason
    assert "All or None" not in all_names(platform)


def test_pages_give_every_account_once_in_order(platform):
    names = [f"Paged {number:02}" for number in range(20)]
    make(platform, *({"name": name} for name in reversed(names)))
    assert [name for name in all_names(platform) if name.startswith("Paged ")] == names


def test_sign_up_refuses_a_name_that_is_taken(platform):
    nobody = platform.client("")
    assert nobody.accounts.SignUp(api.SignUpRequest(name="Hoyle", bot=True)).account.role == api.ROLE_PLAYER
    with pytest.raises(Refusal) as refused:
        nobody.accounts.SignUp(api.SignUpRequest(name="HOYLE"))
    assert refused.value.reason == "NAME_TAKEN"


def test_a_director_cannot_pass_a_bot_off_as_a_person(platform):
    account, tournament_id = platform.player("Automaton", bot=True)[0], create(platform)
    request = director_pb2.AddPlayerRequest(
        tournament_id=tournament_id, member={"account_id": account.id, "name": "A Person", "bot": False}
    )
    entry = platform.client().director.AddPlayer(request).entry
    cancel(platform, tournament_id)
    assert (entry.name, entry.bot) == ("Automaton", True)


def test_a_caller_past_his_rate_is_refused_and_no_one_else_is(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("poque.gateway.limits.time", type("Time", (), {"monotonic": lambda: now[0]}))
    limit = RateLimit(10, saved_s=2)
    for _ in range(20):
        limit.charge("eager")
    with pytest.raises(Refusal, match="10 such requests a second"):
        limit.charge("eager")
    limit.charge("patient")
    now[0] = 0.1
    limit.charge("eager")
