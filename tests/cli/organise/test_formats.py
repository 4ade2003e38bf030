"""Shootouts and satellites from the command line, on a live platform."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from poque.client import take_seat
from poque.v1.check_pb2 import CheckTournamentRequest
from poque.v1.lobby_pb2 import ListLedgerLinesRequest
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


def test_check_previews_a_satellites_seats_and_what_is_left(poque):  # noqa: F811
    line = f"tournament check {EXAMPLES / 'satellite.toml'} --entrants 13"
    found = poque.json(line)
    assert (found["prizes"], found["satellite"]) == ([20, 20, 12], {"seats": 2, "left": 12})
    assert "2 seats in Tuesday hold'em at 20 points each, and 12 points left for place 3" in poque.text(line)
    Path("unpriced.toml").write_text(f'name = "x"\n{QUICK}[satellite]\ntarget = "The final"')
    assert "State their `price`" in poque.text("tournament check unpriced.toml")
    assert poque.json("tournament check unpriced.toml")["prizes"] == []


def test_a_satellite_gives_its_seats_in_the_next_night_of_a_series(poque, platform):  # noqa: F811
    rest = '[prizes]\nbuy_in = 10\nfee = 2\nbounty = 3\n[schedule]\ncron = "0 19 1 7 *"\n'
    first = poque.create("The big final", f"{QUICK}{rest}[entries]\ninvitation_only = true")
    satellite = (
        f'{QUICK}[schedule]\nwhen_full = true\n[entries]\nmost = 4\n[satellite]\ntarget = "the big final"\n'
    )
    for mistake, cause in (("price = 10", "costs 15, not 10"), ("seats = 2", "the pool says how many")):
        Path("wrong.toml").write_text(f'name = "Wrong"\n{satellite}{mistake}')
        assert cause in poque.refusal("tournament create wrong.toml")
    asked = {"name": "x", "game": {"name": "holdem"}, "satellite": {"target": first["series_id"]}}
    check = platform.client().check.CheckTournament
    preview = check(CheckTournamentRequest(settings=asked, entrants=4)).preview
    assert (preview.satellite_seats, preview.prizes) == (2, [15, 15, 10])
    (error,) = check(CheckTournamentRequest(settings=asked | {"satellite": {"target": "none"}})).errors
    assert error.field == "settings.satellite.target"
    id = poque.create("The way in", satellite)["id"]
    poque.text(f"tournament cancel {first['id']}")
    night = poque.until(
        f"series show {first['series_id']}", lambda found: found["next_tournament_id"] != first["id"]
    )["next_tournament_id"]
    Path("late.toml").write_text(f'name = "Late"\n{QUICK}[satellite]\ntarget = "{first["id"]}"')
    assert "takes no more entries" in poque.refusal("tournament create late.toml")

    clients = [platform.client(platform.player(f"Hopeful {number}")[1]) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        played = list(pool.map(lambda client: take_seat(client, id, lambda turn: turn.stay()), clients))
    won = sorted(entry.name for entry in played if entry.won_seat)
    found = poque.until(
        f"tournament seats {id}",
        lambda found: [seat["state"] for seat in found["won"]] == ["given"] * len(won),
    )
    # Players may tie for the second seat, and then only one is won.
    assert (found["seats"], found["price"], found["target_id"]) == (2, 15, night) and won
    assert sorted(row["name"] for row in poque.json(f"tournament results {night}")["standings"]) == won
    assert "2 seats in The big final at 15 points each" in poque.text(f"tournament seats {id}")

    def balances():
        return [client.lobby.ListLedgerLines(ListLedgerLinesRequest()).balance for client in clients]

    assert balances() == [entry.prize - 10 - 15 * entry.won_seat for entry in played]
    poque.text(f"series end {first['series_id']}")
    assert sum(balances()) == 0
