"""Bounties, the house's ledger and the check, on the real services."""

import csv
import io
from pathlib import Path

from poque.v1.check_pb2 import CheckTournamentRequest
from tests.cli.organise.test_live import poque  # noqa: F401

NIGHT = """game = "omaha-8"
pace = "fast"
[schedule]
start = "2099-03-07 23:30"
zone = "America/Los_Angeles"
[clock]
turn_seconds = 1
time_bank_seconds = 0
[structure]
level_hands = 1
[house_bots]
counts = { caller = 4 }
[prizes]
buy_in = 20
fee = 2
bounty = 9
progressive = true
added = 25
guarantee = 200
[prizes.shares]
"2-4" = [100]
"5+" = [70, 30]
"""


def lines_of(terminal, whose, night):
    lines = terminal.json(f"account ledger {whose}")["lines"]
    return [line for line in lines if line["tournament_id"] == night]


def test_a_bounty_night_pays_every_point_and_the_ledger_sums_to_zero(platform, poque):  # noqa: F811
    ann, token = platform.player("Ann")
    night = poque.create("Bounty night", NIGHT)["id"]
    checked = poque.json("tournament check event.toml --entrants 5")
    poque.text(f"tournament register {night}", token)
    early = lines_of(poque, ann.id, night)
    assert [(line["kind"], line["points"]) for line in early] == [
        ("bounty", -9),
        ("fee", -2),
        ("buy-in", -20),
    ]
    assert {line["date"] for line in early} == {"2099-03-07"}
    assert "fee 2, progressive bounty 9" in poque.text(f"tournament show {night}")
    assert poque.json(f"tournament results {night}")["standings"][0]["bounty"] == 9

    poque.text(f"tournament start {night}")
    results = poque.until(f"tournament results {night}", lambda found: found["state"] == "finished")
    rows = results["standings"]
    assert [row["prize"] for row in rows[:1]] == checked["prizes"][:1] == [140]
    assert sum(row["bounties"] for row in rows) == checked["totals"]["bounties"] == 45
    knockouts = [line for line in poque.json(f"tournament record {night}") if line["kind"] == "knockout"]
    assert len(knockouts) == 4 <= sum(row["knockouts"] for row in rows)
    assert {"Knockouts", "Timeouts", "Refused"} <= set(poque.text(f"tournament results {night}").split())

    house, own = lines_of(poque, "--house", night), lines_of(poque, ann.id, night)
    assert sum(line["points"] for line in house + own) == 0
    assert {("fee", 2), ("added", -25), ("guarantee", -75)} < {
        (each["kind"], each["points"]) for each in house
    }
    # It started long before it was due, so that is its night.
    assert {line["date"] for line in house + own} == {results["date"]} and results["date"] < "2099"
    for command in (f"account ledger {ann.id}", f"tournament results {night}"):
        assert {row["date"] for row in csv.DictReader(io.StringIO(poque.text(f"{command} --csv")))} == {
            results["date"]
        }
    assert "Only a director" in poque.refusal("account ledger --house", token)


def test_check_gives_no_estimate_at_fast_pace_with_timed_levels(poque):  # noqa: F811
    Path("fast.toml").write_text('name = "x"\ngame = "holdem"\npace = "fast"\n[structure]\nlevel_minutes = 1')
    assert "end near" not in poque.text("tournament check fast.toml")
    assert set(poque.json("tournament check fast.toml")["estimate"].values()) == {None}


def test_a_director_checks_settings_through_the_api(platform):
    def check(entrants=0, after_time=None, **settings):
        settings = {"name": "x", "game": {"name": "holdem"}} | settings
        asked = CheckTournamentRequest(settings=settings, entrants=entrants, after_time=after_time)
        return platform.client().check.CheckTournament(asked)

    wrong = check(name="", clock={"turn": {"seconds": -1}}, levels=[{}, {"game": {"name": "raz"}}])
    assert [error.field for error in wrong.errors] == [
        "settings.name",
        "settings.clock.turn",
        "settings.levels[1].game.name",
    ]
    assert "Did you mean 'razz'" in wrong.errors[2].message and not wrong.HasField("preview")
    assert [error.field for error in check(season={"name": "No such season"}).errors] == [
        "settings.season.name"
    ]
    assert check(1).errors[0].field == "entrants"
    assert check(after_time={"seconds": 2**60}).errors[0].field == "after_time"

    ann, _ = platform.player("Ann")
    sound = check(
        11,
        prizes={"buy_in": 11, "fee": 1, "shares_by_field": [{"entries": 2, "shares": [50, 30, 20]}]},
        schedule={"cron": "@daily"},
        entries={"invited": [{"account_id": ann.id}]},
        levels=[{"blind": 50}, {"blind": 25}],
    )
    preview = sound.preview
    assert (preview.prizes, preview.totals.fees, len(preview.start_times)) == ([61, 36, 24], 11, 5)
    assert preview.estimate.duration.seconds > 0 and sound.settings.entries.invited[0].name == "Ann"
    assert not sound.errors and "The stakes fall" in sound.warnings[0]
