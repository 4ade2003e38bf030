"""The door, the lobby, the masthead and the pages that refuse."""

import secrets
import struct
from contextlib import closing

import pytest
from playwright.sync_api import expect

from poque.v1 import account_pb2
from tests.gateway.visitors import public_reading
from tests.platform import wait_for
from tests.web.audit import flaws
from tests.web.company import Evening, fold, shove
from tests.web.pages import FULL_GUARD, button, calls_of, press_twice, wait_to_hear
from tests.web.relay import Relay

pytestmark = pytest.mark.full

GUARDED_MS = """async () => {
    const { h, render } = await import("/static/lib/dom.js");
    const [place, began] = [document.createElement("div"), performance.now()];
    render(place, h("button", { guard: true }));
    const changes = { attributes: true, subtree: true };
    await new Promise((resolve) => new MutationObserver(resolve).observe(place, changes));
    return performance.now() - began;
}"""
WAKE_LOCK = """
    window.locks = [];
    navigator.wakeLock.request = async () => {
        locks.push({ released: false, release() { this.released = true; } });
        return locks.at(-1);
    };
"""


def test_a_double_click_is_one_act_and_what_spends_names_its_price(platform, visit, arrange):
    prizes = {"buy_in": 1000, "fee": 100, "bounty": 250, "progressive": True}
    evening = arrange(
        name=f"Evening {secrets.token_hex(3)}",
        game="holdem",
        prizes=prizes,
        entries={"late_levels": 1, "re_entries": 1},
    )
    page = visit("/", waits=FULL_GUARD)
    assert page.evaluate(GUARDED_MS) > 400
    page.get_by_label("Your name").fill(f"Ada {secrets.token_hex(3)}")
    button(page, "Sign up").dblclick()
    expect(page.get_by_role("dialog")).to_contain_text("#token=")
    assert calls_of(page, "SignUp") == 1
    # The second half of a double click on a dialog's button lands on the page beneath.
    page.evaluate("() => { onclick = ({ target }) => { window.landed = target.localName; }; }")
    button(page, "Close").dblclick()
    assert page.evaluate("landed") == "button"

    bill = page.get_by_role("listitem").filter(has_text=evening.name)
    expect(bill).to_contain_text("Progressive bounty 250")
    price = "1,350 points: buy-in 1,000, fee 100, bounty 250"
    expect(button(bill, "Register")).to_have_text(f"Register {price}")
    row = f".bills li:has(a[href*='{evening.id}'])"
    press_twice(page, button(bill, "Register").dblclick, "Take your seat|Withdraw", within=row)
    expect(bill).to_contain_text("You: registered")
    press_twice(page, button(bill, "Withdraw").dblclick, "Register", within=row)
    expect(button(bill, "Register")).to_be_enabled()
    assert (calls_of(page, "Register"), calls_of(page, "Withdraw"), page.url) == (1, 1, f"{platform.web}/")
    assert evening.tournament().counts.entrants == 0

    # Two go all in at each hand, and the third folds, until one is out.
    rivals = [evening.enter(name) for name in ("Bea", "Cy")]

    def is_out():
        return next((each for each in rivals if each.entry.place), None)

    for rival in rivals:
        rival.play(lambda turn: not is_out() and shove(turn))
    evening.enter("Dot").play(lambda turn: not is_out() and fold(turn))
    evening.direct("StartTournament")
    page.goto(f"/#token={wait_for(is_out).token}")
    expect(button(bill, "Re-enter")).to_contain_text(f"{price}, for ")
    evening.direct("SetLevel", level=2)
    expect(bill).to_contain_text("Level 2")
    expect(button(bill, "Re-enter")).to_have_count(0)


def test_a_new_club_on_a_phone_from_the_door_to_a_page_that_will_not_load(start_platform, visit):
    platform = start_platform(replicas=dict.fromkeys(("table", "dealer", "evaluator", "bots"), 0))
    director = platform.client()
    account = director.accounts.GetAccount(account_pb2.GetAccountRequest()).account
    director.accounts.UpdateAccount(account_pb2.UpdateAccountRequest(account_id=account.id, name="W" * 64))
    with closing(Relay(platform.web)) as relay:
        page = visit("/", relay=relay, viewport={"width": 360, "height": 640})
        page.get_by_label("Your name").fill("Half a name")
        page.get_by_label("Token or invitation link").fill("wrong")
        button(page, "Sign in").click()
        expect(page.get_by_role("alert")).to_contain_text("unknown")
        expect(page.get_by_label("Your name")).to_have_value("Half a name")
        assert flaws(page) == []

        page.get_by_label("Token or invitation link").fill(platform.director_token)
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Arrange an event")).to_have_attribute(
            "href", "#/club/events/new"
        )
        expect(page.get_by_role("link", name="Import members")).to_have_attribute(
            "href", "#/club/members/import"
        )
        expect(page.locator("main")).to_be_focused()
        wait_to_hear(page, "Lobby")
        expect(page.locator(".viewer")).to_have_attribute("href", f"#/player/{account.id}")
        for control in page.locator("#masthead :is(a, button)").all():
            expect(control).to_be_in_viewport(ratio=1)

        prizes = {"buy_in": 1_000_000, "fee": 1_000_000, "bounty": 1_000_000, "guarantee": 1_000_000}
        evening = Evening(platform, name="W" * 64, game="holdem", format="shootout", seats=2, prizes=prizes)
        expect(page.get_by_role("listitem")).to_contain_text("Bracket")
        assert flaws(page) == []

        page.goto("/#/nowhere")
        expect(page).to_have_title("Not found · Poque")
        assert flaws(page) == []

        relay.cut()
        page.get_by_role("link", name="Ratings").click()
        expect(page.get_by_role("alert")).to_contain_text("This page could not be fetched")
        with page.expect_event("requestfailed", lambda request: request.url.endswith("/GetAccount")):
            button(page, "Try again").click()
        expect(page.get_by_role("alert")).to_contain_text("This page could not be fetched")
        relay.mend()
        button(page, "Try again").click()
        expect(page).to_have_title("Ratings · Poque")

        with public_reading(platform):
            page.get_by_role("link", name="Lobby").click()
            button(page, "Sign out").click()
            expect(page.locator("main")).to_contain_text("You are visiting")
            expect(page.get_by_role("heading", name=evening.name)).to_be_visible()
            expect(page.locator("main button")).to_have_count(0)
            assert flaws(page) == []
            button(page, "Sign in").click()
            expect(page.get_by_label("Token or invitation link")).to_be_visible()
            page.get_by_role("link", name="Poque").click()
            expect(page.locator("main")).to_contain_text("You are visiting")
        expect(page.get_by_label("Token or invitation link")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)


def test_the_room_can_be_installed_and_keeps_the_screen_awake(platform, visit):
    page = visit("/", script=WAKE_LOCK)
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    manifest = found["manifest"]
    assert (found["errors"], manifest["startUrl"], manifest["scope"]) == ([], *[f"{platform.web}/"] * 2)
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    for icon in manifest["icons"]:
        assert (
            "{}x{}".format(*struct.unpack(">II", page.request.get(icon["url"]).body()[16:24]))
            == icon["sizes"]
        )
    assert page.request.get(page.locator("[rel=apple-touch-icon]").get_attribute("href")).ok

    page.evaluate("""async () => {
        window.visit = new AbortController();
        (await import("/static/calls/awake.js")).stayAwake(visit.signal);
    }""")
    page.wait_for_function("() => locks.length === 1")
    page.evaluate("locks[0].release(); document.dispatchEvent(new Event('visibilitychange'))")
    page.wait_for_function("() => locks.length === 2")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange')); visit.abort()")
    page.wait_for_function("() => locks.length === 2 && locks[1].released")
