"""Members and rosters at the command line, against a live platform."""

import csv
import io
import sys
from pathlib import Path

import pytest
import segno

from tests.cli.organise.test_live import poque  # noqa: F401 (a fixture)

# ruff: noqa: F811


def imported(poque, rows, options=""):
    Path("club.csv").write_text(f"name,email\n{rows}\n")
    return poque.json(f"roster import club.csv {options}")


@pytest.fixture
def answering(monkeypatch, capsys):
    def answer(text):
        monkeypatch.setattr(sys, "stdin", typed := io.StringIO(text))
        for stream in (typed, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)

    return answer


def test_renames_keeps_one_account_through_a_new_name_and_a_corrected_address(poque):
    ann, bob = imported(poque, "Ann Maiden,maiden@x.org\nBob Typo,typo@x.ogr")
    rows = "Ann Wed, MAIDEN@x.org\nBob Typo,typo@x.org\nKid Typo,n/a"
    preview = imported(poque, rows, "--preview")
    assert [row["status"] for row in preview["rows"]] == ["changed", "changed", "new"]
    assert "Ann Maiden (maiden@x.org" in poque.text("roster import club.csv --preview")

    again = imported(poque, rows, "--renames")
    assert [(row["id"], row["changed"]) for row in again[:2]] == [(ann["id"], True), (bob["id"], True)]
    assert poque.json("account show", ann["token"])["name"] == "Ann Wed"
    assert poque.json("account show typo@x.org")["id"] == bob["id"]
    assert "0 new accounts, 3 unchanged" in poque.text("roster import club.csv")


def test_with_no_one_to_ask_an_import_warns_and_its_advice_makes_one_account(poque):
    [old] = imported(poque, "Warned Once,warned@x.org")
    series = poque.create(
        "Listed", 'game = "bluff"\n[schedule]\ncron = "@yearly"\n[entries]\nroster = "club.csv"'
    )
    Path("club.csv").write_text("name,email\nWarned Twice,warned@x.org\n")
    status, out, err = poque.run("roster import club.csv")
    assert (status, "Not yet in Listed: Warned Twice" in out) == (0, True)
    assert "may be Warned Once" in err
    poque.text(err.split("`")[1].removeprefix("poque "))
    assert poque.json(f"account show {old['id']}")["name"] == "Warned Twice"
    assert poque.json("account show warned@x.org")["balance"] == -10
    poque.text(f"series end {series['series_id']}")


def test_at_a_terminal_an_import_asks_about_each_change(poque, answering):
    yes, no = imported(poque, "Asked Yes,yes@x.org\nAsked No,no.1@x.org")
    answering("y\n\n")
    same, other = imported(poque, "Told Yes,yes@x.org\nTold No,no.1@x.org")
    assert (same["id"], other["new"]) == (yes["id"], True)
    assert poque.json("account show", no["token"])["name"] == "Asked No"


def test_a_member_is_renamed_retired_brought_back_and_erased(poque, answering):
    id = poque.json("account create Passing --tag passing@x.org")["id"]
    poque.text("account rename Passing 'Passing {By}'")
    assert "Passing {By} (by@x.org" in poque.text("account set-tag 'passing {by} <passing@x.org>' by@x.org")
    poque.text("account retire by@x.org")
    assert id not in poque.text("account list")
    assert id in poque.text("account list --retired")
    assert not imported(poque, "Passing {By},by@x.org")[0]["new"]
    assert not poque.json("account reinstate by@x.org")["retired"]

    assert "--yes" in poque.refusal("account erase by@x.org")
    answering("no\nyes\n")
    poque.refusal("account erase by@x.org")
    assert poque.json("account erase by@x.org")["erased"]
    assert "Passing" not in poque.text("account list --retired")


def test_namesakes_differ_in_each_list_and_are_found_as_it_prints_them(poque):
    one, two = imported(poque, "Sam Same,sam1@x.org\nSam Same,sam2@x.org")
    id = poque.create("Sams", 'game = "bluff"\n[entries]\nroster = "club.csv"')["id"]
    shown = poque.text(f"tournament results {id}", one["token"])
    printed = [line.strip() for line in shown.splitlines() if "Sam Same" in line]
    assert ("sam2@" in shown, len(set(printed))) == (False, 2)
    rows = csv.DictReader(poque.text(f"tournament results {id} --csv").splitlines())
    assert [row["account_id"] for row in rows] == [one["id"], two["id"]]
    assert poque.json(f"account show '{printed[1]}'")["id"] == two["id"]

    assert "(entry 1) or Sam Same (entry 2)" in poque.refusal(f"tournament withdraw-player {id} 'Sam Same'")
    assert poque.json(f"tournament withdraw-player {id} sam2@x.org")["account_id"] == two["id"]
    assert poque.json(f"tournament withdraw-player {id} '{printed[0]}'")["account_id"] == one["id"]
    poque.text(f"tournament cancel {id}")


def test_two_who_played_on_one_imported_night_are_not_merged(poque):
    imported(poque, "Past One,n/a\nPast Two,n/a")
    Path("season.toml").write_text('name = "Long ago"')
    Path("past.csv").write_text("date,name,place\n2020-01-07,Past One,1\n2020-01-07,Past Two,2")
    poque.text(f"season import {poque.json('season create season.toml')['id']} past.csv")
    assert "night of 2020-01-07" in poque.refusal("account merge 'Past One' 'Past Two'")


def test_invitations_are_qr_codes_at_the_terminal_and_on_private_cards(poque):
    rows = "<b>Carded</b> & Co,carded@x.org\nCarded Two,n/a"
    Path("club.csv").write_text(f"name,email\n{rows}\n")
    assert "--links" in poque.refusal("roster import club.csv --cards cards.html")
    options = "--links https://club.example --cards cards.html"
    shown = poque.text(f"roster import club.csv {options} --qr --tokens tokens.csv")
    sheet = Path("cards.html").read_text("utf-8")
    assert Path("cards.html").stat().st_mode & 0o777 == 0o600
    assert ("&lt;b&gt;Carded&lt;/b&gt; &amp; Co" in sheet, sheet.count("<svg")) == (True, 2)
    for row in csv.DictReader(Path("tokens.csv").read_text("utf-8-sig").splitlines()):
        code = segno.make_qr(row["token"], error="m")
        code.terminal(drawn := io.StringIO(), compact=True)
        assert (code.svg_inline(omitsize=True) in sheet, drawn.getvalue() in shown) == (True, True)
        token = row["token"].removeprefix("https://club.example/#token=")

    # A sheet is never written over, and then no token is lost.
    assert "exists" in poque.refusal(f"account reissue 'Carded Two' {options}")
    assert poque.json("account show", token)["name"] == "Carded Two"
    link = poque.json("account reissue 'Carded Two' --links https://club.example --qr")["token"]
    assert link.startswith("https://club.example/#token=pq_")


def test_a_class_signs_up_by_a_code_and_a_lost_token_is_reissued_by_the_id(poque):
    code = poque.json("account code create --uses 5 --days 2 --bots")["code"]
    try:
        made = poque.json(f"account sign-up 'First of the class' --code {code} --id class-1")
        assert (made["tag"], made["bot"]) == ("class-1", True)
        assert "go together" in poque.refusal(f"account sign-up Second --code {code}")
        assert "new token" in poque.refusal(f"account sign-up Second --code {code} --id CLASS-1")
        assert "Only a director" in poque.refusal("account code list", made["token"])
        assert f"{code} open 1 of 5" in " ".join(poque.text("account code list").split())
    finally:
        assert "It made 1 account." in poque.text(f"account code end {code.lower()}")
    assert "was ended" in poque.refusal(f"account sign-up Second --code {code} --id class-2")
    assert poque.json("account show", poque.json("account reissue class-1")["token"])["id"] == made["id"]
