"""The night itself, from the command line against a live platform."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.cli.organise import test_live
from tests.gateway.tournaments import follow
from tests.platform import wait_for

poque = test_live.poque

YEARLY = 'game = "draw-1895"\n[schedule]\ncron = "30 19 1 7 *"\nzone = "Europe/London"\n'


def accounts(poque, *names):
    return [poque.json(f"account create {name}")["token"] for name in names]


def start_series(poque, name, rest):
    series = poque.create(name, YEARLY + rest)["series_id"]
    poque.text(f"tournament start {name}")
    poque.until(f"series show {series}", lambda found: found["next_tournament_id"] == f"{series}-2")
    return series


def test_a_series_name_means_the_night_in_play_even_with_entries_closed(poque):
    regular, latecomer = accounts(poque, "Closed-Regular", "Closed-Latecomer")
    series = start_series(
        poque, "Closed", '[entries]\nroster = ["Closed-Regular"]\n[house_bots]\nfill_to = 6'
    )
    refused = {
        "add-player Closed Closed-Latecomer": (None, "Registration has closed"),
        "add-bots Closed 1": (None, "Registration has closed"),
        "start Closed": (None, "has started"),
        "withdraw Closed": (regular, "Only its director"),
    }
    for line, (token, cause) in refused.items():
        said = poque.refusal(f"tournament {line}", token)
        assert cause in said and f"({series}-1, " in said and "-07-01 19:30 BST" in said
    following = poque.json(f"tournament show {series}-2")
    assert (following["state"], following["counts"]["entrants"]) == ("registering", 1)
    assert poque.json("account show", latecomer)["balance"] == 0

    confirmed = [
        (2, "register Closed", latecomer),
        (2, f"withdraw {series}-2", latecomer),
        (2, f"add-player {series}-2 Closed-Latecomer", None),
        (1, "back Closed", regular),
        (1, "choose Closed --straddle", regular),
        (1, "pause Closed", None),
        (1, "withdraw-player Closed Closed-Regular", None),
    ]
    for night, line, token in confirmed:
        said = poque.text(f"tournament {line}", token)
        assert f"Closed ({series}-{night}, " in said and "-07-01 19:30 BST" in said
    poque.text(f"tournament cancel {series}-1")
    poque.text(f"series end {series}")


def test_a_no_show_has_no_place_point_or_rating_and_one_who_connected_before_the_start_has(poque, platform):
    names = ["Shows-Early", "Shows-Never", "Shows-Tardy"]
    early, never, tardy = accounts(poque, *names)
    rest = f'[entries]\nroster = {json.dumps(names)}\nno_shows = "remove"\n'
    clock = "[clock]\nturn_seconds = 0.05\ntime_bank_seconds = 0\nbetween_hands_seconds = 0\n"
    series = poque.create("Shows", YEARLY + rest + clock)["series_id"]
    id = f"{series}-1"
    stream = follow(platform.client(early), id)
    next(stream)
    assert "as a no-show" in poque.text("tournament remove-no-show Shows Shows-Tardy --reason Ill")
    assert "has connected" in poque.refusal("tournament remove-no-show Shows Shows-Early")
    roll = poque.text("tournament roll-call Shows")
    assert "Connected: 1 of 2" in roll and "has not connected" in roll and "taken out as a no-show" in roll
    assert "director" in poque.refusal("tournament roll-call Shows", early)
    assert poque.json("account show", tardy)["balance"] == 0
    assert poque.json("tournament put-back Shows shows-tardy")["state"] == "registered"
    assert poque.json("account show", tardy)["balance"] == -10
    stream.cancel()

    poque.text("tournament start Shows")
    poque.text(f"tournament set-level {id} 2")
    poque.until(f"series show {series}", lambda found: found["finished_tournaments"])
    poque.text(f"series end {series}")
    results = poque.json(f"tournament results {id}")["standings"]
    assert [(each["name"], each["place"], each["prize"]) for each in results] == [("Shows-Early", 1, 10)]
    assert [line["name"] for line in poque.json(f"series standings {series}")] == ["Shows-Early"]
    assert not {line["name"] for line in poque.json("ratings")} & set(names[1:])
    assert [poque.json("account show", token)["balance"] for token in (never, tardy)] == [0, 0]
    lines = poque.json(f"tournament roll-call {id}")["lines"]
    assert [line["entry"]["no_show"] for line in lines] == [False, True, True]


def test_the_clock_and_the_entries_are_changed_in_play_and_recorded(poque):
    rest = 'game = "draw-1895"\n[entries]\nlate_levels = 1\n[rebuys]\n[house_bots]\nfill_to = 3\n'
    id = poque.create("Rescued", rest)["id"]
    assert "not started" in poque.refusal(f"tournament set-clock {id} --turn 5")
    poque.text(f"tournament start {id}")
    clock = poque.json(f"tournament set-clock {id} --turn '2 min' --time-bank 0 --reason Slow")["settings"]
    assert (clock["clock"]["turn"], clock["clock"]["time_bank"]) == (120, 0)
    assert "clock.turn: It must be from" in poque.refusal(f"tournament set-clock {id} --turn 0")
    assert "too long" in poque.refusal(f"tournament set-clock {id} --turn 999999")
    assert "rebuys.levels" in poque.text(f"tournament extend-entries {id} --late-levels 2 --rebuy-levels 5")
    assert "Give the last level" in poque.refusal(f"tournament extend-entries {id}")
    Path("event.toml").write_text('name = "Rescued"\n' + rest.replace("draw-1895", "bluff"))
    poque.text(f"tournament edit {id} event.toml")
    assert poque.json(f"tournament set-level {id} 250")["clock"]["level"]["game"]["name"] == "bluff"
    poque.text(f"tournament cancel {id}")

    [line] = [line for line in poque.json(f"tournament record {id}") if line["reason"] == "Slow"]
    assert line["changes"][0] == {"setting": "clock.turn", "before": "30 seconds", "after": "2 minutes"}
    assert "game from draw-1895 to bluff" in poque.text(f"tournament record {id}")


def test_a_busted_player_declines_the_rebuy_or_re_enters_at_once(poque, platform):
    """Everyone is all-in by the ante, and a turn lasts an hour, so no offer lapses."""
    tokens = accounts(poque, *(f"Busted-{number}" for number in range(6)))
    rest = (
        'game = "stud-1864"\nstack = 5\n[entries]\nre_entries = 1\n[rebuys]\n[clock]\nturn_seconds = 3600\n'
    )
    id = poque.create("Busted", rest + "[[levels]]\nante = 5")["id"]
    for token in tokens:
        poque.text(f"tournament register {id}", token)
    assert "not started" in poque.refusal(f"tournament decline-rebuy {id}", tokens[0])
    poque.text(f"tournament start {id}")

    def offered():
        rows = poque.json(f"tournament results {id}")["standings"]
        busted = [tokens[row["entry"] - 1] for row in rows if row["state"] == "rebuy-offered"]
        return len(busted) >= 3 and busted

    first, second, third, *_ = wait_for(offered, "three to lose their chips")
    poque.text(f"tournament pause {id}")
    assert poque.json(f"tournament decline-rebuy {id}", first)["place"]
    again = poque.json(f"tournament re-enter {id}", second)
    assert (again["state"], again["chips"], again["re_entries"], again["rebuys"]) == ("playing", 5, 1, 0)
    assert "no chips" in poque.refusal(f"tournament decline-rebuy {id}", second)

    # At a terminal, a line is read whether or not it is the player's turn.
    keyboard, terminal = os.openpty()
    command, environment = [sys.executable, "-m", "poque", "play", id], {**platform.env, "POQUE_TOKEN": third}
    with subprocess.Popen(
        command, env=environment, stdin=terminal, stdout=subprocess.PIPE, text=True
    ) as play:
        try:
            assert any("`decline`" in line for line in play.stdout)
            os.write(keyboard, b"decline\n")
            assert any("is out in place" in line for line in play.stdout)
        finally:
            play.kill()
            os.close(keyboard)
            os.close(terminal)
    poque.text(f"tournament cancel {id}")
