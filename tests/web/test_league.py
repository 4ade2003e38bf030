"""A league's pages, while it is played and afterwards."""

import re
import threading

import pytest
from playwright.sync_api import expect

from poque.v1.league_pb2 import GetCrosstableRequest
from tests.cli.organise.field import Field
from tests.platform import wait_for
from tests.web.audit import flaws
from tests.web.company import HOUR_MS, longest
from tests.web.pages import PHONE, button, signed_in

pytestmark = pytest.mark.full

LEAGUE = {"format": "league", "game": "holdem", "structure": {}}


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def written(rate):
    return f"{rate:+,.1f}".replace("-", "−")


def test_a_league_is_followed_on_a_phone_from_its_start_to_a_matchs_biggest_hand(platform, visit, arrange):
    league = {"hands": 200, "thinking_ms": HOUR_MS}
    evening = arrange(**LEAGUE, league=league, house_bots={"counts": {"random": 1}})
    author, token = platform.player(longest("<b>Author"), bot=True)
    may_finish = threading.Event()

    def fails_and_waits_halfway(turn):
        if turn.hand.number > 150:
            may_finish.wait()
        return None if turn.hand.number <= 10 else turn.default()

    field = Field(platform, evening.id, [token], fails_and_waits_halfway)
    page = signed_in(visit, platform.director_token, f"/#/tournament/{evening.id}", viewport=PHONE)
    expect(page.locator("main")).to_contain_text("A league is for programs")
    expect(button(page, "Register")).to_have_count(0)
    try:
        button(page, "^Start").click()
        expect(page.locator(".standing")).to_have_text(re.compile(r"In play: 15\d of 200 hands"))
        expect(page.locator(".ledger")).to_contain_text(re.compile(r"\d+ refused"))
        expect(page.locator(".ledger")).to_contain_text(re.compile("(Clear|Within chance) of the next"))
        expect(button(page, "Next level")).to_have_count(0)
        assert flaws(page) == []

        link(page, "Clock").click()
        expect(page.locator(".clock .time")).to_have_text(re.compile(r"7\d%"))
        expect(page.locator(".leaders li")).to_have_count(2)
        page.go_back()
        link(page, "Matches").click()
        link(page, "Watch match 1").click()
        expect(page.locator(".seat .who").first).to_be_visible()
        link(page, "The score").click()
        expect(page.locator(".reading")).to_contain_text("After 100 hands")
    finally:
        may_finish.set()

    (entry,) = field.entries()
    wait_for(lambda: evening.tournament().HasField("end_time"), "the end")
    scores = evening.director.leagues.GetCrosstable(GetCrosstableRequest(tournament_id=evening.id))
    house = next(each.score for each in scores.standings if each.entry != entry.number)
    expect(page.locator(".reading")).to_contain_text("After 200 hands")
    link(page, "Crosstable").click()
    cell = page.get_by_role("link", name=re.compile("^random 1 against"))
    expect(cell).to_have_accessible_name(re.compile(re.escape(f": {written(house.adjusted)} ±")))
    assert flaws(page) == []
    cell.click()
    expect(page.locator(".reading")).to_contain_text(f"adjusted {written(house.adjusted)}")
    expect(page.locator(".faults").filter(has_text=f"{entry.refused} refused").first).to_be_visible()
    page.get_by_label("Hands played").press("Home")
    expect(page.locator(".reading")).to_contain_text("After 100 hands")
    biggest = page.get_by_role("link", name=re.compile("^Table 1, hand"))
    expect(biggest).to_have_count(10)
    assert flaws(page) == []
    biggest.first.click()
    expect(page.locator(".story")).to_be_visible()

    # Its bot has a turn as the dealer in one of any two hands.
    stories = ""
    for hand in 1, 2:
        page.goto(f"/#/tournament/{evening.id}/table/1/hand/{hand}")
        expect(page.locator(".bar")).to_contain_text(f"Table 1, hand {hand} ")
        button(page, "^Last$").click()
        stories += page.locator(".story").inner_text()
    assert re.search(f"{author.name}.*, after a refused answer", stories)


def test_a_league_is_made_from_its_template(platform, visit):
    page = signed_in(visit, platform.director_token, "/#/club/events/new")
    button(page, "^A bot league").click()
    page.get_by_label("Hands in each match").fill("50")
    expect(page.locator("main")).to_contain_text("It must be from 100 to 1,000,000, not 50.")
    page.get_by_label("Hands in each match").fill("2,000")
    page.get_by_label("If so many enter").fill("10")
    expect(page.locator(".outlook")).to_contain_text("90,000 hands at 45 tables. Each bot plays 18,000")
    expect(page.get_by_label("Seconds of thinking")).to_have_attribute("placeholder", "2000")
    expect(page.get_by_label("Minutes a level")).to_have_count(0)
