"""The example bots among house bots: moved, cut off mid-hand, and checked against what a spectator saw."""

import contextlib
import json
import os
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from poque.client import Client, take_seat
from poque.client.files import load_strategy
from poque.v1 import director_pb2, play_pb2
from tests.client import tournaments
from tests.client.proxy import Proxy
from tests.client.turns import EXAMPLE
from tests.platform import wait_for

pytestmark = pytest.mark.full


class Told(NamedTuple):
    """As much of an event as both bots' logs are compared by."""

    table: int
    number: int
    to_entry: int
    kind: str
    # The id of the turn that it asks or answers, or the time of the tournament's news.
    mark: str


def from_python(event):
    time = event.tournament.time
    mark = event.turn.id or event.acted.turn_id or f"{time.seconds}.{time.nanos}"
    return Told(event.table, event.number, event.to_entry, event.WhichOneof("kind").replace("_", ""), mark)


def from_node(line):
    event = json.loads(line)
    body = event[event["kind"]]
    time = body.get("time") or {"seconds": 0, "nanos": 0}
    mark = body.get("id") or body.get("turnId") or f"{time['seconds']}.{time['nanos']}"
    return Told(event["table"], int(event["number"]), event["toEntry"], event["kind"].lower(), mark)


def check_nothing_lost_or_repeated(told, entry, watched):
    public = [from_python(event) for event in watched if event.number]
    public = {(each.table, each.number): each for each in public if each.kind != "tablestate"}
    assert [each.kind for each in told].count("welcome") == 1

    last = {}
    for each, following in zip(told, [*told[1:], None], strict=True):
        if each.kind == "tablestate":
            last[each.table] = each.number
        elif each.table and not each.to_entry:
            assert each == public[each.table, each.number]
            # He hears of his own arrival at a table just before he is shown it.
            if not (each.kind == "seatingchanged" and following and following.kind == "tablestate"):
                assert each.number == last[each.table] + 1, f"after event {last[each.table]}: {each}"
            assert each.number > last.get(each.table, 0)
            last[each.table] = each.number

    news = [each.mark for each in told if each.kind == "tournament" and not each.to_entry]
    all_news = [from_python(event).mark for event in watched if event.HasField("tournament")]
    assert news and any(all_news[at : at + len(news)] == news for at in range(len(all_news)))

    turns = [each.mark for each in told if each.kind == "turn"]
    own = [event.acted for event in watched if event.acted.move.entry == entry]
    assert turns == [acted.turn_id for acted in own]
    assert max(Counter(turns).values()) == 1 and not any(acted.move.timed_out for acted in own)


def break_table_of(director, id, account):
    """Nine players at three tables become eight, who fit at two. A late entrant makes them nine again."""

    def seated():
        return [entry for entry in tournaments.entries(director, id) if entry.table]

    def sizes():
        return sorted(Counter(entry.table for entry in seated()).values())

    wait_for(lambda: sizes() == [3, 3, 3], "three even tables")
    players = seated()
    table = next(entry.table for entry in players if entry.account_id == account.id)
    bot = next(entry.number for entry in players if entry.table == table and entry.strategy)
    director.director.WithdrawPlayer(
        director_pb2.WithdrawPlayerRequest(tournament_id=id, entry=bot, reason="A test.")
    )
    wait_for(lambda: sizes() == [4, 4], "the table to break")
    director.director.AddHouseBots(
        director_pb2.AddHouseBotsRequest(tournament_id=id, strategy="caller", count=1, reason="A test.")
    )


def test_outside_bots_are_moved_and_cut_off_and_miss_nothing(platform, node_bot):
    director = platform.client()
    id = tournaments.create(
        director,
        {"caller": 4, "random": 3},
        seats=4,
        # No one can go out until the director raises the stakes.
        stack=10**7,
        levels=[{"blind": 1, "min_bet": 2, "limit": 4, "hands": 100_000}],
        structure={"level_hands": 1, "rise": 3.0},
        clock={"turn_ms": 120_000},
        entries={"late_levels": 1},
    )
    (node, node_token), (python, python_token) = (platform.player(name, bot=True) for name in ("Node", "SDK"))
    watched, told, example = [], {node.id: [], python.id: []}, load_strategy(EXAMPLE)

    def watch(stream):
        for response in stream:
            watched.extend(response.events)

    def play(turn):
        # The SDK gives turns to the strategy, and not to `on_event`.
        told[python.id].append(Told(0, 0, turn.me.entry, "turn", turn.id))
        return example(turn)

    def tables_of(account):
        return {each.table for each in told[account.id] if each.kind == "cardsreceived"}

    def is_applied(turn_id):
        return any(event.acted.turn_id == turn_id for event in watched)

    with contextlib.ExitStack() as stack:
        node_proxy, python_proxy = (stack.enter_context(Proxy(platform.address)) for _ in range(2))
        threads = stack.enter_context(ThreadPoolExecutor(3))
        # A failure must not leave the threads playing.
        stack.callback(python_proxy.cut)
        stack.callback(lambda: tournaments.is_finished(director, id) or tournaments.cancel(director, id))
        watching = threads.submit(
            watch, director.play.Watch(play_pb2.WatchRequest(tournament_id=id, tables=range(1, 17)))
        )
        wait_for(lambda: watched, "the spectator's welcome")

        environment = {**os.environ, "POQUE_ADDRESS": node_proxy.address, "POQUE_TOKEN": node_token}
        process = subprocess.Popen(
            ["node", node_bot, id, "--events"], env=environment, stdout=subprocess.PIPE
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        reading = threads.submit(lambda: [told[node.id].append(from_node(line)) for line in process.stdout])
        troubles = []
        playing = threads.submit(
            take_seat,
            stack.enter_context(Client(python_proxy.address, python_token)),
            id,
            play,
            on_event=lambda event: told[python.id].append(from_python(event)),
            on_trouble=troubles.append,
        )
        wait_for(lambda: all(told.values()), "both bots' welcomes")
        tournaments.start(director, id)

        for account in (node, python):
            wait_for(lambda: tables_of(account), "a first hand")  # noqa: B023
            break_table_of(director, id, account)
            wait_for(lambda: len(tables_of(account)) > 1, "a hand at another table")  # noqa: B023
            for proxy in (node_proxy, python_proxy):
                for lost in ("action", "receipt"):
                    turn_id = proxy.lose_next(lost)
                    if lost == "receipt":
                        wait_for(lambda: is_applied(turn_id), "the action whose receipt is lost")  # noqa: B023
                    proxy.cut()
                    wait_for(lambda: proxy.sent[turn_id] > 1 and is_applied(turn_id), "its repeat")  # noqa: B023

        director.director.SetLevel(director_pb2.SetLevelRequest(tournament_id=id, level=12, reason="Time."))
        for finishing in (playing, reading, watching):
            finishing.result(timeout=240)
        assert process.wait() == 0

    entries = {entry.account_id: entry for entry in tournaments.entries(director, id)}
    assert playing.result().place == entries[python.id].place > 0 and entries[node.id].place > 0
    assert [trouble.kind for trouble in troubles] == ["disconnected"] * 4
    for account in (node, python):
        check_nothing_lost_or_repeated(told[account.id], entries[account.id].number, watched)


def test_the_node_bot_declares_its_games_and_plays_them_legally(platform, node_bot):
    director, (_, token) = platform.client(), platform.player("Node", bot=True)
    games = ("razz", "badugi", "omaha-8", "triple-draw", "seven-stud", "limit-holdem")
    levels = [{"game": game, "min_bet": 20, "hands": 3} for game in games]
    structure = {"level_hands": 1, "rise": 3.0}
    id = tournaments.create(
        director, {"caller": 1}, game="razz", stack=5000, levels=levels, structure=structure
    )
    environment = {**os.environ, "POQUE_ADDRESS": platform.address, "POQUE_TOKEN": token}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(["node", node_bot, id, "--events"], env=environment, text=True, **pipes) as process:
        assert process.stdout.readline(), process.stderr.read()  # its welcome
        tournaments.start(director, id)
        turns = [event["turn"] for event in map(json.loads, process.stdout) if event["kind"] == "turn"]
        said = process.stderr.read()
    assert said.startswith("Place "), said  # after any refusals
    assert {turn["hand"]["game"]["name"] for turn in turns} == set(games)
