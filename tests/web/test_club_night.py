"""A whole club night from an empty platform: one command, and then nothing but browsers."""

import csv
import io
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.platform import wait_for
from tests.web.pages import PHONE, TURN, button, press, saved, take_turn, wait_for_agenda

pytestmark = pytest.mark.full

SEASON, NIGHT = "Winter league", "Friday bounties"
MEMBERS = ["The Colonel", "The Widow", "The Señora"]
BUY_IN, BOUNTY = 20, 10
POOL = BUY_IN * len(MEMBERS)
_ROWS = """(table) => {
    const textOf = (cell) => (cell.querySelector(".named bdi") ?? cell).textContent;
    const [headings, ...rows] = [...table.rows].map((row) => [...row.cells].map(textOf));
    return rows.map((row) => Object.fromEntries(headings.map((heading, at) => [heading, row[at]])));
}"""


@pytest.fixture
def platform(up):
    """In place of the shared one. It knows only what `poque up` prints, and has no client."""
    printed = ""
    for line in up("--link").stdout:
        printed += line
        link, logs = re.search(r"(http\S+)/#token=\S+", printed), re.search(r"Logs +(.+)", printed)
        if link and logs:
            return SimpleNamespace(link=link[0], web=link[1], logs=Path(logs[1]))
    pytest.fail(f"poque up printed no link:\n{printed}")


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).click()


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(str(text))


def column(page, heading):
    """Each member's figure under that heading, in the page's one table that has it."""
    table = page.get_by_role("table").filter(has=page.get_by_role("columnheader", name=heading, exact=True))
    rows = {row.get("Player") or row["Member"]: row[heading] for row in table.evaluate(_ROWS)}
    return {name: float(rows[name] or 0) for name in MEMBERS}


def rows_saved(page, words):
    return [*csv.DictReader(io.StringIO(saved(page, words)[1].decode("utf-8-sig")))]


def import_roster(director):
    """Each member's link."""
    lines = [f"{name},member{number}@example.org" for number, name in enumerate(MEMBERS)]
    roster = "\r\n".join(["Name,Email", *lines]).encode("cp1252")
    follow(director, "Import your members")
    director.get_by_label("Roster file").set_input_files(
        {"name": "club.csv", "mimeType": "text/csv", "buffer": roster}
    )
    press(director, "Import: add 3 members")
    links = {row["name"]: row["link"] for row in rows_saved(director, "Save as CSV")}
    press(director, "Done")
    press(director, "Forget the links")
    return links


def make_season(director):
    """It scores winnings, so its table can be held against the ledger."""
    follow(director, "Seasons", "New season")
    fill(director, {"Name": SEASON})
    director.get_by_label("Formula").select_option(label="Winnings")
    press(director, "Make the season")
    expect(director.get_by_role("heading", name=SEASON)).to_be_visible()


def make_night(director):
    follow(director, "Events", "New event")
    button(director, "^A bounty night").click()
    for part in ("Prizes", "Pace and clocks", "Season and points"):
        director.locator("summary", has_text=part).click()
    director.get_by_label("Counts towards the season").select_option(SEASON)
    fill(
        director,
        {
            "Name": NIGHT,
            "Buy-in, in points": BUY_IN,
            "Bounty": BOUNTY,
            "Starting chips": 500,
            "Shares of the pool": "70/30",
            "Seconds a turn": 300,
            "Seconds between hands": 0,
            "If so many enter": len(MEMBERS),
        },
    )
    expect(director.locator(".desk-bar")).to_contain_text(f"With 3: a pool of {POOL}")
    press(director, "Create")
    expect(director.get_by_role("heading", name=NIGHT)).to_be_visible()


def play_all_in(pages):
    """Until each has a place."""

    def is_done():
        for page in pages:
            if page.locator(TURN).count():
                for most in button(page.locator(TURN), "^All-in$").all():
                    most.click()
                take_turn(page, "Raise", "Bet", "Call", "Check")
        return all(page.locator(".podium").count() for page in pages)

    wait_for(is_done, "the last hand", timeout_s=300)


def check_the_books(director, prizes, bounties, *, disqualified=None):
    won = {name: prizes[name] + bounties[name] for name in MEMBERS}
    assert sum(won.values()) == (BUY_IN + BOUNTY) * len(MEMBERS)
    follow(director, "Club", "Ledger")
    assert column(director, "Balance") == {name: won[name] - BUY_IN - BOUNTY for name in MEMBERS}
    expect(director.locator(".terms dd")).to_have_text(["0", "0", "0"])

    follow(director, "Ratings", SEASON)
    points = {name: 0 if name == disqualified else won[name] for name in MEMBERS}

    def has_caught_up():
        director.get_by_role("heading", name="Standings").wait_for()
        if director.locator(".season-grid").count() and column(director, "Points") == points:
            return True
        director.reload()
        return False

    wait_for(has_caught_up, f"the season's table to give {points}")


def standings(director):
    """The night's prizes, and the bounties won."""
    follow(director, "Lobby", NIGHT)
    return column(director, "Prize"), column(director, "Bounties won")


def test_a_club_night_needs_no_command_but_up(platform, visit):
    director = visit(platform.link)
    links = import_roster(director)
    make_season(director)
    make_night(director)
    follow(director, "Clock")

    screens = [{"viewport": PHONE, "is_mobile": True, "has_touch": True}, {}, {}]
    members = {name: visit(links[name], **screen) for name, screen in zip(MEMBERS, screens, strict=True)}
    for page, elsewhere in zip(members.values(), ("Ratings", "My hands", "Lobby"), strict=True):
        expect(page.locator(".bills")).to_contain_text(f"Counts for {SEASON}")
        button(page, f"^Register {BUY_IN + BOUNTY} points").click()
        expect(page.locator(".bills")).to_contain_text("You: registered")
        wait_for_agenda(page, director.url.split("/")[-2])
        follow(page, elsewhere)
    expect(director.locator(".clock .figures dd")).to_have_text([str(len(MEMBERS)), str(POOL)])

    press(director, "Start")
    press(director, "Start now")
    for name, page in members.items():
        expect(page.locator(".seat.me .who")).to_have_text(name)
        expect(page.locator(".bounty")).to_have_text([f"Bounty {BOUNTY}"] * len(MEMBERS))
    play_all_in(members.values())

    for page in members.values():
        expect(page.locator(".outcome")).to_have_text(re.compile(r"^You finish [^,]+$"))
    told = {name: page.locator(".outcome").inner_text() for name, page in members.items()}
    [winner] = [name for name in MEMBERS if told[name] == "You finish 1st and win 42 points."]
    expect(director.locator(".champion")).to_have_text(winner)
    leaders = director.locator(".clock .leaders li")
    on_the_clock = {
        name: int(leaders.filter(has_text=name).locator("> span").nth(1).text_content()) for name in MEMBERS
    }
    follow(director, NIGHT)
    prizes, bounties = standings(director)
    assert prizes == on_the_clock
    # Two who go out in one hand with equal stacks share second prize.
    assert sorted(prizes.values()) in ([0, 18, 42], [9, 9, 42])
    check_the_books(director, prizes, bounties)

    follow(director, "Club", "Correct")
    press(director, f"Disqualify {winner}")
    fill(director, {"Reason, for the record": "An ace up the sleeve"})
    press(director, "Disqualify for good")
    expect(director.get_by_role("row", name="An ace up the sleeve")).to_be_visible()
    prizes, bounties = standings(director)
    assert (prizes[winner], sum(prizes.values())) == (0, POOL + BOUNTY)
    check_the_books(director, prizes, bounties, disqualified=winner)

    follow(director, "Club", "Exports")
    press(director, "Choose a tournament")
    director.get_by_role("dialog").get_by_label(NIGHT).check()
    press(director, "Choose")
    results = rows_saved(director, "Save the results")
    assert {row["name"]: (int(row["prize"]), int(row["bounties"])) for row in results} == {
        name: (prizes[name], bounties[name]) for name in MEMBERS
    }
    assert (results[-1]["name"], results[-1]["state"]) == (winner, "disqualified")

    follow(director, "Platform")
    expect(director.get_by_role("main")).to_contain_text("All is well.")
