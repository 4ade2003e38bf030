"""Leagues on the real services."""

import contextlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest

from poque.arena.league import play_hands
from poque.arena.players import Player
from poque.errors import Refusal
from poque.plan.win_rates import Rate, gap
from poque.rules.games import GAMES
from poque.strategies import registry
from poque.v1 import play_pb2
from tests.client import tournaments
from tests.e2e.league import Bot, check_matches, crosstable, start_with, whole_export
from tests.e2e.recorder import Recorder
from tests.e2e.test_tournament import check_histories, check_streams, events_in
from tests.gateway.tournaments import LEAGUE_CLIENT, cancel, create_league, start
from tests.operations.commands import Operator
from tests.platform import wait_for
from tests.secrecy.search import cards_in
from tests.secrecy.truth import SPECTATOR, Truth

ERRS = "def play(turn):\n    return 1 / 0\n"
BOOK = "from poque.strategies.book import play\n"
# It lags while its flag is there, and so keeps the league going for as long as the test needs.
SLOW = """
import pathlib, time
from poque.strategies import book

def play(turn):
    time.sleep(0.2 if pathlib.Path(__file__).with_name("lag").exists() else 0.005)
    return book.play(turn)
"""
SERVICES = ("table", "tournament", "gateway", "dealer", "evaluator", "archive", "bots", "redis")


def rates_in_the_arena(game, strategies, hands):
    rates = defaultdict(dict)
    for first, second in combinations(strategies, 2):
        players = [Player(name, strategies[name]) for name in (first, second)]
        rates[first][second] = play_hands(GAMES[game], players, 1, range(hands)).sums.adjusted
        rates[second][first] = rates[first][second].opposite
    return rates


def rates_in_the_league(table, names):
    rates = defaultdict(dict)
    for match in table.matches:
        first, second, score = names[match.first.entry], names[match.second.entry], match.score
        rates[first][second] = Rate(score.hands, score.adjusted, (score.adjusted_ci95 / 1.96) ** 2)
        rates[second][first] = rates[first][second].opposite
    return rates


@pytest.mark.long
def test_a_league_orders_bots_as_the_arena_does_and_shows_the_faults_of_one_that_errs(
    platform, tmp_path, size
):
    game, hands = "limit-holdem", size(100, 1000)
    house, director = size(("book", "caller"), registry.BUILT_IN), platform.client()
    id = create_league(platform, game=game, hands=hands, house_bots={"counts": dict.fromkeys(house, 1)})
    with contextlib.ExitStack() as stack:
        erring = Bot(platform, stack, id, tmp_path / "errs.py", ERRS)
        strategies = {name: registry.load(name) for name in house} | {"errs": lambda turn: 1 / 0}
        start_with(director, id, [erring])
        arena = rates_in_the_arena(game, strategies, hands)
        wait_for(lambda: tournaments.is_finished(director, id), "the end", 600)
        told = erring.result()

    table, entries = crosstable(director, id), tournaments.entries(director, id)
    names = {entry.number: entry.strategy or "errs" for entry in entries}
    league, order = rates_in_the_league(table, names), [names[each.entry] for each in table.standings]
    gaps = {pair: (gap(league, *pair), gap(arena, *pair)) for pair in combinations(order, 2)}
    clear = {pair: theirs.rate for pair, (ours, theirs) in gaps.items() if ours.is_clear and theirs.is_clear}
    assert clear and min(clear.values()) > 0, gaps

    faults = dict.fromkeys(house, (0, 0)) | {"errs": (0, told["turns"])}
    assert told["turns"] == told["troubles"]["raised"] >= hands
    for rows, number in ((table.standings, "entry"), (entries, "number")):
        assert {names[getattr(row, number)]: (row.timeouts, row.refused) for row in rows} == faults


@pytest.mark.parametrize(
    ("count", "hands", "kills"),
    [
        pytest.param(3, 100, [SERVICES], id="all at once", marks=pytest.mark.full),
        pytest.param(8, 500, [[name] for name in SERVICES], id="one by one", marks=pytest.mark.long),
    ],
)
def test_every_match_has_all_its_hands_through_a_kill_of_a_bot_and_of_each_service(
    start_platform, tmp_path, monkeypatch, capsys, count, hands, kills
):
    platform, lag = start_platform(), tmp_path / "lag"
    director, id = platform.client(), create_league(platform, game="holdem", hands=hands)
    lag.touch()

    def hands_played():
        with contextlib.suppress(Refusal):
            return sum(match.hands for match in crosstable(director, id).matches)
        return 0

    def play_on():
        before = wait_for(hands_played, "the league to answer")
        wait_for(lambda: hands_played() > before + count, "more hands")
        assert not all(match.over for match in crosstable(director, id).matches)

    with contextlib.ExitStack() as stack:
        sources = {"slow": SLOW, **{f"quick_{number}": BOOK for number in range(1, count)}}
        bots = [Bot(platform, stack, id, tmp_path / f"{name}.py", text) for name, text in sources.items()]
        start_with(director, id, bots)
        play_on()
        bots[-1].process.kill()
        wait_for(lambda: not bots[-1].is_connected(director), "the bot's stream to end")
        bots[-1].start()
        # `poque bot` waits out an outage only once it has its seat.
        wait_for(lambda: bots[-1].is_connected(director), "the bot to come back")
        for names in kills:
            killed = {name: platform.kill(name) for name in names}
            wait_for(lambda: all(platform.pid(name) not in (None, pid) for name, pid in killed.items()))  # noqa: B023
            play_on()
        lag.unlink()
        wait_for(lambda: tournaments.is_finished(director, id), "the end", 900)
        results = [bot.result() for bot in bots]

    table = crosstable(director, id)
    assert len(table.matches) == count * (count - 1) // 2 and table.hands_a_match == hands
    assert {each["number"]: each["place"] for each in results} == {
        each.entry: each.place for each in table.standings
    }
    assert not any(each.timeouts or each.refused for each in table.standings)
    (file := tmp_path / "hands.phhs").write_text(
        whole_export(director, id, total := hands * len(table.matches))
    )
    check_matches(table, file.read_text())
    poque = Operator(monkeypatch, capsys)
    replayed, verified = poque.run("replay", "--json", file), poque.run("verify", file)
    assert (replayed.status, len(replayed.out.splitlines()), verified.status) == (0, total, 0), verified


@pytest.mark.full
def test_a_league_shows_no_hidden_card_to_a_player_of_several_matches_or_to_a_spectator(platform):
    id, director = (
        create_league(platform, game="holdem", house_bots={"counts": {"random": 2}}),
        platform.client(),
    )
    player = Recorder(platform.client(platform.player("Player", bot=True)[1]), id, LEAGUE_CLIENT)
    spectator = platform.client(platform.player("Spectator")[1])
    watch = spectator.play.Watch(play_pb2.WatchRequest(tournament_id=id, tables=[1, 2, 3]))
    watched = [next(watch)]
    start(platform, id)
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(watched.extend, watch)
        try:
            player.play()
        except BaseException:
            cancel(platform, id)
            raise
        watching.result()

    truth = Truth(whole_export(director, id, 300), events_in(watched))
    check_streams(truth, watched + player.watched, SPECTATOR)
    check_streams(truth, player.played, player.entry)
    check_histories(truth, player.client, id, player.entry)
    for sent in (crosstable(spectator, id), *player.errors):
        truth.check_no_card(sent)
    for log in platform.logs.glob("*.log"):
        assert not cards_in(log.read_text()), log
    assert len({event.table for event in events_in(player.played) if event.turn.cards}) == 2
    assert player.resumptions
