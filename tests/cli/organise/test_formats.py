"""Shootouts and satellites from the command line, on a live platform."""

from pathlib import Path

from poque.client import take_seat
from tests.cli.organise.test_live import poque  # noqa: F401

EXAMPLES = Path(__file__).parents[3] / "examples"
QUICK = 'game = "draw-1895"\npace = "fast"\nstack = 20\n'


def test_check_previews_a_brackets_rounds(poque):  # noqa: F811
    line = f"tournament check {EXAMPLES / 'bracket.toml'} --entrants 13"
    assert poque.json(line)["rounds"][0] == {"players": 13, "tables": 5, "byes": 3}
    assert "Round 1: 10 players at 5 tables, and 3 byes" in poque.text(line)


def test_a_bracket_is_played_by_house_bots_and_a_client_and_its_rounds_are_shown(poque, platform):  # noqa: F811
    rest = 'format = "shootout"\nseats = 2\n[house_bots]\ncounts = { caller = 4 }\n'
    id = poque.create("A cup", f"{QUICK}{rest}[schedule]\nwhen_full = true\n[entries]\nmost = 5")["id"]
    entry = take_seat(platform.client(platform.player("Cupholder")[1]), id, lambda turn: turn.stay())
    poque.until(f"tournament show {id}", lambda found: found["state"] == "finished")

    standings = poque.json(f"tournament results {id}")["standings"]
    assert [row["place"] for row in standings] == [1, 2, 3, 3, 5]
    assert [row["place"] for row in standings if row["entry"] == entry.number] == [entry.place]
    rounds = poque.json(f"tournament rounds {id}")
    assert [len(each["matches"]) for each in rounds] == [4, 2, 1]
    assert rounds[2]["matches"][0]["winner"] == standings[0]["entry"]
    assert poque.text(f"tournament rounds {id}").count("a bye") == 3
