import json
from collections import Counter
from statistics import stdev

import pytest

from poque.arena.players import Player, load, load_players
from poque.arena.pool import play_ring
from poque.arena.ring import RingResult, play_ring_deals
from poque.cli.play.arena import command
from poque.cli.render.arena import verdict
from poque.errors import BadInput
from poque.rules.games import GAMES


def ring(bots, deals, game="bluff", seed=1, watcher=None):
    players = [Player(str(bot), load(bot) if isinstance(bot, str) else bot) for bot in bots]
    return play_ring_deals(GAMES[game], players, seed, range(deals), watcher)


def folder(turn):
    return turn.fold()


@pytest.mark.parametrize("game", ["holdem", "all-jacks", "razz", "badugi"])
def test_at_a_full_table_the_rotations_cancel_the_luck_of_the_cards(game):
    seats = GAMES[game].max_seats
    result = ring(["caller"] * seats, 3, game)
    assert result.hands == 3 * seats
    assert [(rate.rate, rate.ci95) for rate in result.rates] == [(0, 0)] * seats


def test_each_holds_every_seats_cards_and_the_neighbours_change():
    hands = []
    ring(["caller"] * 3, 60, watcher=hands.append)
    assert [played.views.number for played in hands] == list(range(1, 181))
    for first in range(0, 180, 3):
        deal = hands[first : first + 3]
        assert len({str([seat.cards for seat in played.hand.seats]) for played in deal}) == 1
        assert {played.views.entries[0] for played in deal} == {1, 2, 3}
    on_the_left = Counter(played.views.entries[1] for played in hands if played.views.entries[0] == 1)
    assert min(on_the_left[2], on_the_left[3]) >= 20


def test_rates_are_in_least_bets_per_hundred_hands_and_add_up_to_nothing():
    # Whoever folds at once loses only the blind as the age: half a least bet in every third hand.
    rates = ring(["caller", folder, "caller"], 20).rates
    assert (rates[1].rate, rates[1].ci95) == (pytest.approx(-50 / 3), 0)
    assert sum(rate.rate for rate in rates) == pytest.approx(0, abs=1e-9)


def test_the_interval_is_over_deals():
    gains = [300, -300, 100, -100, 0, 0, 50, -50, 700, -700]
    [rate, *_] = RingResult.of(3, [(gain, -gain, 0) for gain in gains]).rates
    assert rate.ci95 == pytest.approx(2.262 * stdev(gains) / 10**0.5 / 3, rel=1e-3)


def test_the_intervals_of_equal_strategies_cover_zero():
    rates = [rate for seed in range(60) for rate in ring(["random"] * 3, 30, seed=seed).rates]
    assert 0.9 <= sum(not rate.is_clear for rate in rates) / len(rates) < 1


def test_a_seed_repeats_on_any_number_of_cores():
    def blocks(seed, jobs):
        names = "random", "caller", "random"
        return list(play_ring(GAMES["bluff"], names, deals=70, seed=seed, jobs=jobs))

    assert blocks(5, 1) == blocks(5, 2) != blocks(6, 1)


@pytest.mark.parametrize(
    ("deals", "words"),
    [
        ([(-300, 400, -100), (-100, 200, -100)] * 50, "b wins the most at this table."),
        # Both win clear of chance, but neither leads the other.
        ([(300, 100, -400), (100, 310, -410)] * 50, "Too close to call: no one is clearly ahead"),
        ([(0, 0, 0)] * 100, "No difference"),
        ([(-300, 400, -100)] * 99, "Too few hands to tell: play at least 300."),
    ],
)
def test_the_verdict_names_only_one_who_leads_every_other(deals, words):
    assert verdict(RingResult.of(3, deals), "abc").startswith(words)


def test_one_file_in_three_seats_is_three_bots(tmp_path):
    (file := tmp_path / "bot.py").write_text("def play(turn):\n    return turn.stay()\n")
    ids = [player.lasting_id for player in load_players([str(file), "book", str(file), str(file)])]
    assert [each.rpartition("/")[2] for each in ids] == ["bot.py", "book", "bot.py#2", "bot.py#3"]


def test_the_command_gives_each_ones_rate_and_faults(tmp_path, capsys):
    (file := tmp_path / "faulty.py").write_text("def play(turn):\n    raise KeyError\n")
    options = {"hands": 301, "seed": 1, "jobs": 1, "histories": tmp_path / "run.phhs"}
    command("caller", "caller", "bluff", [str(file)], **options, record=tmp_path / "faults", as_json=True)
    printed = capsys.readouterr()
    answer = json.loads(printed.out)
    assert list(answer) == ["hands", "bots", "seed", "verdict", "faults"]
    assert answer["hands"] == 303
    assert answer["bots"][2] == {"name": str(file), "win_rate": pytest.approx(-50 / 3), "ci95": 0}
    assert [faults["errors"] for faults in answer["faults"]] == [0, 0, 303]
    assert "faulty.py lost 303 turns" in printed.err
    assert (tmp_path / "faults" / "001-raised.json").exists()
    assert (tmp_path / "run.phhs").read_text().count('"caller #2"') == 303

    command("caller", "caller", "bluff", [str(file)], **options)
    title, _, first, _, third, last = capsys.readouterr().out.splitlines()
    assert title == f"caller against caller and {file} at bluff: 303 hands, seed 1"
    assert first.split()[:3] == ["caller", "#1", f"{answer['bots'][0]['win_rate']:+.1f}"]
    assert third.split() == [str(file), "-16.7", "±", "0.0"]
    assert last == answer["verdict"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"others": ["book"] * 3}, "There are 5 strategies, but twenty-card seats at most 4."),
        ({"others": ["shrap"]}, "Did you mean 'sharp'"),
        ({"league": True}, "--league takes two strategies, not 3"),
        ({"plot": "run.svg"}, "--plot takes two strategies, not 3"),
        ({"hands": 3}, "--hands is from 6"),
    ],
)
def test_what_a_ring_cannot_do_is_refused(changes, words):
    with pytest.raises(BadInput, match=words):
        command("book", "caller", "twenty-card", **{"others": ["random"], **changes})
