"""Seasons on a live platform."""

import csv
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from poque.v1 import seasons_pb2 as api
from tests.calls import refused
from tests.cli.organise.test_live import poque  # noqa: F401

EXAMPLES = Path(__file__).parents[3] / "examples"
# Each hand is all in, and a player who is away loses at once.
QUICK = 'game = "draw-1895"\npace = "fast"\nstack = 2\n[clock]\nturn_seconds = 0.05\ntime_bank_seconds = 0\n'


@pytest.fixture
def cli(poque):  # noqa: F811
    return poque


def new_season(cli, rest="", name=None):
    Path("season.toml").write_text(f'name = "{name or secrets.token_hex(6)}"\n{rest}')
    return cli.json("season create season.toml")["id"]


def bring_in(cli, season, *members):
    rows = [f"2025-01-07,{each.name},{each.id},{place}" for place, each in enumerate(members, 1)]
    Path("past.csv").write_text("\n".join(["date,name,id,place", *rows]))
    return cli.json(f"season import {season} past.csv")


def points(cli, season):
    return {row["name"]: row["points"] for row in cli.json(f"season standings {season}")["standings"]}


def test_the_example_season_is_brought_in_once_and_published(cli):
    past, roster = EXAMPLES / "past-results.csv", EXAMPLES / "club-roster.csv"
    assert cli.json(f"season check {EXAMPLES / 'season.toml'} --entrants 4")["points"] == [
        22,
        16.14,
        13.55,
        12,
    ]
    assert "12 results in 3 nights" in cli.text(f"season preview {past} --roster {roster}")
    cli.text(f"roster import {roster}")
    final = cli.json(f"tournament create {EXAMPLES / 'final.toml'}")["id"]
    cli.text(f"season create {EXAMPLES / 'season.toml'}")
    assert "would have 3 new nights" in cli.text(f'season import "Club league" {past} --preview')
    assert cli.json(f'season import "Club league" {past}')["added"] == 3
    assert cli.json(f'season import "Club league" {past}')["unchanged"] == 3

    ace = cli.json('season standings "Club league"')["standings"][0]
    assert (ace["name"], ace["totals"], ace["balance"]) == ("Example Ace", [27.36, 40.91, 56.16], 0)
    assert "09-18" in cli.text('season standings "Club league"')
    Path("grid.csv").write_text(grid := cli.text('season standings "Club league" --csv'), "utf-8")
    assert next(csv.DictReader(grid.splitlines()))["2025-09-25"] == "13.55"
    copy = new_season(cli)
    cli.text(f"season import {copy} grid.csv")
    assert points(cli, copy) == points(cli, '"Club league"')

    cli.text('season remove "Club league" 2025-09-18')
    assert points(cli, '"Club league"')["Example Ace"] == 28.8
    cli.text(f"tournament cancel {final}")


def test_nights_count_by_their_files_or_the_directors_word_and_make_a_members_record(cli, platform):
    (ann, token), (bob, _) = platform.player("=Ann"), platform.player("Bob")
    Path("event.toml").write_text(f'name = "Night"\nseason = "Wintr"\n{QUICK}')
    season = new_season(cli, name="Winter")
    assert "Did you mean 'winter'?" in cli.refusal("tournament create event.toml")
    ids = []
    for rest in '[season]\nname = "winter"\nweight = 2', "":
        ids.append(cli.create("Night", f"{QUICK}[house_bots]\ncounts = {{ caller = 1 }}\n{rest}")["id"])
        for line in f"add-player {ids[-1]} {ann.id}", f"add-player {ids[-1]} {bob.id}", f"start {ids[-1]}":
            cli.text(f"tournament {line}")
    record = cli.until(f"account record {ann.id}", lambda found: found["played"] == 2)

    results = [{row["name"]: row for row in cli.json(f"tournament results {id}")["standings"]} for id in ids]
    worth = [1 + (night["=Ann"]["place"] <= night["Bob"]["place"]) for night in results]
    assert points(cli, season).keys() == {"=Ann", "Bob"}
    assert points(cli, season)["=Ann"] == 2 * worth[0]
    cli.text(f"season add {season} {ids[1]} --weight 0.5")
    cli.text(f'season adjust {season} {ann.id} -1.5 --reason "Late"')
    assert points(cli, season)["=Ann"] == 2 * worth[0] + worth[1] / 2 - 1.5
    assert [*map(cli.json(f"season record {season}")[-1].get, ("points", "reason"))] == [-1.5, "Late"]
    assert "'=Ann" in cli.text(f"season standings {season} --csv")

    won = sum(night["=Ann"]["prize"] for night in results)
    seen = {row["name"]: row["balance"] for row in cli.json(f"season standings {season}", token)["standings"]}
    assert seen == {"=Ann": won - 20, "Bob": None}
    (rating,) = [row["rating"] for row in cli.json("ratings --limit 100000") if row["account_id"] == ann.id]
    assert (record["prizes"], record["rating"]) == (won, rating)
    assert " of 3" in cli.text("account record", token)

    before, heir = points(cli, season), platform.player("Ann Again")[0]
    cli.text(f"account merge {ann.id} {heir.id}")
    assert points(cli, season) == {"Ann Again": before["=Ann"], "Bob": before["Bob"]}
    assert cli.json(f"account record {heir.id}")["results"] == record["results"]

    cli.text(f'tournament void {ids[0]} --reason "A marked pack"')
    after = cli.until(f"account record {heir.id}", lambda found: found["played"] == 1)
    assert points(cli, season)["Ann Again"] == worth[1] / 2 - 1.5
    (rated,) = [row for row in cli.json("ratings --limit 100000") if row["account_id"] == heir.id]
    assert (rated["tournaments"], rated["rating"]) == (1, after["rating"])


@pytest.mark.parametrize("entry", ["invite", "enter"])
def test_the_leaders_are_called_to_the_final_once(cli, platform, entry):
    members, tokens = zip(*(platform.player(name) for name in ("Ann", "Bob", "Cy")), strict=True)
    final = cli.create("Final", f"{QUICK}[entries]\ninvitation_only = true")["id"]
    season = new_season(cli, f'[final]\ntournament = "{final}"\nplaces = 2\nentry = "{entry}"')
    bring_in(cli, season, *members)
    assert "invitation" in cli.refusal(f"tournament register {final}", tokens[0])

    def called():
        cli.text(f"season end {season}")
        shown = cli.until(f"season show {season}", lambda found: not found["final_pending"])
        assert {each["state"] for each in shown["finalists"]} == {
            "invited" if entry == "invite" else "entered"
        }
        return [each["name"] for each in shown["finalists"]]

    assert called() == ["Ann", "Bob"]
    cli.text(f"tournament edit {final} event.toml")
    assert "invitation" in cli.refusal(f"tournament register {final}", tokens[2])
    for token in tokens[:2] if entry == "invite" else ():
        cli.text(f"tournament register {final}", token)
    cli.text(f"tournament withdraw {final}", tokens[0])
    cli.text(f'season adjust {season} {members[2].id} 1.5 --reason "A miscount"')
    assert called() == ["Ann", "Cy"]
    if entry == "invite":
        cli.text(f"tournament register {final}", tokens[2])
    assert [cli.json(f"account show {each.id}")["balance"] for each in members] == [0, -10, -10]
    cli.text(f"tournament cancel {final}")


def test_a_season_whose_last_date_has_passed_calls_its_leaders(cli, platform):
    ann, final = platform.player("Ann")[0], cli.create("Final", QUICK)["id"]
    season = new_season(cli, "last_date = 2025-12-31", name="Last year")
    bring_in(cli, season, ann)
    with Path("season.toml").open("a") as file:
        file.write(f'\n[final]\ntournament = "{final}"\nplaces = 1\nentry = "enter"')
    cli.text(f"season edit {season} season.toml")
    cli.until(f"tournament show {final}", lambda found: found["counts"]["entrants"] == 1)
    cli.text(f"tournament cancel {final}")


def test_a_final_waits_for_the_last_night_of_a_series_that_counts(cli, platform):
    ann, final = platform.player("Ann")[0], cli.create("Final", QUICK)["id"]
    season = new_season(cli, f'[final]\ntournament = "{final}"\nplaces = 1\nentry = "enter"')
    slow = 'game = "bluff"\n[schedule]\ncron = "@yearly"\n[house_bots]\ncounts = { caller = 2 }'
    night = cli.create(f"Nights of {season}", slow)
    bring_in(cli, season, ann)
    cli.text(f'season add {season} "Nights of {season}"')
    cli.text(f"tournament start {night['id']}")
    ended = cli.json(f"season end {season}")
    assert (ended["final_pending"], ended["finalists"]) == (True, [])
    cli.text(f"tournament cancel {night['id']}")
    cli.until(f"tournament show {final}", lambda found: found["counts"]["entrants"] == 1)
    cli.text(f"tournament cancel {final}")
    cli.text(f"series end {night['series_id']}")


def test_requests_that_race_or_repeat_each_change_a_season_once(cli, platform):
    ann, season, seasons = platform.player("Ann")[0], new_season(cli), platform.client().seasons

    def adjust(request_id, amount=1):
        seasons.AdjustSeasonPoints(
            api.AdjustSeasonPointsRequest(
                season_id=season, account_id=ann.id, points=amount, reason="Why not", request_id=request_id
            )
        )

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(adjust, [f"{season} {number // 2}" for number in range(8)]))
    assert points(cli, season) == {"Ann": 4}
    with refused("REQUEST_ID_REUSED"):
        adjust(f"{season} 0", 2)
    with refused("BAD_AMOUNT"):
        adjust("", float("nan"))
    with refused("NAME_TAKEN"):
        name = cli.json(f"season show {season}")["settings"]["name"].upper()
        seasons.CreateSeason(api.CreateSeasonRequest(settings={"name": name}))
    one = {"account_id": ann.id, "place": 1}
    for date, results in (
        ("2999-01-01", [one]),
        ("2025-01-07", [one, one]),
        ("2025-01-07", [one | {"place": 0}]),
    ):
        with refused("BAD_RESULTS"):
            nights = [{"date": date, "results": results}]
            seasons.ImportSeasonNights(api.ImportSeasonNightsRequest(season_id=season, nights=nights))


def test_the_end_names_the_final_and_the_leaders_who_are_passed_over(cli, platform):
    members = [platform.player(f"Leader {n}")[0] for n in range(3)]
    final = cli.create("Grand final", QUICK)["id"]
    season = new_season(cli, f'[scoring]\nbest = 5\n[final]\ntournament = "{final}"\nplaces = 1')
    bring_in(cli, season, *members)
    grid = cli.text(f"season standings {season}")
    assert "brackets" not in grid and "buy-ins for coming nights" in grid
    assert cli.text(f"season standings {season} --csv").startswith("rank,name,account_id,")
    for member in members[::2]:
        cli.text(f"account retire {member.id}")
    _, out, err = cli.run(f"season end {season}")
    assert f"invited to Grand final ({final})" in out
    assert err == "Note: Leader 0, ranked 1, is passed over for the final: the account is retired.\n"
    assert "A night in brackets is a friendly." in (
        cli.text(f"season add {season} 2025-01-07 --weight 0") + cli.text(f"season standings {season}")
    )
    cli.text(f"tournament cancel {final}")
