"""A league's scores as lines and as files, from the pure machine."""

import csv
import re

from poque.cli.render import leagues
from poque.v1.league_pb2 import GetCrosstableResponse, Score
from poque.v1.tournament_pb2 import Tournament
from poque.wire import exports
from poque.wire.crosstable import pairings
from tests.tournament.league import League


def results_of(league, tags=None):
    return exports.Results(Tournament(), [*league.entries().values()], tags, league.crosstable())


def in_play():
    """Entry 2 beats entry 1 by 3 a hand, of which 1 is luck, and entries 1 and 3 pass chips to and fro."""
    league = League.started(hands=200)
    league.hands(1, 100, won=-3, luck=-1)
    for won in [5, 5, -5, -5] * 25:
        league.hand(2, won)
    return league


def test_the_json_has_each_rows_gain_from_each_column_by_place():
    data = exports.crosstable_data(results_of(in_play()))
    assert [each["entry"] for each in data["standings"]] == [2, 3, 1]
    assert data["players"] == [each["name"] for each in data["standings"]]
    assert data["win_rate"] == [[None, None, 300], [None, None, 0], [-300, 0, None]]
    assert data["adjusted"] == [[None, None, 200], [None, None, 0], [-200, 0, None]]
    assert data["ci95"][1][2] == data["ci95"][2][1] == data["adjusted_ci95"][1][2] > 90
    assert "-0.0" not in exports.json_file(data)


def test_only_a_directors_crosstable_has_ids_and_tags_and_its_csv_agrees_with_its_json():
    league = in_play()
    for tags, added in (None, {}), ({"a2": "=s2"}, {"account_id": "a2", "tag": "'=s2"}):
        first, _, last = csv.DictReader(
            exports.csv_text(*exports.crosstable_sheet(results_of(league, tags))).splitlines()
        )
        assert {key: first[key] for key in first.keys() & {"account_id", "tag"}} == added
        assert first[f"adjusted vs {last['name']} (entry 1)"] == "200.0"
        assert last[f"win_rate vs {first['name']} (entry 2)"] == "-300.0"
        assert ("tag" in exports.results_data(results_of(league, tags))["standings"][0]) == bool(tags)


def test_a_no_show_keeps_their_id_and_tag_in_the_crosstable():
    league = League.started(entries={"no_shows": "remove"})
    league.join(1)
    league.join(2)
    league.send(remove_no_show={"entry": 3})
    league.play_out(won=[1, 0, 0])
    results = results_of(league, {"a3": "s3"})._replace(entries=[])
    last = exports.crosstable_data(results)["standings"][-1]
    assert (last["account_id"], last["tag"], last["removed"]) == ("a3", "s3", True)


def test_the_lines_say_what_is_clear_of_chance():
    scores = in_play().crosstable()
    _, first, second, third, *_ = (line.split() for line in leagues.grid_lines(scores, 80))
    assert [row[-3:] for row in (first, second, third)] == [
        ["-", "-", "+200*"],
        ["-", "-", "+0"],
        ["-200*", "+0", "-"],
    ]
    _, first, second, *_ = leagues.standing_lines(scores)
    assert "+200.0" in first and " clear " in first
    assert (
        "behind" in leagues.player_lines(scores, 1)[2]
        and "within chance" in leagues.player_lines(scores, 1)[3]
    )


def test_a_match_is_plotted_from_either_side():
    league = in_play()
    scores, running = league.crosstable(), league.match(1).running
    names = leagues.names_in(scores)
    for pair, plot in ((2, 1), r"\+200\.0 .* \| +o$"), ((1, 2), r"-200\.0 .* o +\|$"):
        lines = leagues.match_lines(pairings(scores)[pair], running, names, 200)
        assert any(re.search(plot, line) for line in lines)
        assert f"{names[2]} is ahead, clear of chance." in lines
    long = [Score(hands=100 * n, adjusted=10, adjusted_ci95=50 / n) for n in range(1, 48)]
    _, *rows = leagues.plot_lines(long)
    assert len(rows) == 10 and rows[-1].startswith("4,700")
    assert rows[0].count("-") > rows[-1].count("-")


def test_a_hundred_entrants_have_a_line_each_and_a_sign_for_each_match():
    scores, entries = GetCrosstableResponse(), range(1, 101)
    for entry in entries:
        scores.standings.add(entry=entry, name=f"Bot {entry}")
        for rival in entries[entry:]:
            score = Score(adjusted=rival - entry, adjusted_ci95=2.5)
            scores.matches.add(first={"entry": entry}, second={"entry": rival}, score=score)
    lines = leagues.grid_lines(scores, 120)[1:101]
    assert max(map(len, lines)) <= 120
    assert lines[49] == f" 50  {'-' * 47}.. ..{'+' * 48}  Bot 50"
