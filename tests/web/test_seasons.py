"""A season in the browser, as its members follow it and as its director runs it."""

import re

import pytest
from playwright.sync_api import expect

from poque.v1 import director_pb2, seasons_pb2
from tests.gateway.visitors import public_reading
from tests.web.audit import flaws
from tests.web.books import (
    balance_of,
    new_members,
    new_season,
    play_out,
    standings_of,
)
from tests.web.company import longest
from tests.web.pages import PHONE, press, signed_in

pytestmark = pytest.mark.full


def test_a_member_follows_a_long_race_on_a_phone(platform, visit, arrange):
    client, final = platform.client(), arrange(name=longest("Final", 100), game="holdem")
    names = ["Twin", longest("Long"), "twin", *(f"Runner {number}" for number in range(57))]
    members = new_members(client, names)
    season = new_season(
        client, members, 50, scoring={"best": 40}, final={"tournament_id": final.id, "places": 6}
    )
    rows = standings_of(client, season.id)
    me = next(each for each in members if each.account.id == rows[40].account_id)
    page = signed_in(visit, me.token, "/#/ratings", viewport=PHONE)
    page.get_by_role("link", name=season.settings.name).click()

    board, grid = page.locator(".race-board"), page.locator(".season-grid")
    expect(board.locator("[aria-pressed=true]")).to_have_count(4)
    expect(board.locator("li").last).to_contain_text(me.account.name)
    expect(grid.locator("tbody td strong")).to_have_text([f"{row.points:,.0f}" for row in rows])
    expect(page.locator(".in-line bdi")).to_have_text([row.name for row in rows if row.in_line])
    for twin in members[0], members[2]:
        expect(grid.get_by_role("link", name=f"#{twin.account.id[:4]}")).to_have_count(1)

    page.get_by_role("slider", name="Night").press("Home")
    expect(page.locator(".reading")).to_contain_text("After night 1 of 50: Jan 4, 2024")
    expect(board.locator("li").first).to_have_text(re.compile(r"^1 Twin #\w+\s+60$"))
    press(page, "Play")
    expect(page.locator(".reading")).not_to_contain_text("night 1 of")
    chart = page.locator(".line-chart > svg")
    chart.click(position={"x": chart.bounding_box()["width"] - 1, "y": 50})
    expect(page.locator(".reading")).to_contain_text("After night 50 of 50")
    page.get_by_label("Find a player").select_option(value="59")
    expect(board.locator("li").last).to_contain_text(rows[59].name)
    press(page, "By rank")
    expect(page.locator(".line-chart path")).to_have_count(5)

    press(page, "Running totals")
    expect(grid.locator("tbody tr").first.locator("td").nth(10)).to_have_text(f"{rows[0].totals[9]:,.0f}")
    grid.press("ArrowRight")
    page.wait_for_function("() => document.querySelector('.season-grid').scrollLeft > 0")
    # axe takes many seconds over three thousand cells that are all alike.
    grid.evaluate("grid => grid.querySelectorAll('tbody tr:nth-child(n+9)').forEach(row => row.remove())")
    assert flaws(page) == []

    with public_reading(platform):
        visitor = visit(f"/#/season/{season.id}")
        expect(visitor.locator(".season-grid tbody tr")).to_have_count(60)
        expect(visitor.locator("a.player")).to_have_count(0)
        visitor.goto("/#/ratings")
        expect(visitor.get_by_role("link", name=season.settings.name)).to_be_visible()
        visitor.goto("about:blank")


def test_a_director_runs_a_season_from_its_making_to_its_final(platform, visit, arrange):
    client, name = platform.client(), longest("League", 100)
    night, final = (arrange(name=longest(start, 100), game="holdem") for start in ("Night", "Final"))
    ann, bob = longest("Ann"), longest("Bob")
    winner, loser = play_out(night, ann, bob)
    taken = client.seasons.CreateSeason(
        seasons_pb2.CreateSeasonRequest(settings={"name": longest("Old")})
    ).season
    page = signed_in(visit, platform.director_token, "/#/club/seasons", viewport=PHONE)
    page.get_by_role("link", name="New season").click()
    dialog, label = page.get_by_role("dialog"), lambda words: page.get_by_label(words, exact=True)

    label("Name").fill(taken.settings.name)
    label("First date").fill("2025-01-01")
    label("Last date").fill("2024-01-01")
    label("Points for playing").fill("lots")
    press(page, "Make the season")
    expect(label("Name")).to_be_focused()
    expect(label("Name")).to_have_accessible_description(re.compile("Another season is or was named"))
    expect(label("Last date")).to_have_accessible_description(re.compile("before the first date"))
    expect(label("Points for playing")).to_have_accessible_description(re.compile("not a number"))
    label("Name").fill(name)
    label("Last date").fill("")
    label("Points for playing").fill("0,5")
    label("Formula").select_option("table")
    label("Points from first place down").fill("10, 7.5, 5")
    label("Entrants").fill("4")
    expect(page.locator(".scores strong")).to_have_text(["10.5", "8", "5.5", "0.5"])
    label("Tournament").select_option(final.id)
    label("Leaders who are called").fill("1")
    label("How they are called").select_option("enter")
    assert flaws(page) == []
    press(page, "Make the season")

    press(page, "Add tournaments")
    season_id = page.url.rpartition("/")[2]

    def points():
        return {row.name: row.points for row in standings_of(client, season_id)}

    dialog.get_by_label("Search").fill(night.name)
    dialog.get_by_role("checkbox").check()
    press(dialog, "Choose 1 tournament")
    label("Weight").fill("101")
    press(dialog, "Have it count")
    expect(dialog.get_by_role("alert")).to_contain_text("A weight is from 0 to 100")
    label("Weight").fill("2")
    press(dialog, "Have it count")
    expect(page.get_by_role("row", name=night.name)).to_contain_text("× 2")
    assert points() == {winner.name: 21, loser.name: 16}

    def upload(*names):
        rows = "".join(f"03/07/2025;{each};{place}\r\n" for place, each in enumerate(names, 1))
        content = f"Date;Name;Place\r\n{rows}".encode("utf-16")
        label("Spreadsheet").set_input_files({"name": "past.csv", "mimeType": "text/csv", "buffer": content})

    press(page, "Past results")
    upload(loser.name, "Nobody at all")
    expect(label("03/07 means")).to_have_accessible_description(
        re.compile("either number could be the month")
    )
    label("03/07 means").select_option("day-first")
    expect(label("Spreadsheet")).to_have_accessible_description(re.compile("line 3: No member is named"))
    upload(loser.name, winner.name)
    expect(page.locator(".past tbody time")).to_have_text(["Jul 3, 2025"] * 2)
    assert points() == {winner.name: 21, loser.name: 16}
    assert flaws(page) == []
    press(page, "Bring in 1 night")
    page.get_by_role("button", name="Take out: Jul 3, 2025").wait_for()
    assert points() == {winner.name: 29, loser.name: 26.5}
    page.get_by_role("row", name=night.name).get_by_role("button", name="Take out").click()
    press(dialog, "Take it out")
    page.get_by_role("button", name="Put back").wait_for()
    assert points() == {winner.name: 8, loser.name: 10.5}
    assert flaws(page) == []

    press(page, "Points")
    press(page, f"Adjust {loser.name}")
    label("Change").select_option("take")
    label("Points").fill("2.75")
    label("Reason, for the record").fill("Came <b>late</b>")
    expect(dialog.locator("form").get_by_role("status")).to_have_text("They will have 7.75.")
    press(dialog, "Take away 2.75 points")
    expect(page.locator("tbody tr").first).to_contain_text(winner.name)

    press(page, "Settings")
    label("Points for playing").fill("1")
    press(page, "Save the settings")
    expect(page.get_by_text("1 point for playing.")).to_be_visible()
    assert points() == {winner.name: 8.5, loser.name: 8.25}

    before = balance_of(client, winner.account_id)
    press(page, "End and final")
    press(page, "End the season")
    expect(dialog).to_contain_text(f"each charged 10 points. As things stand: {winner.name}.")
    assert flaws(page) == []
    press(dialog, "End it for good")
    expect(page.get_by_role("row", name=winner.name)).to_contain_text("Entered")
    assert balance_of(client, winner.account_id) == before - 10
    press(page, "Record")
    expect(page.get_by_text("Came <b>late</b>")).to_be_visible()
    expect(page.get_by_role("row", name="is taken out")).to_contain_text(night.name)


def test_a_series_is_given_a_weight_in_a_season(platform, visit):
    client, name = platform.client(), longest("Yearly", 100)
    settings = {
        "name": name,
        "game": {"name": "holdem"},
        "schedule": {"cron": "@yearly", "first_date": "2091-01-01"},
    }
    series = client.director.CreateTournament(director_pb2.CreateTournamentRequest(settings=settings)).series
    season = new_season(client, new_members(client, ["Solo"]), 1)
    page = signed_in(visit, platform.director_token, f"/#/club/season/{season.id}", viewport=PHONE)
    press(page, "Add a series")
    page.get_by_label("Series", exact=True).select_option(series.id)
    page.get_by_label("Weight").fill("0")
    press(page, "Have it count")
    expect(page.get_by_role("row", name=name)).to_contain_text("Friendly")
    [count] = client.seasons.GetSeason(seasons_pb2.GetSeasonRequest(season_id=season.id)).season.counts
    assert (count.series_id, count.weight) == (series.id, 0)
    client.director.EndSeries(director_pb2.EndSeriesRequest(series_id=series.id))
