"""The door of a platform whose sign-up is closed, and a class that comes in by a code."""

import pytest
from playwright.sync_api import expect

from poque.gateway.limits import ALL_WRONG_CODES, WRONG_CODES_A_HOST
from poque.v1 import account_pb2
from tests.calls import refused
from tests.gateway.tournaments import create, start
from tests.platform import LivePlatform
from tests.web.audit import flaws
from tests.web.pages import button, press, signed_in, wait_for_agenda

pytestmark = pytest.mark.full

GUESS = """async (times) => {
    const { call } = await import("/static/lib/api.js");
    const reasons = [];
    while (times--) await call("AccountService/SignUp", { code: "0" }).catch((no) => reasons.push(no.reason));
    return reasons;
}"""


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    with LivePlatform(tmp_path_factory.mktemp("platform")) as running:
        yield running


def test_the_door_offers_sign_up_only_while_a_code_is_open_and_guessing_shuts_it(platform, visit):
    student = visit("/")
    expect(student.get_by_text("Ask your director for an invitation.")).to_be_visible()
    expect(button(student, "Sign up")).to_have_count(0)

    director = signed_in(visit, platform.director_token, "/#/club/members")
    press(director, "New sign-up code")
    director.get_by_label("Most accounts").fill("30")
    director.get_by_label("Every account is a bot's").check()
    press(director, "Make the code")
    listed = director.get_by_role("region", name="Sign-up codes")
    expect(listed).to_contain_text("0 of 30 used, for bots")
    code = listed.locator("code").inner_text()
    assert flaws(director) == []

    student.reload()
    for label, text in (("Your name", "Dіrector"), ("Sign-up code", code), ("Your id", "<b>s1</b>")):
        student.get_by_label(label).fill(text)
    press(student, "Sign up")
    expect(student.get_by_role("alert")).to_contain_text("looks like one that is")
    assert flaws(student) == []
    student.get_by_label("Your name").fill("Ada")
    press(student, "Sign up")
    token = student.get_by_role("dialog").locator(".secret").last.inner_text()
    made = platform.client(token).accounts.GetAccount(account_pb2.GetAccountRequest()).account
    assert (made.name, made.tag, made.bot) == ("Ada", "<b>s1</b>", True)

    # The app cannot play a league, so it calls them only to the other.
    roster = {"roster": [{"account_id": made.id, "name": made.name, "bot": True}]}
    league = create(platform, format="league", entries=roster, house_bots={"counts": {"caller": 1}})
    start(platform, league)
    student.reload()
    wait_for_agenda(student, create(platform, entries=roster))
    assert student.evaluate("(id) => agenda.engagementIn(id)", league) is None

    reasons = student.evaluate(GUESS, WRONG_CODES_A_HOST + 1)
    assert reasons == ["CODE_UNKNOWN"] * WRONG_CODES_A_HOST + ["TOO_MANY_REQUESTS"]
    sign_up = platform.client("").accounts.SignUp
    for _ in range(ALL_WRONG_CODES - WRONG_CODES_A_HOST):
        with refused("CODE_UNKNOWN"):
            sign_up(account_pb2.SignUpRequest(code="0"))
    with refused("TOO_MANY_REQUESTS"):
        sign_up(account_pb2.SignUpRequest(name="Bea", code=code, tag="s2"))

    press(director, f"End {code}")
    press(director, "End it")
    expect(listed).to_contain_text("1 of 30 used, for bots, ended")
