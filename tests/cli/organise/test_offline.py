"""The organiser's commands that need no server, run as a user runs them."""

import csv
import io
import json
import subprocess
import sys
from importlib.metadata import version

import pytest
from rich.console import Console

from poque.cli.organise.tournament.watch import frame
from poque.cli.render.amounts import stakes_words
from poque.cli.render.output import saving, table
from poque.plan import make_plan
from poque.v1 import tournament_pb2 as api
from poque.wire.exports import csv_text

SUNDAY = """
name = "\\u001b[2J[red]Sunday draw"
game = "draw-1895"

[rules]
limit = "pot"

[schedule]
cron = "0 19 * * SUN"
zone = "America/New_York"

[prizes]
buy_in = 11
shares = [50, 30, 20]
"""


@pytest.fixture
def poque(tmp_path):
    (tmp_path / "sunday.toml").write_text(SUNDAY)

    def run(*words, python=()):
        command = [sys.executable, *python, "-m", "poque", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_check_gives_the_next_five_starts_and_the_prizes_without_loading_grpc(poque):
    words = "tournament check sunday.toml --entrants 11 --after 2027-03-01T00:00Z --json"
    done = poque(*words.split(), python=("-X", "importtime"))
    preview = json.loads(done.stdout)
    assert preview["starts"][:2] == ["2027-03-07T19:00:00-05:00", "2027-03-14T19:00:00-04:00"]
    assert len(preview["starts"]) == 5
    assert preview["prizes"] == [61, 36, 24]
    assert "cronsim" in done.stderr and "grpc" not in done.stderr


def test_check_tells_a_person_in_plain_text(poque):
    shown = poque("tournament", "check", "sunday.toml", "--after", "2027-03-01").stdout
    assert shown.startswith("\\x1b[2J[red]Sunday draw")
    for part in (
        "Sun 2027-03-07 19:00 EST",
        "blind 50, bets from 100",
        "pool of 198 points",
        "should last about",
    ):
        assert part in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tournament check gone.toml --json", "gone.toml: No such file"),
        ("tournament check sunday.toml --entrants 1", "--entrants"),
        ("tournament check sunday.toml --after soon", "--after: 'soon' is not a date"),
        ("roster check . --json", "Is a directory"),
        ("roster check sunday.toml --encoding klingon", "--encoding: There is no encoding 'klingon'"),
    ],
)
def test_bad_input_exits_2_with_one_message(poque, words, message):
    done = poque(*words.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_roster_check_keeps_its_notes_out_of_the_json(poque, tmp_path):
    (tmp_path / "club.csv").write_text("Spring\nName;Email\nZoë;z@x.org\nAl;a@x.org\nAl;b@x.org\n", "utf-16")
    done = poque("roster", "check", "club.csv", "--json")
    assert json.loads(done.stdout) == [
        {"name": "Zoë", "tag": "z@x.org"},
        {"name": "Al", "tag": "a@x.org"},
        {"name": "Al", "tag": "b@x.org"},
    ]
    assert "Line 1 is taken for a title: Spring" in done.stderr


@pytest.mark.parametrize("command", ["roster check club.csv", "tournament check club.toml"])
def test_a_roster_that_is_not_utf_is_read_with_a_word_on_its_encoding(poque, tmp_path, command):
    (tmp_path / "club.toml").write_text('name = "Club"\ngame = "bluff"\n[entries]\nroster = "club.csv"')

    def told(names, encoding, *options):
        (tmp_path / "club.csv").write_text(names, encoding)
        done = poque(*command.split(), *options)
        return done.returncode, done.stderr.partition(". ")[0]

    assert told("José\nZoë\n", "utf-16") == (0, "")
    assert told("José\nZoë\n", "cp1252") == (0, "Note: club.csv is read as windows-1252")
    assert told("Иван\nАнна\n", "cp1251", "--encoding", "cp1251") == (
        0,
        "Note: club.csv is read as windows-1251",
    )


def test_version(poque):
    done = poque("--version")
    assert (done.returncode, done.stdout) == (0, f"poque {version('poque')}\n")


def test_a_name_stays_plain_text_in_csv_and_in_a_table():
    rows = [("=SUM(A1)", -5), ("\t@x", 0), ("[red]x\x1b[0m", 1200), ("李明", 7)]
    assert list(csv.reader(io.StringIO(csv_text(("name", "points"), rows))))[1:4] == [
        ["'=SUM(A1)", "-5"],
        ["'\\t@x", "0"],
        ["[red]x\\x1b[0m", "1200"],
    ]
    assert table(("Name", "Points"), rows)[3:] == ["[red]x\\x1b[0m   1,200", "李明                7"]


def test_the_clock_counts_down_between_readings_unless_it_is_stopped():
    def shown(**clock):
        tournament = api.Tournament(
            settings={"name": "[red]x"},
            state=api.TOURNAMENT_STATE_RUNNING,
            clock={"time_left": {"seconds": 600}, **clock},
        )
        Console(file=(out := io.StringIO())).print(frame(tournament, 61_000))
        return out.getvalue()

    assert "in 8:59" in shown(running=True)
    assert "in 10:00" in shown(running=False)
    assert shown().startswith("[red]x")


def test_an_export_that_fails_leaves_the_older_file(tmp_path):
    (file := tmp_path / "results.csv").write_text("older")
    with pytest.raises(KeyboardInterrupt), saving(file) as out:
        out.write("half")
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("results.csv", "older")]


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("holdem", "big-blind ante 100, blinds 50/100, bets from 100"),
        ("short-deck", "ante 50, blind 100, bets from 100"),
        ("razz", "ante 40, bring-in 50, bets 200 and 400"),
    ],
)
def test_stakes_are_named_as_their_game_has_them(game, words):
    level = make_plan({"name": "x", "game": game}).level(1)
    assert stakes_words(level.game, level.stakes) == words
