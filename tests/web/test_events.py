"""An organiser makes, edits, copies and skips events, with no command."""

import re
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from poque.inputs.tournament_file import read_tournament_file
from poque.v1 import director_pb2, lobby_pb2
from tests.tournament.api.test_drafts import draft_keys
from tests.web.audit import flaws
from tests.web.company import longest
from tests.web.pages import PHONE, button, saved, signed_in

pytestmark = pytest.mark.full

EXAMPLES = Path(__file__).parents[2] / "examples"
_FORM_KEYS = """async () => {
    const { FIRST, SECTIONS } = await import("/static/club/events/fields.js");
    return [FIRST, ...Object.values(SECTIONS)].flat().flatMap((row) => row.keys ?? row.key);
}"""
_CRON_LINES = """async (lines) => {
    const { cronOf, inPlainTerms, scheduleWords } = await import("/static/club/events/cron.js");
    const again = (cron) => (inPlainTerms(cron).kind === "cron" ? cron : cronOf(inPlainTerms(cron)));
    return lines.map((cron) => [again(cron), scheduleWords({ cron, zone: "UTC" })]);
}"""


def field(page, label):
    return page.get_by_label(label, exact=True)


def unfold(page, title):
    page.locator("summary", has_text=title).click()


def named(platform, name):
    asked = lobby_pb2.ListTournamentsRequest(page_size=1000)
    return [
        each
        for each in platform.client().lobby.ListTournaments(asked).tournaments
        if each.settings.name == name
    ]


def settings_of(platform, tournament_id):
    asked = lobby_pb2.GetTournamentRequest(tournament_id=tournament_id)
    return platform.client().lobby.GetTournament(asked).tournament.settings


def test_an_event_is_made_on_a_phone_put_right_edited_and_copied(visit, platform, tmp_path):
    name, member = longest("Event", 93), platform.player(longest("Member"))[0]
    page = signed_in(
        visit, platform.director_token, "/#/club/events", viewport=PHONE, timezone_id="Asia/Tokyo"
    )
    page.get_by_role("link", name="New event").click()
    expect(button(page, "^A bounty night")).to_be_enabled()
    assert flaws(page) == []
    button(page, "^A bounty night").click()
    expect(field(page, "Time zone")).to_have_value("Asia/Tokyo")
    expect(field(page, "Seats at a table")).to_have_attribute("placeholder", "9")
    expect(field(page, "Bounty")).to_be_visible()
    field(page, "Name").fill(name)
    field(page, "Date and time").fill("2091-03-08T19:45")
    field(page, "Buy-in, in points").fill("1,000,000,000")
    field(page, "If so many enter").fill("20000")
    expect(page.locator(".sums")).to_contain_text("20,000,000,000,000")

    unfold(page, "Who plays")
    button(page.get_by_role("group", name="Invited"), "Add members").click()
    field(page, "Search").fill(member.name)
    page.locator("dialog").get_by_role("checkbox").check()
    button(page, "^Choose 1 member").click()
    expect(field(page, "Only those listed here may enter")).to_be_checked()
    unfold(page, "Levels and breaks")
    button(page, "Add a level").click()
    level = page.get_by_role("group", name="Level 1", exact=True)
    field(level, "Blind").fill("300")
    field(level, "Big blind").fill("200")
    expect(level).to_contain_text("The big blind (200) may not be under the small blind (300).")
    unfold(page, "Pace and clocks")
    field(page, "Seconds a turn").fill("soon")
    expect(button(page, "2 things to put right")).to_be_visible()
    assert flaws(page) == []

    page.go_back()
    page.get_by_role("link", name="New event").wait_for()
    page.go_forward()
    expect(field(page, "Name")).to_have_value(name)
    page.reload()
    field(level, "Big blind").fill("600")
    expect(button(page, "1 thing to put right")).to_be_visible()
    unfold(page, "Pace and clocks")
    expect(field(page, "Seconds a turn")).to_be_hidden()
    button(page, "^Create").click()
    expect(field(page, "Seconds a turn")).to_be_focused()
    expect(field(page, "Seconds a turn")).to_have_accessible_description(re.compile("'soon' is not a length"))
    field(page, "Seconds a turn").fill("45")
    file_name, content = saved(page, "Save as a file")
    (file := tmp_path / file_name).write_bytes(content)
    plan = read_tournament_file(file, 0).plan
    assert (plan.name, plan.clock.turn_ms, plan.entries.invited[0].name) == (name, 45_000, member.name)

    button(page, "^Create").dblclick()
    page.wait_for_url(re.compile("#/tournament/"))
    [made] = named(platform, name)
    assert made.due_time.seconds == datetime(2091, 3, 8, 19, 45, tzinfo=ZoneInfo("Asia/Tokyo")).timestamp()
    before = settings_of(platform, made.id)
    assert (before.prizes.bounty, before.entries.invited[0].account_id) == (10, member.id)

    # An edit changes what was typed and the defaults that follow from it, and nothing else.
    page.goto("/#/club/events")
    page.get_by_role("group", name=name).get_by_role("link", name="Edit").click()
    button(page, "Remove level 1").click()
    page.locator("#field-game").select_option(label="Razz")
    expect(page.locator(".outlook")).to_contain_text("bring-in")
    button(page, "Save the changes").click()
    page.wait_for_url(re.compile("#/tournament/"))
    before.game.name, before.seats = "razz", 8
    before.ClearField("levels")
    assert settings_of(platform, made.id) == before

    page.goto(f"/#/club/tournament/{made.id}/copy")
    button(page, "^Create").click()
    page.wait_for_url(re.compile("#/tournament/"))
    [copy] = named(platform, f"{name} (copy)")
    before.name = copy.settings.name
    assert settings_of(platform, copy.id) == before
    for each in (made, copy):
        platform.client().director.CancelTournament(
            director_pb2.CancelTournamentRequest(tournament_id=each.id)
        )


def test_a_series_from_a_file_has_its_nights_skipped_restored_edited_and_ended(visit, platform):
    name, page = longest("Event", 93), signed_in(visit, platform.director_token, "/#/club/events/new")

    def upload(content):
        file = {"name": "night.toml", "mimeType": "text/plain", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)

    upload(b'name = "N"\r\ngame = "holdem"\r\nstak = 5\r\n')
    expect(page.locator("dialog")).to_contain_text("night.toml, line 3: stak: There is no such setting.")
    button(page.locator("dialog"), "Close").click()
    upload((EXAMPLES / "club-night.toml").read_text().encode("utf-16"))
    expect(page.locator("main")).to_contain_text("line 22: entries.invited: It names another file")
    expect(field(page, "Thursday")).to_be_checked()
    field(page, "Name").fill(name)
    field(page, "Thursday").uncheck()
    expect(page.get_by_role("group", name="Day and time")).to_contain_text("Give a day and a time.")
    field(page, "Starts").select_option(label="Every month")
    field(page, "Which in the month").select_option(label="The last")
    field(page, "Day of the week").select_option(label="Friday")
    unfold(page, "Dates")
    field(page, "First date").fill("2091-01-01")
    button(page, "Add a date").click()
    field(page, "No game on").fill("2091-03-30")
    expect(page.locator(".outlook li").nth(2)).to_contain_text("Apr 27, 2091")
    unfold(page, "The game's rules")
    field(page, "Betting").select_option(label="Pot limit")
    unfold(page, "Prizes")
    button(page, "Add a row").click()
    expect(field(page, "Shares")).to_have_value("50/30/20")
    expect(page.locator(".outlook")).to_contain_text("to the pot")
    page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    assert flaws(page) == []
    button(page, "^Create").click()
    expect(page.locator("main")).to_contain_text("The last Friday of each month at 19:30 (Europe/London)")
    series_id, nights = page.url.rpartition("/")[2], page.locator(".bills li")
    expect(nights.nth(2)).to_contain_text("Skipped")

    page.goto("/#/club/events")
    button(page.get_by_role("group", name=name), "Skip the next night").click()
    field(page, "Reason, for the record").fill("Snow")
    expect(button(page, "Skip it")).to_be_enabled()
    assert flaws(page) == []
    button(page, "Skip it").click()
    expect(page.get_by_role("listitem").filter(has_text=name).first).to_contain_text("Feb 23")
    page.get_by_role("link", name=name).first.click()
    expect(nights.first).to_contain_text("Skipped: Snow")
    button(page, "Send a test notice").click()
    expect(page.locator("main")).to_contain_text("Notices have no address.")
    assert "BEGIN:VCALENDAR" in page.request.get(page.locator(".secret").inner_text()).text()
    assert flaws(page) == []
    button(nights.first, "Restore").click()
    button(page, "Restore it").click()
    expect(nights.first).to_contain_text("Open for registration")

    nights.first.get_by_role("link", name="Edit this night").click()
    expect(page.locator("main")).to_contain_text("This changes only the night of Fri, Jan 26, 2091")
    field(page, "Starting chips").fill("7777")
    button(page, "Save the changes").click()
    page.wait_for_url(re.compile("#/tournament/"))
    page.goto(f"/#/club/series/{series_id}/edit")
    expect(field(page, "Starting chips")).to_have_value("5000")
    field(page, "Buy-in, in points").fill("30")
    button(page, "Save the changes").click()
    expect(nights.first).to_contain_text("Open for registration")
    series = platform.client().lobby.GetSeries(lobby_pb2.GetSeriesRequest(series_id=series_id)).series
    night = settings_of(platform, series.next_tournament_id)
    assert (series.settings.stack, night.stack, night.prizes.buy_in, night.rebuys.cost) == (
        5000,
        7777,
        30,
        30,
    )
    assert night.entries.invitation_only and night.game.rules == {"limit": "pot"}
    button(page, "End the series").click()
    button(page, "End it").click()
    expect(page.locator("main")).to_contain_text("It has ended.")


def test_an_event_in_play_offers_only_what_can_change_and_the_form_has_every_setting(
    visit, platform, arrange
):
    evening = arrange(game="holdem", entries={"late_levels": 2}, seats=6)
    for player in ("Ada", "Ben"):
        evening.enter(player)
    evening.direct("StartTournament")
    page = signed_in(visit, platform.director_token, f"/#/club/tournament/{evening.id}/edit")
    expect(page.locator("summary span")).to_have_text(
        ["Who plays", "Levels and breaks", "The game's rules", "Pace and clocks"]
    )
    expect(field(page, "Buy-in, in points")).to_have_count(0)
    field(page, "Game").select_option(label="Omaha")
    unfold(page, "Who plays")
    field(page, "Late entry to the end of level").fill("4")

    # Meanwhile another director changes it.
    evening.direct("UpdateLevels", levels=[{"hands": 3}])
    button(page, "Save the changes").click()
    button(page, "Save mine").click()
    page.wait_for_url(re.compile("#/tournament/"))
    now = evening.tournament()
    assert (now.clock.level.game.name, now.clock.next_level.game.name) == ("holdem", "omaha")
    assert now.settings.entries.late_levels == 4

    # A satellite's price is its target's, and a switch stands for a whole section.
    assert set(page.evaluate(_FORM_KEYS)) ^ set(draft_keys()) == {
        "satellite.price",
        "satellite",
        "rebuys",
        "add_on",
    }
    lines = {
        "5 9 * * MON,SUN": "Every Monday and Sunday at 09:05 (UTC)",
        "0 19 * * THU#2": "The second Thursday of each month at 19:00 (UTC)",
        "0 19 15 * *": "Day 15 of each month at 19:00 (UTC)",
        "0 19 15 * MON": "By the cron line 0 19 15 * MON (UTC)",
        "0 19 * * MON-FRI": "By the cron line 0 19 * * MON-FRI (UTC)",
    }
    assert page.evaluate(_CRON_LINES, [*lines]) == [[*pair] for pair in lines.items()]
