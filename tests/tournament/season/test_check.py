"""What the API says of a season's settings and of a spreadsheet, with no server."""

import re

import pytest

from poque.plan.scoring import FORMULAS, TABLE
from poque.tournament.season.check import check
from poque.tournament.season.past_file import MOST_BYTES, read_file
from poque.v1.account_pb2 import Account
from poque.v1.seasons_pb2 import CheckSeasonRequest, ImportSeasonFileRequest
from poque.web.server import STATIC

CLUB = [Account(id="a", name="Ann"), Account(id="b", name="Bob")]
ROWS = "date,name,place\n{0},Ann,1\n{0},Bob,2\n"


def read(text, first_date="", **options):
    file = text if isinstance(text, bytes) else text.encode()
    return read_file(ImportSeasonFileRequest(file=file, file_name="past.csv", **options), first_date, CLUB)


def test_every_mistake_in_the_settings_is_named_by_its_field():
    scoring = {"points": [5, -1], "knockout": float("nan"), "best": -1}
    settings = {"first_date": "2027-02-01", "last_date": "2027-01-01", "zone": "Mars", "scoring": scoring}
    answer = check(CheckSeasonRequest(settings=settings | {"final": {"entry": "drag"}}, entrants=1))
    assert {error.field.removeprefix("settings.") for error in answer.errors} == {
        *("name", "last_date", "zone", "scoring.points[1]", "scoring.knockout", "scoring.best"),
        *("final.tournament_id", "final.places", "final.entry", "entrants"),
    }
    assert answer.points == []


def test_places_are_scored_before_the_season_has_a_name():
    answer = check(CheckSeasonRequest(settings={"scoring": {"formula": "square-root"}}, entrants=4))
    assert ([error.field for error in answer.errors], answer.points) == (
        ["settings.name"],
        [20, 14.14, 11.55, 10],
    )


def test_the_app_offers_every_formula():
    offered = re.findall(
        r'^  "?([\w-]+)"?: \[', (STATIC / "season/words.js").read_text("utf-8"), re.MULTILINE
    )
    assert set(offered) == {TABLE, *FORMULAS}


@pytest.mark.parametrize(
    ("text", "options", "field"),
    [
        (ROWS.format("03/07/2025"), {}, "dates"),
        (ROWS.format("13/07/2025"), {"dates": "month-first"}, "dates"),
        (ROWS.format("2025-07-03"), {"dates": "sideways"}, "dates"),
        (ROWS.format("3 July"), {}, "since"),
        (ROWS.format("3 July"), {"since": "soon"}, "since"),
        ("name,2025-07-03\nAnn,1\nBob,2", {}, "cells"),
        (b"date,name,place\n2025-07-03,A\0nn,1\n", {}, "encoding"),
        (b"date,name,place\n\xff", {"encoding": "utf-8"}, "encoding"),
        (ROWS.format("2025-07-03"), {"encoding": "runes"}, "encoding"),
        ("", {}, "file"),
        pytest.param(b" " * (MOST_BYTES + 1), {}, "file", id="too large"),
    ],
)
def test_what_a_file_leaves_open_is_asked_of_the_field_that_settles_it(text, options, field):
    [error] = read(text, **options).errors
    assert error.field == field
    assert "--" not in error.message


def test_each_stranger_is_a_mistake_with_their_line():
    errors = read("date,name,place\n2025-07-03,Anne,1\n,Cy,2").errors
    assert [error.message.partition(":")[0] for error in errors] == ["past.csv, line 2", "past.csv, line 3"]


def test_a_date_with_no_year_falls_in_the_season():
    answer = read(ROWS.format("3 July"), first_date="2024-09-01")
    [night] = answer.nights
    assert (night.date, [(each.account_id, each.place) for each in night.results]) == (
        "2025-07-03",
        [("a", 1), ("b", 2)],
    )
    assert [member.name for member in answer.members] == ["Ann", "Bob"]
