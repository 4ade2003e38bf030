"""The slips of an organiser who is new to the app."""

import secrets

import pytest
from playwright.sync_api import expect

from tests.web.pages import button

pytestmark = pytest.mark.full


def test_a_night_made_weekly_keeps_its_day_is_not_started_by_a_slip_and_is_dated_when_cancelled(
    visit, platform
):
    page = visit(f"/#token={platform.director_token}")
    page.get_by_role("link", name="Club", exact=True).wait_for()
    page.goto("/#/club/events/new")
    button(page, "A bounty night").click()
    page.get_by_label("Name", exact=True).fill(f"Slips {secrets.token_hex(4)}")
    page.get_by_label("Date and time", exact=True).fill("2091-03-30T20:15")
    starts = page.get_by_label("Starts", exact=True)
    starts.select_option(label="Every week")
    expect(page.get_by_label("Friday", exact=True)).to_be_checked()
    expect(page.get_by_label("Time", exact=True)).to_have_value("20:15")
    starts.select_option(label="Once, at a date and time")
    expect(page.locator(".outlook")).to_contain_text("Mar 30, 2091")
    button(page, "^Create").click()

    dialog = page.locator("dialog[open]")
    button(page.get_by_role("group", name="Director"), "^Start").click()
    expect(dialog).to_contain_text("It is not due until Fri, Mar 30")
    button(dialog, "Back").click()
    button(page, "Cancel the event").click()
    dialog.get_by_label("Reason").fill("Snow")
    dialog.get_by_role("button").last.click()
    expect(page.locator("main")).to_contain_text("Cancelled for Fri, Mar 30")
