"""The organiser's commands against a live platform. They run in this process, which saves an import each."""

import csv
import json
import shlex
import sys
import time
from pathlib import Path

import pytest

from poque.cli.main import main
from poque.inputs.histories import read_hands

BOTS = 'game = "draw-1895"\npace = "fast"\n[structure]\nlevel_hands = 1\n[house_bots]\n'


class Terminal:
    def __init__(self, monkeypatch, capsys, director_token):
        self._monkeypatch, self._capsys, self._director_token = monkeypatch, capsys, director_token

    def run(self, line, token=None):
        self._monkeypatch.setenv("POQUE_TOKEN", token or self._director_token)
        self._monkeypatch.setattr(sys, "argv", ["poque", *shlex.split(line)])
        with pytest.raises(SystemExit) as exited:
            main()
        return exited.value.code, *self._capsys.readouterr()

    def text(self, line, token=None):
        status, out, err = self.run(line, token)
        assert status == 0, err
        return out

    def json(self, line, token=None):
        return json.loads(self.text(f"{line} --json", token))

    def refusal(self, line, token=None):
        status, _, err = self.run(line, token)
        assert status in (1, 2)
        return err

    def create(self, name, rest):
        Path("event.toml").write_text(f"name = {json.dumps(name)}\n{rest}")
        return self.json("tournament create event.toml")

    def until(self, line, holds):
        deadline = time.monotonic() + 90
        while not holds(found := self.json(line)):
            assert time.monotonic() < deadline, found
            time.sleep(0.1)
        return found


@pytest.fixture
def poque(platform, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("POQUE_ADDRESS", platform.address)
    return Terminal(monkeypatch, capsys, platform.director_token)


def test_a_recurring_event_starts_twice_by_itself_and_both_results_are_in_the_table(poque):
    rest = BOTS + 'counts = { caller = 2, random = 1 }\n[schedule]\ncron = "*/3 * * * * *"'
    series = poque.create("Every few seconds", rest)["series_id"]
    try:
        poque.until(f"series show {series}", lambda found: found["finished_tournaments"] >= 2)
    finally:
        assert poque.json('series end "every few seconds"')["end_time"]
    listing = f"tournament list --series {series}"
    poque.until(f"{listing} --state running --state registering", lambda found: not found)
    played = poque.json(f"{listing} --state finished")
    poque.until(f"series show {series}", lambda found: found["finished_tournaments"] == len(played))

    points = dict.fromkeys(("caller 1", "caller 2", "random 1"), 0)
    for tournament in played:
        assert tournament["start_time"][:19] >= tournament["due_time"][:19]
        for result in poque.json(f"tournament results {tournament['id']}")["standings"]:
            points[result["name"]] += 3 - result["place"] + 1
    table = poque.json(f"series standings {series}")
    assert {line["name"]: line["points"] for line in table} == points
    assert {line["played"] for line in table} == {len(played)}
    assert "caller 1 (bot)" in poque.text(f"series standings {series}")
    assert poque.text(f"series standings {series} --csv").startswith("rank,name,points")
    assert "random (bot)" in poque.text("ratings")


def test_a_roster_in_another_encoding_is_imported_and_entered(poque):
    Path("club.csv").write_text("Иван Туз\nАнна Дама\n", "cp1251")
    Path("event.toml").write_text('name = "Клуб"\ngame = "bluff"\n[entries]\nroster = "club.csv"', "utf-8")
    assert "--encoding" in poque.refusal("roster import club.csv")
    assert "2 new accounts" in poque.text("roster import club.csv --encoding windows-1251")
    id = poque.json("tournament create event.toml --encoding windows-1251")["id"]
    poque.text(f"tournament edit {id} event.toml --encoding windows-1251")
    standings = poque.json(f"tournament results {id}")["standings"]
    assert {each["name"] for each in standings} == {"Иван Туз", "Анна Дама"}
    poque.text(f"tournament cancel {id}")


def test_a_roster_is_imported_once_and_entered_in_each_occurrence(poque):
    Path("club.csv").write_text("name,email\n=SUM(A1),s@x.org\nTwin,a@x.org\nTwin,b@x.org\n")
    weekly = 'game = "bluff"\n[schedule]\ncron = "0 19 1 1 *"\n[entries]\nroster = "club.csv"\n'
    Path("event.toml").write_text(f'name = "New year"\n{weekly}')
    assert "poque roster import" in poque.refusal("tournament create event.toml")
    assert "3 new accounts" in poque.text("roster import club.csv --tokens tokens.csv")
    assert Path("tokens.csv").stat().st_mode & 0o777 == 0o600
    first, twin, _ = csv.DictReader(Path("tokens.csv").read_text("utf-8-sig").splitlines())
    assert first["name"] == "'=SUM(A1)"
    accounts = poque.json("account list")
    assert [(each["new"], each["token"]) for each in poque.json("roster import club.csv")] == [
        (False, None)
    ] * 3
    Path("short.txt").write_text("=sum(a1)\n")
    assert not poque.json("roster import short.txt")[0]["new"]
    Path("short.txt").write_text("Newcomer\nTwin\n")
    assert "Several accounts are named 'Twin'" in poque.refusal("roster import short.txt")
    assert poque.json("account list") == accounts

    series = poque.create("New year", weekly)["series_id"]
    assert poque.json("account show", twin["token"])["balance"] == -10
    assert poque.json(f"series skip {series} --reason Snow")["next_tournament_id"] == f"{series}-2"
    assert "cancelled: Snow" in poque.text(f"tournament show {series}-1")
    Path("event.toml").write_text(f'name = "New year"\n{weekly}[prizes]\nbuy_in = 25')
    poque.text(f"series edit {series} event.toml")
    assert poque.json('tournament show "new year"')["prize_pool"] == 75
    assert not poque.json(f"series show {series}", twin["token"])["settings"]["entries"]["roster"]
    assert "director" in poque.refusal(f"series end {series}", twin["token"])
    assert "it has ended" in poque.text(f"series end {series}")
    ledger = poque.json("account ledger a@x.org")
    assert [line["points"] for line in ledger["lines"]] == [25, -25, 10, -10, 10, -10]


def test_a_series_name_means_the_occurrence_that_suits_the_command(poque):
    token = poque.json("account create Regular")["token"]
    rest = 'game = "bluff"\n[schedule]\ncron = "@yearly"\n[house_bots]\nfill_to = 2'
    series = poque.create("Annual", rest)["series_id"]
    poque.text("tournament start annual")
    poque.until(f"series show {series}", lambda found: found["next_tournament_id"] == f"{series}-2")
    assert poque.json("tournament pause annual")["id"] == f"{series}-1"
    assert poque.json("tournament register annual", token)["tournament_id"] == f"{series}-2"
    assert "Give its id" in poque.refusal("tournament cancel annual")
    poque.text(f"tournament cancel {series}-1")
    assert poque.json("tournament show annual")["id"] == f"{series}-2"
    assert poque.json("tournament results annual")["id"] == f"{series}-1"


def test_a_lost_token_is_reissued_and_the_old_one_stops(poque):
    lost = poque.json("account create Forgetful")["token"]
    assert "has an account already" in poque.refusal("account create forgetful")
    found = poque.json("account reissue Forgetful")["token"]
    poque.refusal("account show", lost)
    assert "Forgetful" in poque.text("account show", found)
    poque.text("account revoke Forgetful")
    poque.refusal("account show", found)
    assert poque.json("account sign-up Walk-in --bot")["bot"]


def test_a_director_runs_an_evening_and_each_act_is_in_the_record(poque):
    ann, bob = (poque.json(f"account create {name}")["token"] for name in ("[red]Ann", "Bobbin"))
    rest = 'game = "draw-1895"\n[entries]\nlate_levels = 5\n[rebuys]\n[house_bots]\nfill_to = 3\n'
    id = poque.create("Evening", rest)["id"]
    assert poque.json("tournament register Evening", bob)["state"] == "registered"
    assert poque.json(f"tournament withdraw {id[:6]}", bob)["state"] == "withdrawn"
    poque.text(f"tournament add-player {id} '[red]ann'")
    assert poque.json(f"tournament choose {id} --straddle", ann) == {
        "straddle": True,
        "age_blind": 0,
        "always_show": False,
    }
    assert "director" in poque.refusal(f"tournament start {id}", ann)
    poque.text(f"tournament start {id} --reason 'All here'")
    assert "paused: Supper" in poque.text(f"tournament pause {id} --reason Supper")
    left = poque.json(f"tournament add-time {id} 5")["clock"]["time_left"]
    assert poque.json(f"tournament add-time {id} -90s")["clock"]["time_left"] == pytest.approx(left - 90)
    assert "Level 2: draw-1895, blind 75" in poque.text(f"tournament set-level {id} 2")
    Path("event.toml").write_text(f'name = "Evening"\n{rest}[[levels]]\n[[levels]]\n[[levels]]\nblind = 333')
    assert poque.json(f"tournament edit {id} event.toml")["clock"]["next_level"]["stakes"]["blind"] == 333
    poque.text(f"tournament announce {id} 'Back at nine'")
    poque.text(f"tournament add-bots {id} 2 --strategy caller")
    assert poque.json(f"tournament register {id}", bob)["table"] == 1
    assert poque.json(f"tournament rebuy {id}", bob)["rebuys"] == 1
    poque.text(f"tournament back {id}", bob)
    assert "once entries have closed" in poque.refusal(f"tournament propose-deal {id}", bob)
    assert "[red]Ann" in poque.text(f"tournament tables {id}")
    assert "Back at nine" in poque.text(f"tournament show {id}", ann)
    assert "Did you mean 'Bobbin'" in poque.refusal(f"tournament disqualify {id} Bobin")
    poque.text(f"tournament disqualify {id} bobbin --reason 'Marked cards'")
    poque.text(f"tournament withdraw-player {id} 'caller 2'")
    poque.text(f"tournament resume {id}")
    assert poque.json(f"tournament cancel {id} --reason Fire")["state"] == "cancelled"

    record = poque.json(f"tournament record {id}")
    assert {"All here", "Supper", "Marked cards", "Fire"} <= {line["reason"] for line in record}
    assert poque.json("account show", ann)["balance"] == 0
    assert "Did you mean 'Evening'" in poque.refusal("tournament show Evning")


def test_the_last_players_agree_a_deal(poque):
    tokens = [poque.json(f"account create {name}")["token"] for name in ("Dealer-One", "Dealer-Two")]
    rest = 'game = "bluff"\n[schedule]\nwhen_full = true\n[entries]\nmost = 2\n[clock]\nturn_seconds = 2\n'
    id = poque.create("Heads up", rest + "time_bank_seconds = 0\n[prizes]\nshares = [70, 30]")["id"]
    for token in tokens:
        poque.text(f"tournament register {id}", token)
    poque.text(f"tournament propose-deal {id} --by chips", tokens[0])
    poque.until(f"tournament show {id}", lambda found: found["final_deal"]["shares"])
    assert "Deal 1, by chips, is proposed" in poque.text(f"tournament accept-deal {id} 1", tokens[0])
    assert "Deal 1, by chips, is agreed" in poque.text(f"tournament accept-deal {id} 1", tokens[1])
    assert sum(each["prize"] for each in poque.json(f"tournament results {id}")["standings"]) == 20


def test_an_edit_says_what_it_charged_and_what_it_could_not_change(poque):
    def edit(rest):
        Path("event.toml").write_text(f'name = "Edited"\ngame = "draw-1895"\n{rest}')
        status, out, err = poque.run(f"tournament edit {id} event.toml")
        assert status == 0, err
        return out, err

    def level(number):
        return poque.json(f"tournament set-level {id} {number}")["clock"]["level"]

    tokens = [poque.json(f"account create Edited-{name}")["token"] for name in "AB"]
    id = poque.create("Edited", 'game = "draw-1895"\n[prizes]\nbuy_in = 20')["id"]
    for token in tokens:
        poque.text(f"tournament register {id}", token)
    prizes = "[prizes]\nbuy_in = 500\n"
    assert "back (buy-in 20 points), and has paid the new (buy-in 500 points)" in edit(prizes)[0]
    second = poque.json(f"tournament start {id}")["clock"]["next_level"]

    assert edit(prizes)[1] == ""
    assert "too late to change prizes.buy_in, stack." in edit("stack = 5000")[1]
    assert poque.json(f"tournament show {id}")["clock"]["next_level"] == second
    edit(f"{prizes}[structure]\nlevel_minutes = 3")
    assert level(2)["duration"] == level(90)["duration"] != second["duration"]
    poque.text(f"tournament cancel {id}")


def test_a_player_is_told_what_he_bought_and_how_far_his_choices_hold(poque):
    token = poque.json("account create Buyer")["token"]
    rest = (
        'game = "draw-1895"\n[house_bots]\nfill_to = 3\n[rebuys]\nlevels = 1\n[add_on]\nchips = 300\ncost = 4'
    )
    id = poque.create("Purchases", rest)["id"]
    poque.text(f"tournament register {id}", token)
    assert "holds that to between 50 and" in poque.text(f"tournament choose {id} --age-blind 3", token)
    poque.text(f"tournament start {id}")
    assert "bought 10,000 chips for 10 points" in poque.text(f"tournament rebuy {id}", token)
    assert "who is out" in poque.refusal(f"tournament re-enter {id}", token)
    poque.text(f"tournament set-level {id} 2")
    assert "bought 300 chips for 4 points" in poque.text(f"tournament add-on {id}", token)
    poque.text(f"tournament propose-deal {id}", token)
    assert "is declined.\n" in poque.text(f"tournament decline-deal {id}", token)
    poque.text(f"tournament cancel {id}")


def test_a_tournament_is_watched_to_its_end_and_exported(poque):
    id = poque.create("Watched", BOTS + 'fill_to = 8\nstrategy = "caller"\n[schedule]\nstart = "now"')["id"]
    last = json.loads(poque.text(f"tournament watch {id} --json").splitlines()[-1])
    assert last["state"] == "finished"
    assert "8 entrants" in poque.text(f"tournament watch {id}")

    poque.text(f"tournament export {id} results.csv")
    poque.text(f"tournament export {id} results.json")
    rows = list(csv.DictReader(Path("results.csv").read_text("utf-8-sig").splitlines()))
    standings = json.loads(Path("results.json").read_text())["standings"]
    assert [(int(row["place"]), row["name"]) for row in rows] == [(s["place"], s["name"]) for s in standings]
    assert sum(int(row["prize"]) for row in rows) == 80

    poque.until(f"tournament export {id} all.phhs", lambda saved: saved["hands"] == last["counts"]["hands"])
    assert len(list(read_hands(Path("all.phhs")))) == last["counts"]["hands"]
    poque.text(f"tournament export {id} public.phhs --cards public")
    assert "??" in Path("public.phhs").read_text() and "??" not in Path("all.phhs").read_text()
    assert ".phhs for the hands" in poque.refusal(f"tournament export {id} results.xls")
