"""Chat at a table, on the rail and on a tournament's page."""

import pytest
from playwright.sync_api import expect

from poque.v1.chat_pb2 import ListMutesRequest, SayRequest
from tests.web.audit import flaws
from tests.web.company import stay
from tests.web.pages import PHONE, TURN, button, calls_of, saved, seated, wait_for_notice

pytestmark = pytest.mark.full

MARKUP = "<img src=x onerror=alert(1)> fch"


def say(page, text):
    page.get_by_label("Say", exact=True).fill(text)
    page.keyboard.press("Enter")


def said(page):
    return page.locator(".chat .said")


def test_players_the_rail_and_the_director_chat(platform, visit, arrange):
    evening = arrange(game="holdem")
    me, seat = seated(visit, evening, stay, viewport=PHONE)
    opponent = evening.people[1]
    rail, director = (
        visit(evening.link(token)) for token in (platform.player("W" * 64)[1], platform.director_token)
    )
    expect(rail.locator(".composer")).to_contain_text("No one in play reads this.")
    rail.goto(f"/#/tournament/{evening.id}/table/1")

    turn = seat.wait_for_selector(f"{TURN} .deeds button")
    seat.keyboard.press("t")
    seat.keyboard.insert_text(MARKUP.removesuffix("fch"))
    seat.keyboard.type("fch")
    seat.keyboard.press("Enter")
    expect(said(rail)).to_have_text([MARKUP])
    expect(seat.get_by_label("Say", exact=True)).to_have_value("")
    assert turn.is_enabled()
    assert calls_of(seat, "Act") == 0
    expect(seat.get_by_role("dialog")).to_have_count(0)

    say(rail, "W" * 301)
    expect(rail.locator(".composer")).to_contain_text("301/300")
    expect(rail.locator(".composer .problem").last).to_contain_text("from 1 to 300 characters")
    rail.keyboard.press("Backspace")
    rail.keyboard.press("Enter")
    expect(said(director)).to_have_text(["W" * 300])
    opponent.client.chat.Say(SayRequest(tournament_id=evening.id, text="Nice hand"))
    expect(said(seat)).to_have_text([MARKUP, "Nice hand"])
    seat.reload()
    expect(said(seat)).to_have_text([MARKUP, "Nice hand"])
    seat.evaluate("scrollTo(0, 0)")
    expect(seat.locator(f"{TURN} .deeds")).to_be_in_viewport(ratio=1)
    assert flaws(rail) == []

    button(seat.locator(".chat"), opponent.name).click()
    button(seat, "^Mute").click()
    expect(said(seat)).to_have_text([MARKUP])
    opponent.client.chat.Say(SayRequest(tournament_id=evening.id, text="Unheard"))
    say(director, "Mind your manners")
    expect(said(seat)).to_have_text([MARKUP, "Mind your manners"])
    button(seat, "Chat options").click()
    button(seat, "Unmute").click()
    wait_for_notice(seat, "is heard again")
    assert not me.client.chat.ListMutes(ListMutesRequest()).speakers

    button(director, "Chat options").click()
    expect(director.locator(".speakers")).to_be_visible()
    assert flaws(director) == []
    button(director.locator(".speakers"), "Silence").click()
    button(director, "Confirm").click()
    wait_for_notice(director, "is silenced")
    say(rail, "But why")
    expect(rail.locator(".composer")).to_contain_text("The director has silenced you")
    expect(rail.get_by_label("Say", exact=True)).to_have_value("But why")
    button(director, "Chat options").click()
    button(director, "Turn chat off").click()
    button(director, "Turn it off").click()
    expect(seat.locator(".chat")).to_contain_text("Chat is turned off.")

    evening.end()
    director.reload()
    expect(said(director)).to_have_count(5)
    button(director, "Chat options").click()
    assert f"[Table 1] Ada: {MARKUP}\n" in saved(director, "Save the chat")[1].decode()
