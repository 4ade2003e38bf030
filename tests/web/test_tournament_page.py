"""A tournament's page, for its director, its players and a visitor."""

import re
import secrets

import pytest
from playwright.sync_api import expect

from poque.v1.correction_pb2 import AdjustEntryRequest, VoidTournamentRequest
from poque.v1.lobby_pb2 import ProposeFinalDealRequest, RegisterRequest
from tests.gateway.visitors import public_reading
from tests.platform import wait_for
from tests.web.audit import flaws
from tests.web.company import ANY_GAME, Person, fold, shove
from tests.web.pages import button, calls_of, press_twice, signed_in

pytestmark = pytest.mark.full

LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh the Young"


def open_page(visit, token, evening, tab="standings"):
    return signed_in(visit, token, f"/#/tournament/{evening.id}/{tab}")


def term(page, name):
    return page.locator(f".terms dt:text-is('{name}') + dd")


def confirm(page, verb, **fields):
    dialog = page.get_by_role("dialog")
    for label, value in fields.items():
        dialog.get_by_label(label).fill(value)
    button(dialog, f"^{verb}$").click()
    expect(dialog).to_have_count(0)


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)


def test_a_director_runs_a_night_from_the_page(platform, visit, arrange):
    evening = arrange(
        game="holdem",
        prizes={"buy_in": 20, "fee": 2, "bounty": 5, "progressive": True, "added": 25, "guarantee": 200},
        entries={"late_levels": 2, "no_shows": "remove"},
        rebuys={"levels": 2, "cost": 15, "chips": 5000},
        add_on={"cost": 7, "chips": 9000},
        levels=[{"blind": 50, "break_ms": 3_600_000}, {"blind": 70}],
    )
    evening.enter("Ann").play(fold)
    evening.enter("Ann")
    evening.enter(LONG_NAME)
    evening.people.append(Person(evening, latecomer := f"Late {secrets.token_hex(3)}"))
    page = open_page(visit, platform.director_token, evening)
    for name, value in {
        "Fee": "2 points",
        "Bounty": "5 points, progressive",
        "Guaranteed": "200 points",
        "Added by the house": "25 points",
        "Rebuys": "Up to 3 of 5,000 chips for 15 points, to the end of level 2",
        "Add-on": "9,000 chips for 7 points, after level 2",
        "No-shows": "Taken out and refunded after level 2",
    }.items():
        expect(term(page, name)).to_have_text(value)
    expect(page.locator(".namesake")).to_have_count(2)
    page.get_by_text("Levels", exact=True).click()
    expect(page.locator(".levels li").nth(1)).to_contain_text("Blinds 70/140")

    button(page, "Add a player").click()
    page.get_by_label("Search").fill(latecomer)
    page.get_by_role("radio").check()
    button(page, "^Choose").click()
    confirm(page, "Enter for 27 points")
    expect(row(page, latecomer)).to_be_visible()
    button(page, "Add bots").click()
    page.get_by_label("How many").fill("20000")
    page.get_by_label("Strategy").fill("caller")
    button(page.get_by_role("dialog"), "Add bots").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    assert flaws(page) == []
    confirm(page, "Add bots", many="1")
    expect(row(page, "caller 1")).to_be_visible()

    page.get_by_role("link", name="Roll call").click()
    expect(page.locator(".lists")).to_contain_text("Connected: 1 of 4")
    button(row(page, latecomer), "Remove").click()
    confirm(page, "Remove", Reason="Snowed in")
    expect(row(page, latecomer)).to_contain_text("Taken out as a no-show")
    page.get_by_role("link", name="Standings").click()
    expect(page.locator(".lists")).to_contain_text("with a refund and no place: 1.")
    page.go_back()
    button(row(page, latecomer), "Put back").click()
    confirm(page, "Put back")
    expect(row(page, latecomer)).to_contain_text("Has not connected")

    press_twice(page, button(page, "^Start").dblclick, "Pause", within=".director")
    assert (calls_of(page, "StartTournament"), calls_of(page, "PauseTournament")) == (1, 0)
    button(page, "Turn clock").click()
    confirm(page, "Set", turn="900", bank="45")
    expect(term(page, "Each turn")).to_have_text("15 min, and a bank of 45 s")
    button(page, "Extend entries").click()
    confirm(page, "Extend", Late="4")
    expect(term(page, "Late entry")).to_have_text("To the end of level 4")
    page.get_by_role("link", name="Standings").click()
    expect(page.get_by_role("columnheader", name="On head")).to_be_visible()
    assert flaws(page) == []

    page.get_by_role("link", name="Record").click()
    expect(row(page, "Snowed in")).to_contain_text(re.compile(r"\d:\d\d:\d\d"))
    on_the_minute = "import('./static/lib/time.js').then((time) => time.recordTime('2020-03-07T19:00:00Z'))"
    assert re.fullmatch(r"Mar \d, 2020, \d+:\d\d:00\s[AP]M", page.evaluate(on_the_minute))

    button(page, "Add time").click()
    confirm(page, "Add", Minutes="-60")
    expect(page.locator(".standing")).to_contain_text(re.compile("On a break for .*, then level 2"))
    expect(term(page, "Stakes after the break")).to_contain_text("Blinds 70/140")
    page.get_by_role("link", name="Clock").click()
    expect(page.locator(".dial")).to_contain_text(re.compile("Break.*Then level 2: .*Blinds 70/140"))
    page.goto(f"/#/tournament/{evening.id}/table/7")
    expect(page.locator("main")).to_contain_text("There is no table 7. This tournament has had 1 table.")
    page.goto(f"/#/tournament/{evening.id}/table/1")
    expect(page.locator(".bar")).to_contain_text("This hand: blinds 50/100")
    for person in evening.people[1:]:
        person.play(fold)
    expect(page.locator(".bar")).to_contain_text(re.compile("Break, .* then level 2.*Blinds 70/140"))


def test_a_re_entry_moves_a_place_and_its_prize_and_the_button_goes(visit, arrange):
    evening = arrange(
        game="holdem",
        entries={"late_levels": 1, "re_entries": 1},
        prizes={"buy_in": 100, "bounty": 10, "shares": [40, 30, 20, 10]},
    )
    people = [evening.enter(name) for name in ("Ada", "Bea", "Cy", "Dot")]
    evening.direct("StartTournament")
    # Two of the first three go out, and then no one acts.
    for person, strategy in zip(people, (shove, shove, shove, fold), strict=True):
        person.play(lambda turn, strategy=strategy: len(turn.hand.players) > 2 and strategy(turn))
    wait_for(lambda: evening.tournament().counts.players_left == 2)
    *_, me, other = sorted(people, key=lambda person: person.entry.place)
    page = open_page(visit, me.token, evening)
    expect(button(page, "Re-enter")).to_be_visible()
    expect(page.get_by_role("columnheader", name="Knockouts")).to_be_visible()
    # They may have tied.
    expect(page.locator(".standing")).to_contain_text(re.compile("placed 3rd for now, with (80|60) points"))

    other.ask("ReEnter")
    expect(page.locator(".standing")).to_contain_text("You: placed 4th for now, with 50 points")
    expect(row(page, me.name).get_by_role("cell").first).to_have_text("4")
    expect(page.locator(".prizes li")).to_have_text(["1st 200", "2nd 150", "3rd 100", "4th 50"])
    evening.direct("SetLevel", level=2)
    expect(button(page, "Re-enter")).to_have_count(0)

    page.get_by_role("link", name="Hands", exact=True).click()
    expect(page.get_by_role("link", name="Table 1, hand 1", exact=True)).to_be_visible()
    button(page, "Mine").click()
    expect(page.locator(".lists [data-card]").first).to_be_visible()


def test_a_deal_and_its_corrections_are_shown_to_a_visitor_too(platform, visit, arrange):
    evening = arrange(game="holdem", prizes={"buy_in": 100, "shares": [50, 30, 20]})
    people = [evening.enter(name) for name in ("Ada", "Bea", "Cy", "Dot", LONG_NAME)]
    evening.direct("StartTournament")
    by_chips = ProposeFinalDealRequest(tournament_id=evening.id, method="FINAL_DEAL_METHOD_CHIPS")
    people[0].client.lobby.ProposeFinalDeal(by_chips)
    for person in people:
        person.play(fold)
    agreed = [str(share.prize) for share in wait_for(lambda: evening.tournament().final_deal.shares)]
    assert len(agreed) == 5
    prizes = ".prizes li > :last-child"

    with public_reading(platform):
        page = visit(f"/#/tournament/{evening.id}")
        expect(page.locator(prizes)).to_have_text(["250", "150", "100"])
        expect(page.get_by_role("navigation", name="Lists").get_by_role("link")).to_have_text(
            ["Standings", "Tables"]
        )
        expect(page.locator("main button:visible")).to_have_count(0)
        for person in people:
            person.ask("AnswerFinalDeal", number=1, accept=True)
        expect(page.locator(".deal")).to_have_text("The last 5 players agreed to share the prizes by chips.")
        expect(page.locator(prizes)).to_have_text(agreed)
        page.get_by_role("link", name="Clock").click()
        expect(page.locator(".dial")).to_contain_text("Ended by a deal")
        expect(page.locator(prizes)).to_have_text(agreed)
        page.goto("about:blank")

    corrections = evening.director.corrections
    corrections.AdjustEntry(
        AdjustEntryRequest(tournament_id=evening.id, entry=2, points=-7, reason="Slow play")
    )
    page = open_page(visit, people[0].token, evening)
    expect(page.locator(".corrected")).to_contain_text("Bea loses 7 points. Slow play")
    expect(row(page, "Bea")).to_contain_text("Adjusted by −7")
    corrections.VoidTournament(VoidTournamentRequest(tournament_id=evening.id, reason="A marked pack"))
    page.reload()
    expect(page.locator(".corrected")).to_contain_text(re.compile("This tournament is void.*A marked pack"))
    expect(page.locator(".prizes")).to_have_count(0)
    assert flaws(page) == []


def test_a_bracket_a_shootouts_rounds_and_a_satellites_seats(platform, visit, arrange):
    bracket = arrange(game="holdem", format="shootout", seats=2)
    people = [bracket.enter(name) for name in ("Ada", "Bea", "Cy", "Dot", "Eve", LONG_NAME, "Gus")]
    bracket.direct("StartTournament")
    page = open_page(visit, platform.director_token, bracket, "rounds")
    stages = page.locator(".bracket .stage")
    expect(stages.locator("h2")).to_have_text(["Round 1", "Round 2", "Final"])
    expect(stages.first.locator(".match")).to_have_count(4)
    expect(stages.first.get_by_text("Bye", exact=True)).to_have_count(1)
    tables = [person.entry.table for person in people]
    table = next(each for each in tables if tables.count(each) == 2)
    pair = [person.play(shove) for person, its in zip(people, tables, strict=True) if its == table]
    [winner] = wait_for(lambda: len(left := [each for each in pair if each.entry.chips]) == 1 and left)
    expect(stages.first.locator(".won", has_text=winner.name)).to_contain_text("Won")
    expect(stages.nth(1)).to_contain_text(winner.name)
    assert flaws(page) == []

    shootout = arrange(game="holdem", format="shootout", seats=3)
    for name in ("Ada", "Bea", "Cy", "Dot", LONG_NAME):
        shootout.enter(name)
    shootout.direct("StartTournament")
    page.goto(f"/#/tournament/{shootout.id}/rounds")
    expect(page.locator(".stage header p")).to_have_text(
        ["5 players at 2 tables", "2 players at 1 table, to come"]
    )
    expect(page.locator(".match p")).to_have_count(5)

    final = arrange(name=f"Final {secrets.token_hex(3)}", game="holdem", prizes={"buy_in": 25})
    satellite = arrange(game="holdem", satellite={"target": final.id}, prizes={"buy_in": 20})
    people = [satellite.enter(name) for name in ("Ada", "Bea", LONG_NAME)]
    page.goto(f"/#/tournament/{satellite.id}/seats")
    expect(page.locator(".lists")).to_contain_text(f"2 seats in {final.name}, at 25 points each")
    expect(page.locator(".tickets li")).to_have_count(2)
    people[1].client.lobby.Register(RegisterRequest(tournament_id=final.id, abilities=ANY_GAME))
    satellite.direct("StartTournament")
    satellite.direct("WithdrawPlayer", entry=1)
    for person in people:
        person.play(fold)
    for name, fate in ("Bea", "Keeps its price as points"), (LONG_NAME, "Entered"):
        expect(page.locator(".tickets li").filter(has=page.get_by_title(name, exact=True))).to_contain_text(
            fate
        )
    assert flaws(page) == []
    page.get_by_role("link", name="To that tournament").click()
    expect(row(page, LONG_NAME)).to_be_visible()
