"""A player's page, the ledger, corrections, the fair-play report and exports, in the browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from poque.errors import Code, Refusal
from poque.v1 import books_pb2, fair_play_pb2, seasons_pb2
from poque.web import connect
from tests.cli.organise.test_live import poque  # noqa: F401
from tests.platform import wait_for
from tests.web.audit import flaws
from tests.web.books import (
    balance_of,
    entries_of,
    new_members,
    new_season,
    play_out,
)
from tests.web.company import longest
from tests.web.pages import PHONE, press, saved, signed_in, wait_for_notice

pytestmark = pytest.mark.full
PRIZES = {"buy_in": 10**9, "fee": 2, "bounty": 5, "shares": [70, 30]}


def test_a_player_has_a_page_and_only_they_see_their_ledger(visit, arrange):
    evening = arrange(name=longest("Night", 100), game="holdem", prizes=PRIZES)
    winner, loser = play_out(evening, longest("Ann"), longest("Bob"))
    person = next(each for each in evening.people if each.name == winner.name)
    record = person.client.seasons.ListMemberResults(seasons_pb2.ListMemberResultsRequest()).record
    page = signed_in(visit, person.token, "/#/ratings", viewport=PHONE)
    expect(page.get_by_text("the share of the field that they outlasted")).to_be_visible()
    assert flaws(page) == []
    page.get_by_role("link", name="Your results and rating").click()

    rating = f"{record.rating:.1f}"
    sums = [rating, "1", "1", "1 (100%)", "1st", "1,400,000,000", "10", "1"]
    expect(page.locator(".terms dd")).to_have_text(sums)
    expect(page.get_by_role("img", name=f"from 0.0 to {rating}")).to_be_visible()
    expect(page.get_by_role("row", name="1st of 2")).to_contain_text(rating)
    expect(page.get_by_text("Your balance: 400,000,003 points")).to_be_visible()
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "0.0 as a newcomer")
    expect(page.get_by_role("button", name="Adjust")).to_have_count(0)
    assert flaws(page) == []

    page.goto(f"/#/player/{loser.account_id}")
    expect(page.get_by_role("row", name="2nd of 2")).to_be_visible()
    expect(page.get_by_text("balance")).to_have_count(0)
    page.goto("/#/player/nobody")
    expect(page.get_by_role("alert")).to_contain_text("no account")


def test_a_director_settles_a_balance_looks_at_a_report_and_corrects_a_night(platform, visit, arrange):
    client, evening = platform.client(), arrange(name=longest("Night", 100), game="holdem", prizes=PRIZES)
    winner, loser = play_out(evening, longest("Ann"), longest("Bob"))
    page = signed_in(visit, platform.director_token, "/#/club/ledger", viewport=PHONE)
    dialog, why = page.get_by_role("dialog"), page.get_by_label("Reason, for the record")

    page.get_by_label("Search").fill(loser.name)
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody tr")).to_contain_text("-400,000,007")
    assert flaws(page) == []
    page.get_by_role("button", name="Adjust").click()
    why.fill("Settled at the bar")
    dialog.get_by_label("Points").fill("9" * 13)
    dialog.get_by_role("button", name="Give").click()
    expect(dialog.get_by_role("alert")).to_contain_text("at most 1,000,000,000,000")
    dialog.get_by_label("Points").fill("7")
    expect(dialog.locator("form").get_by_role("status")).to_contain_text("They will have -400,000,000.")
    dialog.get_by_role("button", name="Give 7 points").dblclick()
    expect(page.locator("tbody tr")).to_contain_text("-400,000,000")
    assert balance_of(client, loser.account_id) == -400_000_000
    page.get_by_role("button", name="Lines").click()
    expect(page.locator("tbody tr").first).to_contain_text("Settled at the bar")
    press(page, "All balances")
    press(page, "The house's ledger")
    expect(page.get_by_role("row", name=loser.name)).to_contain_text("-7")

    def choose_the_night(verb):
        dialog.get_by_label("Search").fill(evening.name)
        dialog.get_by_label(evening.name).check()
        press(dialog, verb)

    page.get_by_role("link", name="Fair play", exact=True).click()
    press(page, "Choose tournaments")
    choose_the_night("Choose 1 tournament")
    press(page, "Make the report")
    expect(
        page.get_by_text(re.compile(rf"Read {evening.tournament().counts.hands} hands? of 1 tournament"))
    ).to_be_visible()
    expect(page.get_by_text("a good read or a grudge")).to_be_visible()
    # No few hands can be counted on to look odd, so this answer is written out.
    hand = {"tournament_id": evening.id, "table": 1, "hand_number": 1, "round": 1, "deed": "folded-better"}
    pair = {
        "from_member": {"account_id": loser.account_id, "name": loser.name},
        "to_member": {"account_id": winner.account_id, "name": winner.name},
        "chance": 0.004,
        "flagged": True,
        "tallies": [{"deed": "folded-better", "occasions": 12, "times": 9, "expected": 1.4}],
        "odd_hands": [hand | {"from_cards": ["As", "Ah"], "to_cards": ["7c", "2d"], "usual": 0.02}],
    }
    report = fair_play_pb2.GetFairPlayReportResponse(pairs_compared=1, pairs=[pair])
    answers = [
        connect.last_envelope(Refusal(Code.RESOURCE_EXHAUSTED, "ARCHIVE_BUSY", "Ask again shortly.")),
        connect.envelope(connect.write_message(report)) + connect.last_envelope(None),
    ]
    page.route("**/GetFairPlayReport", lambda route: route.fulfill(body=answers.pop(0)))
    press(page, "Make the report")
    expect(page.locator(".odd-pair")).to_contain_text(
        "Worth a look. Chance alone gives a pair as odd in at most 1 report in 250."
    )
    expect(page.get_by_role("link", name="Table 1, hand 1")).to_have_attribute(
        "href", f"#/tournament/{evening.id}/table/1/hand/1"
    )
    assert flaws(page) == []

    page.get_by_role("link", name="Ledger", exact=True).click()
    press(page, "Correct a tournament")
    choose_the_night("Choose")
    press(page, f"Disqualify {winner.name}")
    expect(dialog.get_by_role("row", name=loser.name)).to_contain_text("+1,400,000,005")
    why.fill("Played two accounts")
    assert flaws(page) == []
    press(dialog, "Disqualify for good")
    expect(page.get_by_role("row", name="Played two accounts")).to_be_visible()
    assert [(each.name, each.prize) for each in entries_of(evening)] == [
        (loser.name, 2 * 10**9 + 5),
        (winner.name, 0),
    ]
    press(page, f"Disqualify {loser.name}")
    wait_for_notice(page, "Void the tournament instead.")
    press(page, f"Adjust {winner.name}")
    dialog.get_by_label("Change").select_option("take")
    dialog.get_by_label("Points").fill("5")
    why.fill("The bounty too")
    press(dialog, "Take away 5 points")
    expect(page.get_by_role("row", name="The bounty too")).to_contain_text("loses 5 points")
    press(page, "Void the tournament")
    why.fill("A marked pack")
    press(dialog, "Void it for good")
    expect(page.get_by_text("This tournament is void.")).to_be_visible()
    assert [balance_of(client, each.account_id) for each in (winner, loser)] == [0, 7]
    assert flaws(page) == []


def test_the_files_that_a_director_saves_are_the_command_lines(platform, visit, arrange, poque):  # noqa: F811
    bots = {"counts": {"caller": 20}}
    evening = arrange(name=longest("../Café: ", 100), game="holdem", seats=2, stack=10**6, house_bots=bots)
    evening.direct("StartTournament")
    wait_for(lambda: evening.tournament().counts.hands > 100, "more than a page of hands")
    evening.direct("CancelTournament")
    client = platform.client()
    season = new_season(client, new_members(client, ["=Zoë", "Bob"]), 2)
    page = signed_in(visit, platform.director_token, "/#/club/exports", viewport=PHONE)
    press(page, "Choose a tournament")
    page.get_by_role("dialog").get_by_label(evening.name).check()
    press(page, "Choose")

    for words, ending in (
        ("Save the results", "csv"),
        ("Save them as JSON", "json"),
        ("Save the hands", "phhs"),
    ):
        name, content = saved(page, words)
        poque.text(f"tournament export {evening.id} file.{ending}")
        assert content == Path(f"file.{ending}").read_bytes()
        assert re.fullmatch(rf"[\d-]+Café-\w+-(results|hands)\.{ending}", name)
    assert len(re.findall(rb"^\[\d+-\d+]", content, re.MULTILINE)) > 100

    page.get_by_label("Season", exact=True).select_option(season.id)
    grid = saved(page, "Save the grid")[1].decode()
    assert (
        grid == client.books.ExportFile(books_pb2.ExportFileRequest(kind="season-points", id=season.id)).text
    )
    assert grid.startswith("\ufeffrank,") and ",'=Zoë," in grid and "balance" not in grid
    for words, heading in (
        ("members", "name,tag,bot"),
        ("balances", "name,tag,account_id"),
        ("house's ledger", "time,"),
    ):
        assert saved(page, f"Save the {words}")[1].decode("utf-8-sig").startswith(heading)
    assert flaws(page) == []
