"""The page of the platform's status, and of reading with no token."""

import pytest
from playwright.sync_api import expect

from tests.gateway.test_access import redis_as
from tests.gateway.visitors import set_public_reading
from tests.web.audit import flaws
from tests.web.envelopes import ENVELOPED
from tests.web.pages import signed_in

pytestmark = pytest.mark.full

# The page looks again ten times as soon.
HURRIED = {5000: 500}


def test_the_page_says_what_is_wrong_and_never_that_all_is_well_when_it_cannot_know(platform, visit):
    page = signed_in(visit, platform.director_token, "/#/club/platform", waits=HURRIED)
    main = page.get_by_role("main")
    expect(main).to_contain_text("All is well.")
    expect(main.get_by_role("row", name="table")).to_contain_text("64 shards")
    expect(main).to_contain_text("Last backup")

    with redis_as(platform, "operator") as operator:
        operator.config_set("maxmemory-policy", "volatile-ttl")
        try:
            expect(main).to_contain_text("Set maxmemory-policy noeviction.")
            expect(main).to_contain_text("What to do: Set what the message names.")
            expect(main).not_to_contain_text("All is well.")
            assert flaws(page) == []
        finally:
            operator.config_set("maxmemory-policy", "noeviction")
    expect(main).to_contain_text("All is well.")

    # An answer that breaks off, as when the gateway dies.
    page.route("**/GetPlatformStatus", lambda route: route.fulfill(content_type=ENVELOPED, body=""))
    expect(main).to_contain_text("The card room does not answer.")
    expect(main).not_to_contain_text("All is well.")
    expect(main.get_by_role("table")).to_have_count(0)
    page.unroute("**/GetPlatformStatus")
    expect(main).to_contain_text("All is well.")


def test_a_director_lets_visitors_read_the_clock_and_then_sends_them_to_the_door(platform, visit, arrange):
    evening = arrange(game="bluff", name="Open evening")
    visitor = visit(f"/#/tournament/{evening.id}/clock")
    door = visitor.get_by_label("Token or invitation link")
    expect(door).to_be_visible()
    page = visit(f"/#token={platform.director_token}&club")
    page.get_by_role("link", name="Platform", exact=True).click()
    try:
        page.get_by_role("button", name="Turn on").click()
        page.get_by_role("button", name="Turn it on").click()
        expect(page.get_by_text("It is on.")).to_be_visible()
        visitor.reload()
        evening.direct("Announce", text="Supper at nine")
        expect(visitor.get_by_role("main")).to_contain_text("Supper at nine")
        page.get_by_role("button", name="Turn off").click()
        expect(page.get_by_text("It is off.")).to_be_visible()
        evening.direct("Announce", text="For members alone")
        expect(door).to_be_visible()
    finally:
        set_public_reading(platform, is_on=False)
