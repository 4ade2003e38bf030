"""The club's books on a live platform: balances, files, and what a correction or a season's end would do."""

import csv
from pathlib import Path

import pytest

from poque.inputs.roster import parse_roster
from poque.v1 import account_pb2, books_pb2, correction_pb2, seasons_pb2
from tests.calls import refused
from tests.cli.organise.test_live import poque  # noqa: F401
from tests.web.books import balance_of, entries_of, new_members, new_season, play_out, standings_of
from tests.web.company import Evening

PRIZES = {"buy_in": 20, "fee": 2, "bounty": 5, "shares": [70, 30]}


@pytest.fixture
def evening(platform):
    yield (arranged := Evening(platform, game="holdem", prizes=PRIZES))
    arranged.end()


def test_a_correction_changes_what_its_preview_says(evening):
    client = evening.director

    def preview(kind, **fields):
        asked = correction_pb2.PreviewCorrectionRequest(tournament_id=evening.id, kind=kind, **fields)
        return client.corrections.PreviewCorrection(asked)

    with refused("TOURNAMENT_NOT_OVER"):
        preview("void")
    entries = play_out(evening, "Ann", "Bob", "Cy")
    with refused("BAD_REQUEST"):
        preview("undo")

    def balances():
        return {each.number: balance_of(client, each.account_id) for each in entries}

    for kind, method, fields in (
        ("adjust", "AdjustEntry", {"entry": entries[1].number, "points": 7}),
        ("disqualify", "DisqualifyAfterEnd", {"entry": entries[0].number}),
        ("void", "VoidTournament", {}),
    ):
        expected, standing = balances(), entries_of(evening)
        told = preview(kind, **fields)
        assert told.changes and (balances(), entries_of(evening)) == (expected, standing)
        asked = getattr(correction_pb2, f"{method}Request")(tournament_id=evening.id, reason="Why", **fields)
        getattr(client.corrections, method)(asked)
        for change in told.changes:
            expected[change.before.number] += change.points
            assert change.after in entries_of(evening)
        assert balances() == expected
    assert told.house_points == 7 - 3 * PRIZES["fee"]
    with refused("NOTHING_TO_CORRECT"):
        preview("void")


def test_each_file_is_the_command_lines(poque, evening):  # noqa: F811
    client = evening.director
    ann = next(each for each in play_out(evening, '=Änn, "A"', "Bob") if each.name != "Bob")
    season = new_season(client, new_members(client, ["+Cy", "Di"]), 2)

    def file(kind, id="", **fields):
        return client.books.ExportFile(books_pb2.ExportFileRequest(kind=kind, id=id, **fields)).text

    for kind, name in ("results", "results.csv"), ("results-json", "results.json"):
        poque.text(f"tournament export {evening.id} {name}")
        assert file(kind, evening.id).encode() == Path(name).read_bytes()
    for text, command in (
        (file("season-points", season.id, with_balances=True), f"season standings {season.id}"),
        (file("season-places", season.id), f"season standings {season.id} --places --no-balances"),
        (file("ledger", ann.account_id), f"account ledger {ann.account_id}"),
        (file("record", ann.account_id), f"account record {ann.account_id}"),
        (file("members"), "account list"),
    ):
        assert text.splitlines() == ("\ufeff" + poque.text(f"{command} --csv")).splitlines(), command

    rows = {row["account_id"]: row for row in csv.DictReader(file("balances")[1:].splitlines())}
    assert rows[ann.account_id]["name"] == f"'{ann.name}"
    assert int(rows[ann.account_id]["balance"]) == balance_of(client, ann.account_id)
    heading, *lines = file("members").splitlines()
    own = "\n".join([heading, *(line for line in lines if ann.account_id in line)])
    assert parse_roster(own.encode(), "members.csv").players == [
        (ann.name, rows[ann.account_id]["tag"], False)
    ]
    for reason, kind in (
        ("ACCOUNT_NOT_FOUND", "ledger"),
        ("SEASON_NOT_FOUND", "season-points"),
        ("BAD_REQUEST", ""),
    ):
        with refused(reason):
            file(kind, "nobody")


def test_a_merged_account_has_one_balance(platform):
    client = platform.client()
    old, new = (each.account for each in new_members(client, ["Old", "New"]))
    for account, points in (old, 5), (new, -12):
        asked = correction_pb2.AdjustBalanceRequest(account_id=account.id, points=points, reason="Settled")
        client.corrections.AdjustBalance(asked)
    client.accounts.MergeAccounts(account_pb2.MergeAccountsRequest(account_id=old.id, into_account_id=new.id))
    pages = client.pages(client.books.ListBalances, books_pb2.ListBalancesRequest(page_size=1000))
    balances = {each.account.id: each.balance for page in pages for each in page.balances}
    assert (old.id in balances, balances[new.id]) == (False, -7)


def test_those_in_line_are_those_whom_the_end_calls(evening):
    client = evening.director
    members = new_members(client, [f"Leader {number}" for number in range(7)])
    season = new_season(client, members, 1, final={"tournament_id": evening.id, "places": 1})
    for each in members[:3]:
        client.accounts.UpdateAccount(
            account_pb2.UpdateAccountRequest(account_id=each.account.id, retired=True)
        )
    level = {"season_id": season.id, "account_id": members[4].account.id, "points": 1, "reason": "A tie"}
    client.seasons.AdjustSeasonPoints(seasons_pb2.AdjustSeasonPointsRequest(**level))
    rows = standings_of(client, season.id)
    assert [(row.passed_over, row.in_line) for row in rows] == [(1, 0)] * 3 + [(0, 1)] * 2 + [(0, 0)] * 2
    ended = client.seasons.EndSeason(seasons_pb2.EndSeasonRequest(season_id=season.id)).season
    assert [each.account_id for each in ended.finalists] == [row.account_id for row in rows if row.in_line]


def test_the_books_and_the_checks_are_for_directors(platform):
    player = platform.client(platform.player("Nosy")[1])
    for rpc, request in (
        (player.books.ListBalances, books_pb2.ListBalancesRequest()),
        (player.books.ExportFile, books_pb2.ExportFileRequest(kind="members")),
        (player.corrections.PreviewCorrection, correction_pb2.PreviewCorrectionRequest()),
        (player.seasons.CheckSeason, seasons_pb2.CheckSeasonRequest()),
        (player.seasons.ImportSeasonFile, seasons_pb2.ImportSeasonFileRequest()),
    ):
        with refused("DIRECTORS_ONLY"):
            rpc(request)
