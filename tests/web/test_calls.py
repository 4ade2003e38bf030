"""Being called to a seat and a turn, from any page and in any number of tabs."""

import re
import time

import pytest
from playwright.sync_api import expect

from poque.v1 import account_pb2
from tests.gateway.tournaments import follow
from tests.web.audit import flaws
from tests.web.company import stay
from tests.web.pages import (
    TURN,
    button,
    signed_in,
    take_turn,
    until,
    wait_for_agenda,
    wait_for_notice,
    wait_to_hear,
)

pytestmark = pytest.mark.full

LONG_NAME = "W" * 64
# As on plain HTTP. It also counts the notes that are played.
PLAIN_AND_OVERHEARD = """
    delete Navigator.prototype.locks;
    window.notes = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { notes += 1; start.call(this, at); };
"""
# The viewer is looking at another program. A headless shell shows no notifications, so a list does.
AWAY = """
    Document.prototype.hasFocus = () => false;
    window.shown = [];
    window.Notification = class {
        static permission = "default";
        static requestPermission = async () => (Notification.permission = "granted");
        constructor(title) {
            if (window.isPhone) throw new TypeError("Illegal constructor");
            shown.push(Object.assign(this, { title }));
        }
        close() {}
    };
    ServiceWorkerRegistration.prototype.showNotification = async function (title) {
        window.throughWorker = this.active && title;
    };
"""
SHOW = """(state) => {
    Object.defineProperty(document, "hidden", { value: state === "hidden", configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def in_twenty_minutes():
    return {"start_ms": int(time.time() * 1000) + 20 * 60_000}


def streams_of(context):
    """The account's streams that its pages open from now on, for as long as they are open."""
    streams = []
    context.on("request", lambda request: request.url.endswith("/FollowAccount") and streams.append(request))
    for ending in ("requestfailed", "requestfinished"):
        context.on(ending, lambda request: request in streams and streams.remove(request))
    return streams


def test_a_player_who_reads_the_ratings_is_counted_down_seated_and_told_of_their_turn(visit, arrange):
    evening = arrange(name=LONG_NAME, game="holdem", schedule=in_twenty_minutes())
    me = evening.enter(LONG_NAME)
    evening.enter("Bea").play(stay)
    # Their clock is an hour fast.
    fast = "const now = Date.now; Date.now = () => now() + 3_600_000;"
    page = signed_in(visit, me.token, "/#/ratings", script=AWAY + fast)
    call = page.get_by_role("region", name="Call to play")
    expect(call).to_contain_text(re.compile(r"Starts in 1\d:\d\d"))
    button(page, "Preferences").click()
    page.get_by_label("Notify me").click()
    page.wait_for_function("() => localStorage['poque.notifications'] === 'true'")
    assert flaws(page) == []
    button(page, "Close").click()

    # A look at the seat from this browser does not keep them from being taken there.
    call.get_by_role("link", name="Sit down").click()
    expect(page.locator(".rail")).to_contain_text("You are registered")
    expect(call).to_contain_text("Starts in")
    page.get_by_role("link", name="Ratings").click()
    evening.direct("StartTournament")
    page.wait_for_selector(TURN)
    assert page.url.endswith(f"{evening.id}/seat")
    expect(call).to_be_hidden()
    expect(page).to_have_title(f"Your turn · {LONG_NAME} · Poque")
    page.wait_for_function("() => shown.some((each) => each.title === 'Your turn')")

    # One who leaves the table is not dragged back, but is told.
    page.get_by_role("link", name="Ratings").click()
    expect(call).to_contain_text(re.compile(r"Your turn \d+:\d\d"))
    expect(page).to_have_title("Your turn · Ratings · Poque")
    assert flaws(page) == []
    page.evaluate("shown.at(-1).onclick(); window.isPhone = true")
    take_turn(page, "Call", "Check")
    page.wait_for_function("() => window.throughWorker === 'Your turn'")

    page.get_by_role("link", name="Ratings").click()
    expect(call).to_be_visible()
    evening.end()
    wait_for_notice(page, "is cancelled")
    expect(call).to_be_hidden()
    expect(page).to_have_title("Ratings · Poque")


def test_no_one_is_taken_from_typing_a_clock_another_table_or_a_hidden_tab(platform, visit, arrange):
    first, second, third, fourth = evenings = [arrange(name=f"Night {n}", game="holdem") for n in range(4)]
    me = first.enter("Ada")
    for evening in evenings:
        evening.enter("Bea")
    page = signed_in(visit, me.token, "/#/ratings")
    account = me.client.accounts.GetAccount(account_pb2.GetAccountRequest()).account
    expect(page.get_by_role("heading", name="Ratings", level=1)).to_be_visible()
    wait_for_agenda(page, first.id)

    def start_and_stay(evening):
        address = page.url
        evening.direct("StartTournament")
        wait_to_hear(page, f"{evening.name}: Take your seat")
        # The page's own timers run in order, and the one that would move it is set already.
        page.evaluate("new Promise((resolve) => setTimeout(resolve, 300))")
        assert page.url == address
        expect(page.get_by_role("region", name="Call to play")).to_contain_text(evening.name)

    for evening in evenings[1:]:
        evening.direct("AddPlayer", member={"account_id": account.id})
    wait_for_notice(page, "You are entered in .Night 3")

    page.evaluate("document.querySelector('.sheet').append(document.createElement('textarea'))")
    page.locator("textarea").fill("Half a thought")
    start_and_stay(first)
    first.end()
    page.goto(f"/#/tournament/{second.id}/clock")
    start_and_stay(second)
    second.end()

    page.goto("/#/ratings")
    page.evaluate(SHOW, "hidden")
    start_and_stay(third)
    page.evaluate(SHOW, "visible")
    expect(page.locator(".bar")).to_contain_text(third.name)
    start_and_stay(fourth)
    third.end()
    fourth.end()

    # Nor is a seat taken from another device.
    fifth = arrange(name="Night 5", game="bluff")
    fifth.enter("Bea")
    fifth.direct("AddPlayer", member={"account_id": account.id})
    page.goto("/#/ratings")
    seat = follow(me.client, fifth.id)
    next(seat)
    start_and_stay(fifth)
    seat.cancel()

    platform.client().accounts.RevokeToken(account_pb2.RevokeTokenRequest(account_id=account.id))
    expect(page.get_by_role("alert")).to_contain_text("revoked")
    expect(button(page, "Sign in")).to_be_visible()


def test_eight_tabs_share_one_stream_and_one_of_them_rings_and_takes_the_seat(visit, arrange):
    evening = arrange(game="holdem", schedule=in_twenty_minutes())
    me = evening.enter("Ada")
    evening.enter("Bea")
    onlooker = evening.platform.player("Cy")[1]
    other = signed_in(visit, onlooker, "/#/ratings")
    expect(other.locator(".viewer")).to_have_text("Cy")
    context = other.context
    context.add_init_script(PLAIN_AND_OVERHEARD)
    streams = streams_of(context)

    def new_tab(address):
        tab = context.new_page()
        tab.on("pageerror", lambda error: other.errors.append(error.stack))
        tab.goto(address)
        return tab

    def leaders():
        pages = [each.frame.page for each in streams if me.token in each.headers["authorization"]]
        return [page for page in pages if not page.is_closed()]

    tabs = [new_tab(f"/#token={me.token}")] + [new_tab("/#/ratings") for _ in range(6)]
    for tab in tabs:
        expect(tab.locator("#calls")).to_contain_text("Starts in")
        expect(tab.locator("main h1")).to_be_visible()
    until(other, lambda: len(leaders()) == 1)

    [closed] = leaders()
    closed.close()
    tabs.remove(closed)
    until(other, lambda: len(leaders()) == 1)
    # A tab that stops with no warning.
    [frozen] = leaders()
    debugger = context.new_cdp_session(frozen)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    until(other, lambda: set(leaders()) - {frozen})
    debugger.send("Debugger.disable")
    until(other, lambda: len(leaders()) == 1)

    used = tabs[3]
    # On a slow machine the bell would be too late to ring, and the tabs' bids too late to be heard.
    used.evaluate("() => { const now = Date.now(); Date.now = () => now; }")
    for tab in tabs:
        tab.evaluate("waits[200] = 3000")
    button(used, "Preferences").click()
    used.get_by_label("Ring a bell").check()
    button(used, "Close").click()
    used.wait_for_function("() => notes === 2")
    evening.direct("StartTournament")
    evening.people[1].play(stay)
    used.wait_for_selector(TURN)
    for tab in tabs:
        expect(tab).to_have_title(re.compile("^Your turn · "))
    # Two for the trial, four for the seat and two for the turn.
    until(other, lambda: sum(tab.evaluate("notes") for tab in tabs) == 8)
    assert [tab for tab in tabs if tab.url.endswith("/seat")] == [used]
    expect(other.locator("#calls")).to_be_hidden()
    expect(other).to_have_title("Ratings · Poque")
